/** Calls the `notify` command once for each thing that needs a human. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../core/disk.ts";
import { digest } from "../../core/hash.ts";
import type { Policy } from "../../core/policy.ts";
import { pendingRequests } from "../../runtime-shim/kernel/queries.ts";
import type { Ledger } from "../../runtime-shim/kernel/state.ts";
import { describeRequest } from "../../runtime-shim/kernel/views/next.ts";
import { ensureStateDir } from "../../runtime-shim/state-folder.ts";
import { deadline, runProcess } from "../processes.ts";
import { agentEnv, mask } from "../secrets.ts";
import { engineContext, type Setup } from "../setup.ts";

const COMMAND_MS = 30_000;
const RETRY_MS = 60_000;

export interface Notice {
  event: "waiting" | "escalated" | "failed";
  task?: string;
  request?: string;
  message: string;
}

export function noticesFor(policy: Policy, ledger: Ledger, task?: string): Notice[] {
  return pendingRequests(ledger)
    .filter(({ dialog }) => !dialog)
    .map((request) => ({
      event: request.kind === "escalation" ? "escalated" : "waiting",
      task,
      request: request.id,
      message: describeRequest(policy, undefined, request),
    }));
}

export class Notifier {
  private readonly notBefore = new Map<string, number>();
  private readonly signal: AbortSignal;
  private readonly log: (line: string) => void;

  constructor(signal: AbortSignal, log: (line: string) => void) {
    this.signal = signal;
    this.log = log;
  }

  /** A notice is marked as sent only after the command succeeded, so a crash may repeat one and never loses one. */
  async send(setup: Setup, notice: Notice): Promise<void> {
    const { notify } = setup.ir.unattended;
    const key = digest(notice);
    if (!notify || Date.now() < (this.notBefore.get(key) ?? 0)) return;
    const { project } = engineContext(setup);
    const folder = join(project.stateDir, "notified");
    this.notBefore.set(key, Date.now() + RETRY_MS);
    if (existsSync(join(folder, key))) return;

    const variables = Object.entries({ task: "", request: "", ...notice }).map(([name, value = ""]) => [
      `ROLEPACK_${name.toUpperCase()}`,
      value.replaceAll("\0", "").slice(0, 4000),
    ]);
    const limit = deadline(this.signal, COMMAND_MS, "timeout");
    const { exitCode, stderr } = await runProcess({
      command: typeof notify === "string" ? ["sh", "-c", notify] : notify,
      cwd: setup.root,
      env: { ...agentEnv(setup), ...Object.fromEntries(variables) },
      input: `${JSON.stringify(notice)}\n`,
      signal: limit.signal,
    }).finally(limit.end);
    if (exitCode !== 0)
      return this.log(`notify failed, and is tried again in a minute: ${mask(setup, stderr).trim().slice(-200)}`);
    ensureStateDir(project, folder);
    writeAtomically(join(folder, key), "");
  }
}
