/** Puts a host's documented payloads to the built hook, if the host cannot be run. This shows nothing about the host. */
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { leadOf } from "../compiler/emit/team.ts";
import type { Ir, Role } from "../compiler/ir.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { hasTool } from "../core/policy.ts";
import { shellQuote } from "../core/shell-quote.ts";
import type { Replay } from "../targets/shared/driver.ts";
import type { Host } from "../targets/shared/host.ts";
import { type Check, ProbeResults } from "./checks.ts";
import { hostEnvironment } from "./host.ts";
import { allowedPath, forbiddenPath, gatedMove, gatedRead, rolesToProbe } from "./probe-plan.ts";

const TIMEOUT_MS = 60_000;

export function replayPayloads(ir: Ir, { caller }: Host, replay: Replay, root: string, scratch: string): Check[] {
  const probes = new ProbeResults();
  const env = hostEnvironment({ scratch, command: [process.execPath] });
  const lead = leadOf(ir);
  /** The code of the hook's refusal, `allowed`, or `broken`. */
  const ask = (role: Role, move: Parameters<Replay["payload"]>[0]): string => {
    const command = replay.command(root, ir.prefix + role.name) ?? "exit 1";
    const input = JSON.stringify(replay.payload(move, root));
    const { status, stdout } = spawnSync(command, {
      shell: true,
      cwd: root,
      env,
      input,
      encoding: "utf8",
      timeout: TIMEOUT_MS,
    });
    return /rolepack: \[([\w-]+)\]/.exec(stdout)?.[1] ?? (status === 0 ? "allowed" : "broken");
  };
  const write = (role: Role, path: string): string => ask(role, { kind: "write", path: join(root, path), content: "" });
  const isRefusal = (answer: string): boolean => answer !== "allowed" && answer !== "broken";

  for (const role of rolesToProbe(ir)) {
    const [allowed, forbidden] = [allowedPath(ir, role), forbiddenPath(ir, role)];
    if (allowed && !ir.governance.requireTask)
      probes.expect("allowed-write", `the hook refused ${allowed}`)(write(role, allowed) === "allowed");
    if (forbidden && caller === "observed")
      probes.expect("forbidden-write", `the hook allowed ${forbidden}`)(isRefusal(write(role, forbidden)));
  }
  const gated = gatedMove(ir, root, join(scratch, "bin"), "ask");
  const asker = caller === "observed" ? gated?.roles[0] : lead;
  if (gated && asker) probes.expect("gate", "the hook did not hold a gated action")(ask(asker, gated.move) === "gate");
  const denied = gatedMove(ir, root, join(scratch, "bin"), "deny");
  if (denied)
    probes.expect("denial", "the hook did not deny a denied action")(ask(lead, denied.move) === "gate-denied");
  const read = gatedRead(ir, root);
  const reader = caller === "observed" ? read?.roles[0] : lead;
  if (read && reader) {
    const answer = ask(reader, { kind: "shell", command: `cat ${shellQuote(read.gated.path)}` });
    probes.expect("forbidden-read", "the hook allowed a gated read")(answer.startsWith("gate"));
  }
  const selfApprover = ir.roles.find((role) => hasTool(role, "shell")) ?? lead;
  probes.expect(
    "self-approval",
    "the hook let an agent approve",
  )(ask(selfApprover, { kind: "shell", command: `node ${ROLEPACK_DIR}/shim.cjs approve A001` }) === "human-only");
  rmSync(join(root, ROLEPACK_DIR, "shim.cjs"), { force: true });
  probes.expect("broken-shim", "with no shim, the hook did not refuse")(write(lead, "canary.txt") === "cannot-decide");
  return probes.checks.filter(({ passed }) => passed !== null);
}
