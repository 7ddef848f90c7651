import { realpathSync } from "node:fs";
import { join } from "node:path";
import { policyOf } from "../compiler/emit/policy.ts";
import { readText } from "../core/disk.ts";
import { tryParseJson } from "../core/json.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import type { Policy } from "../core/policy.ts";
import { compile } from "../index.ts";
import type { TrialProject } from "../runtime-shim/cli/policy-commands.ts";
import { projectWith } from "../runtime-shim/project.ts";
import { toolchain } from "../toolchain.ts";
import { withDiagnostics } from "./format.ts";

const DECIDING_KEYS = ["gates", "roles", "programs", "checks", "readOnlyTools", "enforce"] as const;

/** The project with its pack as it is written now, so that an author can try a rule before building it. */
export function projectAsWritten(cwd: string): TrialProject {
  const { root, diagnostics, ir } = compile(cwd);
  if (!ir) return withDiagnostics(diagnostics, []);
  const used = toolchain.targets.filter(({ name }) => ir.targets.includes(name));
  const policy = policyOf(ir, used, toolchain.targets);
  const built = tryParseJson<Policy>(readText(join(root, ROLEPACK_DIR, "policy.json")));
  const isBuilt = DECIDING_KEYS.every((key) => JSON.stringify(policy[key]) === JSON.stringify(built?.[key]));
  const note = isBuilt ? undefined : "This is the pack as written. Run `rolepack build` to put it in force.";
  return { project: projectWith(realpathSync(root), policy), note };
}
