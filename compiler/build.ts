import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { ancestors } from "../core/paths.ts";
import { protectExistingState } from "../runtime-shim/index.ts";
import { type Compilation, compileProject, type Toolchain } from "./compile.ts";
import { Report } from "./diagnostics/report.ts";
import { COMMON, emitAll, type OwnedOutput } from "./emit/emit.ts";
import { frozenDocuments } from "./emit/frozen-files.ts";
import { type Explanation, explainRules } from "./explain.ts";
import { serversToBuild } from "./import/own-servers.ts";
import type { Ir } from "./ir.ts";
import { findRoot } from "./load/config.ts";
import type { Target } from "./target.ts";
import type { Change } from "./write/change.ts";
import { checkGit } from "./write/git-checks.ts";
import { MANIFEST, ownersIn, readManifest } from "./write/manifest.ts";
import { type Plan, planChanges } from "./write/plan.ts";
import { applyChanges } from "./write/writer.ts";

export interface BuildOptions {
  /** Build only these, and leave the files of the others as they are. Default: the config's targets. */
  targets?: string[];
  /** Write nothing, and report each file that a build would change. */
  check?: boolean;
  /** Back up a foreign or hand-edited file that is in the way, and go on. */
  force?: boolean;
  /** Fail if any rule is left to the prompt. */
  strict?: boolean;
}

export type FileChange = Pick<Change, "path" | "action">;

export interface BuildResult extends Compilation {
  changes: FileChange[];
  explanation?: Explanation;
}

export type CleanOptions = Pick<BuildOptions, "force">;
export type CleanResult = Pick<BuildResult, "diagnostics" | "changes">;

function summarize(changes: Change[]): FileChange[] {
  return changes.map(({ path, action }) => ({ path, action }));
}

interface PlannedBuild extends Plan {
  selected: Target[];
  /** What is wanted of the files that a team commits. */
  committed: OwnedOutput[];
  personalFiles: string[];
}

/**
 * Emits and plans, and changes nothing. With `check`, each change that is due is reported as an error.
 * `built` are the owners in the manifest, if the caller has already read it.
 */
export function planBuild(
  root: string,
  ir: Ir,
  toolchain: Toolchain,
  { targets, check, force = false, built }: BuildOptions & { built?: string[] },
  report: Report,
): PlannedBuild {
  const named = (names: string[]): Toolchain["targets"] => toolchain.targets.filter(({ name }) => names.includes(name));
  const selected = named(targets ?? ir.targets);
  // A target that is left as it is still needs its place in the policy.
  const kept = targets ? (built ?? ownersIn(readManifest(root, MANIFEST, new Report()))) : [];
  const used = named([...ir.targets, ...(targets ?? []), ...kept]);
  const all = emitAll(ir, toolchain, used, selected, serversToBuild(root, ir, selected, report));
  const covers = (owner: string): boolean => !targets || owner === COMMON || targets.includes(owner);
  const committed = all.filter((output) => !("local" in output));
  const personalFiles = used.flatMap(({ settings = [] }) =>
    settings.flatMap(({ path, isPersonal }) => (isPersonal ? path : [])),
  );
  const documents = frozenDocuments(ir);
  const plan = planChanges(
    { root, outputs: check ? committed : all, covers, sources: ir.sources, force, personalFiles, documents },
    report,
  );
  const changes = plan.changes.filter(({ local }) => !(check && local));

  const explained = new Set(report.diagnostics.map(({ file }) => file));
  for (const { path, action } of check ? changes : [])
    if (!explained.has(path)) report.add("output-stale", path, { change: action });
  return { changes, steps: plan.steps, selected, committed, personalFiles };
}

/** Compile, emit, plan, write. Nothing is written unless all of it can be. */
export function buildProject(cwd: string, toolchain: Toolchain, options: BuildOptions = {}): BuildResult {
  const { check, strict } = options;
  const compilation = compileProject(cwd, toolchain);
  const { root, ir } = compilation;
  if (!ir) return { ...compilation, changes: [] };
  const report = new Report();
  const { changes, steps, selected, committed, personalFiles } = planBuild(root, ir, toolchain, options, report);
  const explanation = explainRules(ir, selected);
  for (const { name: target } of strict ? selected : []) {
    const count = explanation.rules.filter(({ enforcedBy }) => enforcedBy[target] === "prompt").length;
    if (count > 0) report.add("rule-unenforced", ir.sources[0] ?? "package.json", { count, target });
  }
  if (!check && !report.failed) {
    applyChanges(root, steps);
    protectExistingState(root);
  }
  checkGit(
    root,
    committed.map(({ path }) => path),
    personalFiles,
    report,
  );
  const diagnostics = [...compilation.diagnostics, ...report.diagnostics];
  return { ...compilation, diagnostics, explanation, changes: report.failed && !check ? [] : summarize(changes) };
}

/** Undoes a build from its manifest alone, so it works on a broken pack too. Journals and receipts stay. */
export function cleanProject(cwd: string, { force = false }: CleanOptions = {}): CleanResult {
  const report = new Report();
  const start = realpathSync(cwd);
  const configured = findRoot(start);
  const root =
    [...ancestors(start)].find((folder) => folder === configured || existsSync(join(folder, MANIFEST))) ?? start;
  const { changes, steps } = planChanges({ root, outputs: [], covers: () => true, sources: [], force }, report);
  if (!report.failed) applyChanges(root, steps);
  return { diagnostics: report.diagnostics, changes: report.failed ? [] : summarize(changes) };
}
