import * as rolepack from "../index.ts";
import { type Result, type Session, usageError } from "../runtime-shim/cli/terminal.ts";
import {
  describeExplanation,
  describeHealth,
  describeReceipt,
  plural,
  summarizeEnforcement,
  withDiagnostics,
} from "./format.ts";
import type { Flags } from "./project-commands.ts";

function targetsOf({ target }: Flags): string[] | undefined {
  const names = target?.flatMap((each) => each.split(","));
  const unknown = names?.find((name) => !rolepack.targetNames.includes(name));
  if (unknown !== undefined)
    usageError(`"${unknown}" is not a target. Use one of: ${rolepack.targetNames.join(", ")}.`);
  return names;
}

export function initAction({ cwd }: Session, flags: Flags): Result {
  const { diagnostics, files, targets } = rolepack.init(cwd, { pack: flags.pack, targets: targetsOf(flags) });
  return withDiagnostics(
    diagnostics,
    [`Wrote team/ and rolepack.config.yaml, for ${targets.join(", ")}.`, "Next: rolepack build"],
    { files, targets },
  );
}

export function importAction({ cwd }: Session, flags: Flags, path: string): Result {
  const { diagnostics, roles } = rolepack.importFolder(cwd, path, targetsOf(flags));
  return withDiagnostics(
    diagnostics,
    [`Wrote ${plural(roles.length, "role")} to team/, and rolepack.config.yaml.`, "Next: rolepack build"],
    { roles },
  );
}

export function lintAction({ cwd }: Session): Result {
  const { diagnostics, ir } = rolepack.compile(cwd);
  return withDiagnostics(diagnostics, [
    `${ir?.name}: ${plural(ir?.roles.length ?? 0, "role")}, ${plural(ir?.workflows.length ?? 0, "workflow")}, no errors.`,
  ]);
}

export function explainAction({ cwd }: Session, flags: Flags): Result {
  const { diagnostics, ir } = rolepack.compile(cwd);
  const explanation = ir && rolepack.explain(ir, targetsOf(flags));
  return withDiagnostics(diagnostics, explanation ? describeExplanation(explanation) : [], explanation);
}

export function buildAction({ cwd, env }: Session, flags: Flags): Result {
  const { root, ir, diagnostics, changes, explanation } = rolepack.build(cwd, { ...flags, targets: targetsOf(flags) });
  const saved = changes
    .filter(({ path }) => path.startsWith(".rolepack/backups/"))
    .map(({ path }) => `Backed up to ${path}`);
  const headline = changes.length > 0 ? `Changed ${plural(changes.length - saved.length, "file")}.` : "Up to date.";
  const steps = ir && !flags.check ? rolepack.stepsNeeded(root, ir, { env, targets: targetsOf(flags) }) : {};
  const summary = explanation && !flags.check ? summarizeEnforcement(explanation, steps) : [];
  return withDiagnostics(diagnostics, [...saved, headline, ...summary], {
    changes,
    targets: explanation?.targets.map((each) => ({ ...each, steps: steps[each.target] })),
  });
}

export function cleanAction({ cwd }: Session, flags: Flags): Result {
  const { diagnostics, changes } = rolepack.clean(cwd, flags);
  return withDiagnostics(
    diagnostics,
    [changes.length > 0 ? `Cleaned ${plural(changes.length, "file")}.` : "Nothing was built here."],
    { changes },
  );
}

export async function verifyAction(session: Session, flags: Flags): Promise<Result> {
  // The host runs in a process group of its own, so an interrupt has to be passed on.
  const interrupt = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interrupt.abort());
  const { diagnostics, targets } = await rolepack.verify(session.cwd, {
    targets: targetsOf(flags),
    statusOnly: flags.status,
    signal: interrupt.signal,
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
  const { diagnostics, targets } = await rolepack.doctor(cwd, { env, targets: targetsOf(flags) });
  const result = withDiagnostics(diagnostics, targets.flatMap(describeHealth), { targets });
  const off = targets.filter(({ enforcement }) => enforcement === "off").map(({ target }) => target);
  return off.length > 0
    ? { ...result, error: { code: "enforcement-off", message: `Enforcement is off for ${off.join(", ")}.` } }
    : result;
}

export { installAction } from "./install.ts";
