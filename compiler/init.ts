import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { listFolder } from "../core/disk.ts";
import { glob } from "../core/find-files.ts";
import type { Toolchain } from "./compile.ts";
import { detectChecks } from "./detect-checks.ts";
import { type Diagnostic, Report } from "./diagnostics/report.ts";
import { hostsInUse } from "./import/in-use.ts";
import { foldersOf, hostPlaceOf } from "./import/places.ts";
import { CONFIG_FILE } from "./load/config.ts";
import { DEFAULT_PRESETS } from "./load/presets.ts";
import { PRESETS, type Preset } from "./schema/gate.ts";
import type { FileOutput } from "./target.ts";
import { checkScaffold, scaffoldFiles, writeScaffold } from "./write/scaffold.ts";

export interface InitOptions {
  /** A bundled pack. Default: `starter`. */
  pack?: string;
  /** Default: the first target, and every host that the project uses. */
  targets?: string[];
  /** The presets that ask. Default: those of the pack. */
  presets?: Preset[];
  /** Default: those that are found. */
  checks?: Record<string, string>;
}

export interface InitResult {
  diagnostics: Diagnostic[];
  /** The files that were written. */
  files: string[];
  targets: string[];
  /** The project's test and lint commands that were found, by name. */
  checks: Record<string, string>;
}

/** The agents, skills, rules and commands in the hosts' folders of a project. */
export interface OwnSetUp {
  files: string[];
  /** Those that have the name of a role, a skill or a workflow of the pack, and so would stop its build. */
  clashing: string[];
}

const GOVERNANCE = "governance.yaml";

export function targetsUsedIn(cwd: string, { targets }: Toolchain): string[] {
  const used = hostsInUse(cwd, targets);
  return targets.filter((target, index) => index === 0 || used.includes(target)).map(({ name }) => name);
}

/** The name that a file gives to a role, a skill or a command: that of the file, or of its folder. */
function nameOf(path: string): string | undefined {
  return /([^/.]+)(?:\.agent)?\.\w+$/.exec(path.replace(/\/(?:SKILL|AGENT)\.md$/, ".md"))?.[1];
}

export function ownSetUpIn(cwd: string, { targets, packs }: Toolchain, pack = "starter"): OwnSetUp {
  const folders = targets.flatMap(foldersOf).filter((folder) => existsSync(join(cwd, folder)));
  const patterns = folders.flatMap((folder) => [`${folder}/*/*.{md,mdc,toml}`, `${folder}/*/*/*.{md,mdc,toml}`]);
  const partOf = (path: string): string | undefined => hostPlaceOf(path, targets)?.part;
  const files = glob(patterns, { cwd, suppressErrors: true }).filter(
    (path) => partOf(path) && (partOf(path) !== "skill" || path.endsWith("/SKILL.md")),
  );
  const namesIn = (pattern: string): unknown[] => glob(pattern, { cwd: join(packs, pack) }).map(nameOf);
  const roles = namesIn("roles/*.md").filter((name) => name !== "lead");
  const typed = namesIn("{workflows/*.yaml,skills/*/SKILL.md}");
  const clashes = (path: string): boolean =>
    partOf(path) !== "rule" && (partOf(path) === "agent" ? roles : typed).includes(nameOf(path));
  return { files, clashing: files.filter(clashes) };
}

/** The presets that a bundled pack has switched on. */
export function presetsOf({ packs }: Toolchain, pack: string): Preset[] {
  const { presets = {} } = parseDocument(readFileSync(join(packs, pack, GOVERNANCE), "utf8")).toJS();
  return PRESETS.filter((name) => (presets[name] ?? (DEFAULT_PRESETS.includes(name) ? "ask" : "off")) !== "off");
}

function withPresets(file: FileOutput, wanted: Preset[], present: Preset[]): FileOutput {
  const document = parseDocument(String(file.content));
  for (const name of PRESETS.filter((each) => wanted.includes(each) !== present.includes(each)))
    document.setIn(["presets", name], wanted.includes(name) ? "ask" : "off");
  return { ...file, content: document.toString({ lineWidth: 0, flowCollectionPadding: false }) };
}

export function initProject(cwd: string, toolchain: Toolchain, options: InitOptions = {}): InitResult {
  const report = new Report();
  const root = realpathSync(cwd);
  const { pack = "starter", presets, targets = targetsUsedIn(root, toolchain), checks = detectChecks(root) } = options;
  if (!listFolder(toolchain.packs).includes(pack)) report.add("pack-missing", CONFIG_FILE, { name: pack });
  checkScaffold(root, report);
  if (report.failed) return { diagnostics: report.diagnostics, files: [], targets, checks };
  const inPack = glob("**", { cwd: join(toolchain.packs, pack) }).map((path) => {
    const file = { path, content: readFileSync(join(toolchain.packs, pack, path)) };
    return presets && path === GOVERNANCE ? withPresets(file, presets, presetsOf(toolchain, pack)) : file;
  });
  const outputs = scaffoldFiles(root, toolchain, inPack, { targets, checks });
  writeScaffold(root, outputs, report);
  return {
    diagnostics: report.diagnostics,
    files: report.failed ? [] : outputs.map(({ path }) => path),
    targets,
    checks,
  };
}
