import { checkGuardExpressions, checkWorkflowExpressions } from "./check/expressions.ts";
import { checkHierarchy, checkNames } from "./check/team.ts";
import { checkWorkflow } from "./check/workflows.ts";
import { type Diagnostic, Report } from "./diagnostics/report.ts";
import type { Ir } from "./ir.ts";
import { CONFIG_FILE, findRoot, loadConfig } from "./load/config.ts";
import { loadPacks } from "./load/pack.ts";
import { lower } from "./lower/lower.ts";
import type { Target } from "./target.ts";

/** What the compiler is handed: it knows no host and no install location of its own. */
export interface Toolchain {
  targets: Target[];
  /** The folder of the bundled packs. */
  packs: string;
  /** The folder of the bundled shim and its parts. */
  runtime: string;
}

export interface Compilation {
  /** The project's folder. */
  root: string;
  /** Absent if there is an error. */
  ir?: Ir;
  diagnostics: Diagnostic[];
}

/** Load, lower, check. Every error is collected: none stops the checks that can still run. */
export function compileProject(cwd: string, { targets, packs: bundled }: Toolchain): Compilation {
  const report = new Report();
  const root = findRoot(cwd);
  if (root === undefined) report.add("config-missing", CONFIG_FILE, {});
  const config = root === undefined ? undefined : loadConfig(root, report);
  const packs =
    root && config?.value.pack ? loadPacks(config.value.pack, config.spot.at("pack"), { root, bundled, report }) : [];
  if (!root || !config || packs.length === 0) return { root: root ?? cwd, diagnostics: report.diagnostics };

  const { ir, scope } = lower({ root, config, packs, targets }, report);
  checkHierarchy(ir, scope);
  checkNames(ir, scope);
  for (const workflow of ir.workflows) {
    checkWorkflow(workflow, ir, scope);
    checkWorkflowExpressions(workflow, ir, scope);
  }
  checkGuardExpressions(ir, scope);
  return { root, ir: report.failed ? undefined : JSON.parse(JSON.stringify(ir)), diagnostics: report.diagnostics };
}
