/** `build` and `clean`. */
import { unmetRequirements } from "../canary/user-context.ts";
import { type BuildResult, buildProject, cleanProject } from "../compiler/build.ts";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { toolchain } from "../toolchain.ts";
import { type Flags, targetsOf } from "./flags.ts";
import { describeSteps, plural, summarizeEnforcement, withDiagnostics } from "./format.ts";
import { interruption } from "./interruption.ts";
import { keepYoungHeapSmall } from "./v8-flags.ts";
import { watchAndBuild } from "./watch.lazy.ts";

function reportBuild(
  { root, ir, diagnostics, changes, explanation }: BuildResult,
  { env }: Session,
  flags: Flags,
): Result {
  const saved = changes
    .filter(({ path }) => path.startsWith(".rolepack/backups/"))
    .map(({ path }) => `Backed up to ${path}`);
  const headline = changes.length > 0 ? `Changed ${plural(changes.length - saved.length, "file")}.` : "Up to date.";
  const steps = ir ? unmetRequirements(root, ir, { env, targets: targetsOf(flags) }) : {};
  const summary = !explanation
    ? []
    : flags.check
      ? describeSteps(
          Object.values(steps)
            .flat()
            .filter(({ inProject }) => inProject),
        )
      : summarizeEnforcement(explanation, steps);
  const backups = saved.length > 5 ? [`Backed up ${saved.length} files to .rolepack/backups/.`] : saved;
  return withDiagnostics(diagnostics, [...backups, headline, ...summary], {
    changes,
    targets: explanation?.targets.map((each) => ({ ...each, steps: steps[each.target] })),
  });
}

export async function buildAction(session: Session, flags: Flags): Promise<Result> {
  keepYoungHeapSmall();
  const build = (): BuildResult => buildProject(session.cwd, toolchain, { ...flags, targets: targetsOf(flags) });
  if (!flags.watch) return reportBuild(build(), session, flags);
  let last: Result | undefined;
  await watchAndBuild(() => {
    const built = build();
    const result = reportBuild(built, session, flags);
    if (!last || built.changes.length > 0 || result.error?.message !== last.error?.message)
      session.err(`${result.text}\nWatching for changes.\n`);
    last = result;
    return built;
  }, interruption());
  return { text: "", data: last?.data };
}

export function cleanAction({ cwd }: Session, flags: Flags): Result {
  const { diagnostics, changes } = cleanProject(cwd, flags);
  return withDiagnostics(
    diagnostics,
    [changes.length > 0 ? `Cleaned ${plural(changes.length, "file")}.` : "Nothing was built here."],
    { changes },
  );
}
