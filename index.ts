/**
 * rolepack as a library. A bad argument, a fault in the project and a failing disk are all returned as `diagnostics`,
 * and none is thrown. docs/library.md describes each function.
 */
import { statSync } from "node:fs";
import { checkHealth, type DoctorResult } from "./canary/doctor.ts";
import type { UserOptions } from "./canary/user-context.ts";
import { type VerifyOptions, type VerifyResult, verifyProject } from "./canary/verify.ts";
import {
  type BuildOptions,
  type BuildResult,
  buildProject,
  type CleanOptions,
  type CleanResult,
  cleanProject,
} from "./compiler/build.ts";
import { type Compilation, compileProject } from "./compiler/compile.ts";
import { type Diagnostic, Report, suggest } from "./compiler/diagnostics/report.ts";
import { type Explanation, explainRules } from "./compiler/explain.ts";
import { type ImportOptions, type ImportResult, importProject, NOTHING_IMPORTED } from "./compiler/import/import.ts";
import { type InitOptions, type InitResult, initProject, targetsUsedIn } from "./compiler/init.ts";
import type { Ir } from "./compiler/ir.ts";
import { type LintResult, lintProject } from "./compiler/lint/lint.ts";
import { CONFIG_FILE } from "./compiler/load/config.ts";
import { type PluginOptions, type PluginResult, writePlugin } from "./compiler/plugin/write.ts";
import { errorCode, listFolder, unlessMissing } from "./core/disk.ts";
import { messageOf } from "./core/refusal.ts";
import { TARGETS, targetNames } from "./targets/index.ts";
import { toolchain } from "./toolchain.ts";

export type { Check, CheckId } from "./canary/checks.ts";
export type { TargetHealth } from "./canary/doctor.ts";
export type { TargetReceipt } from "./canary/receipt.ts";
export { unmetRequirements as stepsNeeded } from "./canary/user-context.ts";
export type { FileChange } from "./compiler/build.ts";
export type { DiagnosticCode, Severity } from "./compiler/diagnostics/messages.ts";
export { formatDiagnostic, hasErrors } from "./compiler/diagnostics/report.ts";
export { teamGraph, workflowGraph } from "./compiler/graph.ts";
export type { FileAccount } from "./compiler/import/ledger.ts";
export type {
  Command,
  McpServer,
  PackWorkflow,
  Provider,
  Role,
  Rule,
  Skill,
  Trigger,
  Unattended,
} from "./compiler/ir.ts";
export { editorSchemas as schemas } from "./compiler/schema/json-schemas.ts";
export type { Enforcer, RuleKind } from "./compiler/target.ts";
export type { Json, JsonObject } from "./core/json.ts";
export type {
  ApprovalStep,
  AskStep,
  BranchStep,
  EachStep,
  Fields,
  Governance,
  Guard,
  Level,
  Mode,
  NestedStep,
  ParallelStep,
  Profile,
  RunStep,
  Screen,
  Step,
  WhileStep,
  Workflow,
  WorkStep,
} from "./core/policy.ts";
export type { Requirement } from "./targets/shared/host.ts";
export type {
  BuildOptions,
  BuildResult,
  CleanOptions,
  CleanResult,
  Compilation,
  Diagnostic,
  DoctorResult,
  Explanation,
  ImportOptions,
  ImportResult,
  InitOptions,
  InitResult,
  Ir,
  LintResult,
  PluginOptions,
  PluginResult,
  UserOptions,
  VerifyOptions,
  VerifyResult,
};
export { targetNames };

export interface ExplainResult extends Explanation {
  diagnostics: Diagnostic[];
}

export interface LintOptions {
  /** Make the safe repairs first. */
  fix?: boolean;
}

type WithDiagnostics = { diagnostics: Diagnostic[] };

function checkArguments(cwd: string | undefined, targets: string[] = []): Diagnostic[] {
  const report = new Report();
  if (cwd !== undefined && !unlessMissing(() => statSync(cwd))?.isDirectory()) report.add("folder-missing", cwd, {});
  for (const name of targets.filter((each) => !targetNames.includes(each)))
    report.add("target-unknown", CONFIG_FILE, { name, hint: suggest(name, [...targetNames]) });
  return report.diagnostics;
}

/** An error that is not the operating system's is a bug or an abort, and is thrown on. */
function diskFailure(error: unknown, cwd: string): Diagnostic[] {
  if (!/^E[A-Z]+$/.test(errorCode(error) ?? "")) throw error;
  const report = new Report();
  report.add("disk-failed", (error as NodeJS.ErrnoException).path ?? cwd, { reason: messageOf(error) });
  return report.diagnostics;
}

/** Runs an operation, synchronous or not, under the library's contract for errors. `empty` is its result on failure. */
function reporting<Returned extends WithDiagnostics | Promise<WithDiagnostics>>(
  cwd: string,
  targets: string[] | undefined,
  empty: Omit<Awaited<Returned>, "diagnostics">,
  run: () => Returned,
): Returned | Awaited<Returned> {
  const failed = (diagnostics: Diagnostic[]): Awaited<Returned> => ({ ...empty, diagnostics }) as Awaited<Returned>;
  try {
    const problems = checkArguments(cwd, targets);
    if (problems.length > 0) return failed(problems);
    const result = run();
    return result instanceof Promise ? (result.catch((error) => failed(diskFailure(error, cwd))) as Returned) : result;
  } catch (error) {
    return failed(diskFailure(error, cwd));
  }
}

/** Loads and checks the project's pack. It writes nothing. */
export function compile(cwd: string): Compilation {
  return reporting(cwd, [], { root: cwd, folders: [] }, () => compileProject(cwd, toolchain));
}

/** Writes each target's files and the shim. */
export function build(cwd: string, options: BuildOptions = {}): BuildResult {
  const empty = { root: cwd, folders: [], changes: [] };
  return reporting(cwd, options.targets, empty, () => buildProject(cwd, toolchain, options));
}

/** Removes what `build` wrote. */
export function clean(cwd: string, options: CleanOptions = {}): CleanResult {
  return reporting(cwd, [], { changes: [] }, () => cleanProject(cwd, options));
}

/** Writes the team as a plugin into `folder`, which is taken from `cwd`. */
export function plugin(cwd: string, folder: string, options: PluginOptions = {}): PluginResult {
  return reporting(cwd, [], { root: cwd, folders: [], changes: [] }, () =>
    writePlugin(cwd, folder, toolchain, options),
  );
}

/** Says who enforces each rule on each target. */
export function explain(ir: Ir, targets: string[] = ir.targets): ExplainResult {
  const hosts = TARGETS.filter(({ name }) => targets.includes(name));
  return { ...explainRules(ir, hosts), diagnostics: checkArguments(undefined, targets) };
}

/** Copies a bundled pack into `team/`, and writes a config. */
export function init(cwd: string, options: InitOptions = {}): InitResult {
  return reporting(cwd, options.targets, { files: [], targets: [], checks: {} }, () =>
    initProject(cwd, toolchain, options),
  );
}

/** Makes `team/` and a config from a set-up in other formats, or adds that set-up to the project's pack. */
export function importFolder(cwd: string, path: string, targets?: string[], options?: ImportOptions): ImportResult {
  return reporting(cwd, targets, NOTHING_IMPORTED, () => importProject(cwd, path, toolchain, targets, options));
}

/** Checks all that `compile` checks, and runs the rules that read every text. */
export async function lint(cwd: string, options: LintOptions = {}): Promise<LintResult> {
  return reporting(cwd, [], { root: cwd, folders: [], repaired: [] }, () => lintProject(cwd, toolchain, options));
}

/** Runs the canary on each target's real host, and writes its receipt. */
export async function verify(cwd: string, options: VerifyOptions = {}): Promise<VerifyResult> {
  return reporting(cwd, options.targets, { targets: [] }, () => verifyProject(cwd, toolchain, options));
}

/** Says for each target whether enforcement is on for this user, and what would switch it on. */
export async function doctor(cwd: string, options: UserOptions = {}): Promise<DoctorResult> {
  return reporting(cwd, options.targets, { targets: [] }, () => checkHealth(cwd, toolchain, options));
}

/** Returns the names of the packs that ship with rolepack. */
export function bundledPacks(): string[] {
  return listFolder(toolchain.packs).sort();
}

/** Returns the targets that `init` would choose for a folder. */
export function detectTargets(cwd: string): string[] {
  return targetsUsedIn(cwd, toolchain);
}
export type { Gate, GateRule } from "./core/gates.ts";
