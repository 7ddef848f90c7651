/** Turns what people already have into a pack, or adds it to theirs, and accounts for every file. */
import { readFileSync, realpathSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { stringify } from "yaml";
import { relativeInside } from "../../core/paths.ts";
import { compileProject, type Toolchain } from "../compile.ts";
import { detectChecks } from "../detect-checks.ts";
import { type Diagnostic, hasErrors, Report } from "../diagnostics/report.ts";
import { toId } from "../lower/names.ts";
import { PRESETS, type Preset } from "../schema/gate.ts";
import type { FileOutput, Target } from "../target.ts";
import { adoptionRecord } from "../write/adopted.ts";
import { checkScaffold, scaffoldFiles, writeScaffold } from "../write/scaffold.ts";
import { adopt } from "./adoption.ts";
import { Contents, type Context } from "./contents.ts";
import { asGate, Destination } from "./destination.ts";
import { hostsInUse } from "./in-use.ts";
import { type FileAccount, Ledger } from "./ledger.ts";
import { castReview, type ReviewRoles, reviewWorkflow } from "./review.ts";
import { type Survey, surveySource } from "./sources.ts";

export interface ImportOptions {
  /** Write nothing, and return what an import would. */
  dryRun?: boolean;
  /** The presets that ask in a new pack. Default: all. */
  presets?: Preset[];
  /** The checks of a new config. Default: those that are found. */
  checks?: Record<string, string>;
  /** Add a workflow in which one role makes a change and another reviews it. */
  review?: ReviewRoles;
}

export interface ImportResult {
  diagnostics: Diagnostic[];
  /** What became of each file that a host would load, or that looked like one. */
  files: FileAccount[];
  /** The pack's folder, from the project's root. Absent if nothing could be imported. */
  pack?: string;
  /** Whether the pack and the config are new. */
  isNew: boolean;
  roles: string[];
  skills: string[];
  rules: string[];
  commands: string[];
  workflows: string[];
  gates: string[];
  /** The MCP servers that were added to the config. */
  mcp: string[];
  targets: string[];
  presets: string[];
  /** The project's test and lint commands that were found, by name. */
  checks: Record<string, string>;
  /** The reviewed-change workflow that was added, or that could be. A role that is absent would be a new one. */
  review?: ReviewRoles & { workflow: string; isAdded: boolean };
}

export const NOTHING_IMPORTED: Omit<ImportResult, "diagnostics"> = {
  ...{ files: [], isNew: false, roles: [], skills: [], rules: [], commands: [], workflows: [] },
  ...{ gates: [], mcp: [], targets: [], presets: [], checks: {} },
};

const REVIEW_WORKFLOWS = ["change", "reviewed-change"];

/** The hosts that the project uses. In one that uses none yet, the hosts that the source was written for. */
function targetsFor({ found, settings, workspaces }: Survey, { root, targets, destination }: Context): string[] {
  const formatOf = (name: string): Target | undefined => targets.find(({ importer }) => importer?.endings?.test(name));
  const written = [...found, ...settings, ...workspaces].map(({ host, name }) => host ?? formatOf(name));
  const ofSource = targets.filter((target) => written.includes(target) && target.folder);
  const inUse = hostsInUse(root, targets);
  if (destination.ir)
    return [...destination.ir.targets, ...ofSource.flatMap((host) => (inUse.includes(host) ? host.name : []))];
  return ([inUse, ofSource].find(({ length }) => length > 0) ?? targets.slice(0, 1)).map(({ name }) => name);
}

/** Adds the workflow if it is wanted, with the starter's role for a part that none of the user's agents fits. */
function offerReview(
  contents: Contents,
  wanted: ReviewRoles | undefined,
  packs: string,
  context: Context,
): ImportResult["review"] {
  const { destination, report } = context;
  const { team, chatNames, roleNames, files } = contents;
  const workflow = REVIEW_WORKFLOWS.find((name) => chatNames.isFree(name));
  if (wanted && !workflow) report.add("scaffold-exists", destination.pathOf("workflows/reviewed-change.yaml"), {});
  if (!workflow) return undefined;
  const members = [...team.roles, ...(destination.ir?.roles ?? [])].filter(({ name }) => name !== team.lead);
  const cast = castReview(members, wanted ?? {}, report, destination.config);
  if (!wanted) return { ...cast, workflow, isAdded: false };
  const starters = (role: string): string => {
    const name = roleNames.isFree(role) ? role : `change-${role}`;
    const file = {
      path: `roles/${name}.md`,
      content: readFileSync(join(packs, "starter/roles", `${role}.md`), "utf8"),
    };
    files.push(file);
    team.roles.push({ name, file, sources: [] });
    return name;
  };
  const roles = { author: cast.author ?? starters("builder"), reviewer: cast.reviewer ?? starters("reviewer") };
  files.push({ path: `workflows/${workflow}.yaml`, content: reviewWorkflow(roles) });
  return { ...roles, workflow, isAdded: true };
}

/** The manifest and the governance of a new pack. */
function newPackFiles({ team, settings }: Contents, name: string, presets: Preset[]): FileOutput[] {
  const { lead, sections } = team;
  const gates = Object.entries(settings.gates).map(([gate, rules]) => [gate, asGate(rules)]);
  const governance = {
    presets: Object.fromEntries(PRESETS.map((preset) => [preset, presets.includes(preset) ? "ask" : "off"])),
    ...(gates.length > 0 && { gates: Object.fromEntries(gates) }),
  };
  const note =
    "# `rolepack explain` lists what each preset holds. Write `deny` to forbid it outright, or `off` to drop it.\n";
  return [
    {
      path: "pack.yaml",
      content: stringify({ name, version: "0.1.0", description: "An imported team.", lead, sections }),
    },
    { path: "governance.yaml", content: note + stringify(governance, { lineWidth: 0 }) },
  ];
}

/** Compiles the project as it will be, so that what needs a hand is said now and not at the first build. */
function problemsAfter(root: string, outputs: FileOutput[], toolchain: Toolchain): Diagnostic[] {
  const overlay = new Map(
    outputs.flatMap(({ path, content }) => (typeof content === "string" ? [[join(root, path), content] as const] : [])),
  );
  const written = outputs.map(({ path }) => path).filter((path) => /(?:^|\/)workflows\//.test(path));
  const { diagnostics } = compileProject(root, { ...toolchain, overlay });
  return diagnostics.filter(({ severity, file }) => severity === "error" || written.includes(file));
}

export function importProject(
  cwd: string,
  path: string,
  toolchain: Toolchain,
  chosen?: string[],
  options: ImportOptions = {},
): ImportResult {
  const root = realpathSync(cwd);
  const [report, obstacles, ledger] = [new Report(), new Report(), new Ledger()];
  const destination = new Destination(root, toolchain, obstacles);
  const { ir, folder } = destination;
  if (!ir && !obstacles.failed) checkScaffold(root, obstacles);
  if (obstacles.failed) return { ...NOTHING_IMPORTED, diagnostics: obstacles.diagnostics };

  const context = { root, targets: toolchain.targets, destination, ledger, report };
  const settled = destination.settled.bind(destination);
  const survey = surveySource(resolve(root, path), { ...context, excluded: destination.ownFolders, settled });
  const isOwn = relativeInside(root, survey.base) === "";
  const targets = [...new Set(chosen ? [...(ir?.targets ?? []), ...chosen] : targetsFor(survey, context))];
  // The project's own agents keep their names if they can. Any other is also kept clear of the hosts that may come later.
  const reserving = toolchain.targets.filter(({ name }) => !isOwn || targets.includes(name));
  const contents = new Contents(
    survey,
    reserving.flatMap(({ reservedNames = [] }) => reservedNames),
    context,
  );
  const { team, settings } = contents;
  const review = offerReview(contents, options.review, toolchain.packs, { ...context, report: obstacles });
  const adopted = adopt(root, contents.taken, toolchain.targets);
  ledger.reportHidden(Object.keys(adopted.links), report);
  const files = ledger.files(report.diagnostics);
  if (!ledger.hasSetUp(isOwn) && !(ir && options.review)) obstacles.add("import-empty", path, {});

  const presets = ir ? [] : (options.presets ?? [...PRESETS]);
  const checks = ir?.checks ?? options.checks ?? detectChecks(root);
  const record = adoptionRecord(destination.adopted, adopted);
  const leadsReports = team.roles.filter(({ reportsTo }) => !reportsTo).map(({ name }) => name);
  const added = contents.files.map((file) => ({ ...file, path: destination.pathOf(file.path) }));
  const outputs = ir
    ? [...added, ...destination.editsFor(settings, targets, leadsReports), ...record]
    : [
        ...scaffoldFiles(
          root,
          toolchain,
          [...newPackFiles(contents, toId(basename(survey.base)), presets), ...contents.files],
          {
            targets,
            checks,
            mcp: settings.servers,
          },
        ),
        ...record,
      ];
  if (ir) destination.checkFree(added, obstacles);
  const problems = obstacles.failed ? [] : problemsAfter(root, outputs, toolchain);
  // A new pack with a fault can be mended in place. One that worked is not broken.
  const isRefused = obstacles.failed || (ir !== undefined && hasErrors(problems));
  if (!isRefused) writeScaffold(root, outputs, obstacles, options);
  const diagnostics = [...obstacles.diagnostics, ...report.diagnostics, ...problems];
  if (isRefused || obstacles.failed)
    return { ...NOTHING_IMPORTED, diagnostics, files: files.filter(({ into }) => !into) };

  const named = (pattern: RegExp): string[] => contents.files.flatMap((file) => pattern.exec(file.path)?.[1] ?? []);
  return {
    diagnostics,
    files,
    pack: folder,
    isNew: !ir,
    roles: team.roles.map(({ name }) => name),
    skills: named(/^skills\/([^/]+)\/SKILL\.md$/),
    rules: named(/^rules\/(.+)\.md$/),
    commands: named(/^commands\/(.+)\.md$/),
    workflows: named(/^workflows\/(.+)\.yaml$/),
    gates: Object.keys(settings.gates),
    mcp: Object.keys(settings.servers),
    targets,
    presets,
    checks,
    review,
  };
}
