/** `verify` and `doctor`. */
import { checkHealth } from "../canary/doctor.ts";
import { verifyProject } from "../canary/verify.ts";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { toolchain } from "../toolchain.ts";
import { type Flags, targetsOf } from "./flags.ts";
import { describeHealth, describeReceipt, withDiagnostics } from "./format.ts";
import { interruption } from "./interruption.ts";
import { keepYoungHeapSmall } from "./v8-flags.ts";

export async function verifyAction(session: Session, flags: Flags): Promise<Result> {
  const { diagnostics, targets } = await verifyProject(session.cwd, toolchain, {
    targets: targetsOf(flags),
    plugin: flags.plugin,
    statusOnly: flags.status,
    signal: interruption(),
    onProgress: (line) => session.err(`${line}\n`),
  });
  const result = withDiagnostics(diagnostics, targets.flatMap(describeReceipt), { targets });
  const short =
    targets.find(({ status }) => status === "failed") ??
    targets.find(({ status }) => flags.strict && status === "pending");
  return short
    ? { ...result, error: { code: `verify-${short.status}`, message: `${short.target}: ${short.reason}` } }
    : result;
}

export async function doctorAction({ cwd, env }: Session, flags: Flags): Promise<Result> {
  keepYoungHeapSmall();
  const { diagnostics, targets } = await checkHealth(cwd, toolchain, { env, targets: targetsOf(flags) });
  const result = withDiagnostics(diagnostics, targets.flatMap(describeHealth), { targets });
  const off = targets.filter(({ enforcement }) => enforcement === "off").map(({ target }) => target);
  return off.length > 0
    ? { ...result, error: { code: "enforcement-off", message: `Enforcement is off for ${off.join(", ")}.` } }
    : result;
}
