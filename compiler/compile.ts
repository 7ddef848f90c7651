import { join } from "node:path";
import { checkGateConditions, checkGuardExpressions, checkWorkflowExpressions } from "./check/expressions.ts";
import { checkGates } from "./check/gates.ts";
import { checkNesting } from "./check/nesting.ts";
import { checkHierarchy, checkNames } from "./check/team.ts";
import { checkWorkflow } from "./check/workflows.ts";
import { type Diagnostic, Report } from "./diagnostics/report.ts";
import type { Ir } from "./ir.ts";
import { lintTeam } from "./lint/team.ts";
import { CONFIG_FILE, findRoot, loadConfig } from "./load/config.ts";
import { type LoadedPack, loadPacks, type Overlay } from "./load/pack.ts";
import { loadPresets } from "./load/presets.ts";
import { lower } from "./lower/lower.ts";
import type { Target } from "./target.ts";

/** What the compiler is handed: it knows no host and no install location of its own. */
export interface Toolchain {
  targets: Target[];
  /** The folder of the bundled packs. */
  packs: string;
  /** The folder of the presets, as JSON. */
  presets: string;
  /** The folder of the JSON Schemas. */
  schemas: string;
  /** The folder of the bundled shim and its parts. */
  runtime: string;
  /** Files to read in place of those on disk, to compile the pack as it would be after a change. */
  overlay?: Overlay;
}

export interface Compilation {
  /** The project's folder. */
  root: string;
  /** The folders of the pack, and of those that it extends. */
  folders: string[];
  /** This is absent if there is an error. */
  ir?: Ir;
  diagnostics: Diagnostic[];
}

export interface Analysis {
  root: string;
  report: Report;
  packs: LoadedPack[];
  /** The IR, as far as it could be built. It may be inconsistent if the report has errors. */
  ir?: Ir;
}

/** Load, lower, check. Every error is collected: none stops the checks that can still run. */
export function analyseProject(cwd: string, toolchain: Toolchain): Analysis {
  const { targets, packs: bundled, overlay } = toolchain;
  const report = new Report();
  const root = overlay?.has(join(cwd, CONFIG_FILE)) ? cwd : findRoot(cwd);
  if (root === undefined) report.add("config-missing", CONFIG_FILE, {});
  const config = root === undefined ? undefined : loadConfig(root, report, overlay);
  report.silenced = Object.entries(config?.value.lint ?? {}).flatMap(([code, setting]) =>
    setting === "off" || !setting ? code : [],
  );
  const packs =
    root && config?.value.pack
      ? loadPacks(config.value.pack, config.ref.at("pack"), { root, bundled, overlay, report })
      : [];
  if (!root || !config || packs.length === 0) return { root: root ?? cwd, report, packs };

  const presets = loadPresets(toolchain.presets, packs, { root, bundled, report });
  const { ir, scope, gateRules } = lower({ root, config, packs, presets, targets }, report);
  checkHierarchy(ir, scope);
  checkNames(ir, scope);
  checkGuardExpressions(ir, scope);
  checkGateConditions(ir, gateRules, scope);
  checkGates(root, ir, gateRules, scope);
  if (!checkNesting(ir, scope)) return { root, report, packs };
  for (const workflow of ir.workflows) {
    checkWorkflow(workflow, ir, scope);
    checkWorkflowExpressions(workflow, ir, scope);
  }
  if (ir.roles.some(({ name }) => name === ir.lead)) lintTeam(ir, scope);
  return { root, report, packs, ir };
}

/** Drops undefined values. Role bodies skip the round trip through JSON, because they are most of the bulk. */
function asPlainData(ir: Ir): Ir {
  const plain: Ir = JSON.parse(JSON.stringify({ ...ir, roles: ir.roles.map((role) => ({ ...role, body: "" })) }));
  for (const [index, role] of plain.roles.entries()) role.body = ir.roles[index]?.body ?? "";
  return plain;
}

export function conclude({ root, report, packs, ir }: Analysis): Compilation {
  const folders = packs.map(({ folder }) => folder);
  return {
    root,
    folders,
    ir: ir && !report.failed ? asPlainData(ir) : undefined,
    diagnostics: report.diagnostics,
  };
}

export function compileProject(cwd: string, toolchain: Toolchain): Compilation {
  return conclude(analyseProject(cwd, toolchain));
}
