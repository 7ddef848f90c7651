/** rolepack as a library. Every function takes a folder inside the project, and reports problems as diagnostics. */

import { examine, hereAt, type UserOptions } from "./canary/doctor.ts";
import { type VerifyOptions, verifyProject } from "./canary/verify.ts";
import { type BuildOptions, type BuildResult, buildProject, cleanProject } from "./compiler/build.ts";
import { type Compilation, compileProject } from "./compiler/compile.ts";
import { type Explanation, explainRules } from "./compiler/explain.ts";
import { type ImportResult, importProject } from "./compiler/import/import.ts";
import { type InitOptions, initProject, targetsUsedIn } from "./compiler/init.ts";
import type { Ir } from "./compiler/ir.ts";
import { type LintResult, lintProject } from "./compiler/lint/lint.ts";
import { listFolder } from "./core/disk.ts";
import { TARGETS } from "./targets/index.ts";
import type { Requirement } from "./targets/shared/host.ts";
import { toolchain } from "./toolchain.ts";

export type { TargetHealth } from "./canary/doctor.ts";
export type { TargetReceipt } from "./canary/receipt.ts";
export { type Diagnostic, formatDiagnostic, hasErrors } from "./compiler/diagnostics/report.ts";
export type { Role, Rule, Skill } from "./compiler/ir.ts";
export type { Step, Workflow } from "./core/policy.ts";
export type {
  BuildOptions,
  BuildResult,
  Compilation,
  Explanation,
  InitOptions,
  Ir,
  Requirement,
  UserOptions,
  VerifyOptions,
};

export const targetNames: readonly string[] = TARGETS.map(({ name }) => name);

function requireTargets(names: string[] = []): void {
  const unknown = names.find((name) => !targetNames.includes(name));
  if (unknown !== undefined)
    throw new RangeError(`"${unknown}" is not a target. Use one of: ${targetNames.join(", ")}.`);
}

/** Loads and checks the project's pack. It writes nothing. */
export function compile(cwd: string): Compilation {
  return compileProject(cwd, toolchain);
}

export function build(cwd: string, options: BuildOptions = {}): BuildResult {
  requireTargets(options.targets);
  return buildProject(cwd, toolchain, options);
}

export const clean: typeof cleanProject = cleanProject;

/** Says who enforces each rule on each target. */
export function explain(ir: Ir, targets: string[] = ir.targets): Explanation {
  requireTargets(targets);
  return explainRules(
    ir,
    TARGETS.filter(({ name }) => targets.includes(name)),
  );
}

/** Copies a bundled pack into `team/`, and writes a config. */
export function init(cwd: string, options: InitOptions = {}): ReturnType<typeof initProject> {
  requireTargets(options.targets);
  return initProject(cwd, toolchain, options);
}

/** Makes `team/` and a config from agents, skills, rules and workflows in other formats. */
export function importFolder(cwd: string, path: string, targets?: string[]): ImportResult {
  requireTargets(targets);
  return importProject(cwd, path, toolchain, targets);
}

/** All that `compile` checks, and the rules that read every text. With `fix`, it makes the safe repairs first. */
export function lint(cwd: string, options: { fix?: boolean } = {}): Promise<LintResult> {
  return lintProject(cwd, toolchain, options);
}

/** The names of the packs that ship with rolepack. */
export function bundledPacks(): string[] {
  return listFolder(toolchain.packs).sort();
}

export function detectTargets(cwd: string): string[] {
  return targetsUsedIn(cwd, toolchain);
}

/** Plays the canary on each target's real host, and writes its receipt. */
export function verify(cwd: string, options: VerifyOptions = {}): ReturnType<typeof verifyProject> {
  requireTargets(options.targets);
  return verifyProject(cwd, toolchain, options);
}

/** Says for each target whether enforcement is on for this user, and what would switch it on. */
export function doctor(cwd: string, options: UserOptions = {}): ReturnType<typeof examine> {
  requireTargets(options.targets);
  return examine(cwd, toolchain, options);
}

/** What this user must still do in each host before a build holds there. */
export function stepsNeeded(
  root: string,
  ir: Ir,
  { targets = ir.targets, env }: UserOptions = {},
): Record<string, Requirement[]> {
  const here = hereAt(root, root, ir, env);
  const hosts = TARGETS.filter(({ name }) => targets.includes(name));
  return Object.fromEntries(
    hosts.map(({ name, requirements }) => [name, requirements(here).filter(({ met }) => !met)]),
  );
}

export { teamGraph, workflowGraph } from "./compiler/graph.ts";
export { editorSchemas as schemas } from "./compiler/schema/json-schemas.ts";
