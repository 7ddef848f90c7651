import { policyOf } from "../compiler/emit/policy.ts";
import { compile } from "../index.ts";
import type { TrialProject } from "../runtime-shim/cli/policy-commands.ts";
import { findProject } from "../runtime-shim/project.ts";
import { toolchain } from "../toolchain.ts";
import { withDiagnostics } from "./format.ts";

/** The project with its pack as it is written now, so that an author can try a rule before building it. */
export function projectAsWritten(cwd: string): TrialProject {
  const { diagnostics, ir } = compile(cwd);
  if (!ir) return withDiagnostics(diagnostics, []);
  const built = findProject(cwd);
  const used = toolchain.targets.filter(({ name }) => ir.targets.includes(name));
  const policy = policyOf(ir, used, toolchain.targets);
  const isBuilt = (["gates", "roles", "programs", "checks", "readOnlyTools", "enforce"] as const).every(
    (key) => JSON.stringify(policy[key]) === JSON.stringify(built.policy[key]),
  );
  return {
    project: { ...built, policy },
    note: isBuilt ? undefined : "This is the pack as written. Run `rolepack build` to put it in force.",
  };
}
