/** Turns what people already have into a pack: agents, skills, rules and workflows. */
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { stringify } from "yaml";
import { HUMAN_COMMANDS } from "../../core/names.ts";
import { relativeInside } from "../../core/paths.ts";
import { compileProject, type Toolchain } from "../compile.ts";
import { detectChecks } from "../detect-checks.ts";
import { type Diagnostic, Report } from "../diagnostics/report.ts";
import { toId } from "../lower/names.ts";
import type { FileOutput } from "../target.ts";
import { type Adopted, adoptionRecord } from "../write/adopted.ts";
import { contentHash } from "../write/content.ts";
import { scaffold } from "../write/scaffold.ts";
import { type Agent, readAgent } from "./agents.ts";
import { type Imported, readDocument, textIn } from "./documents.ts";
import { importRule, importSkill } from "./guidance.ts";
import { Names } from "./names.ts";
import { graphIn, translateGraph, Untranslatable } from "./node-graph.ts";
import { findSources, type Source } from "./sources.ts";
import { assembleTeam } from "./team.ts";

export interface ImportResult {
  diagnostics: Diagnostic[];
  roles: string[];
  skills: string[];
  rules: string[];
  workflows: string[];
  targets: string[];
  /** The project's test and lint commands that were found, by name. */
  checks: Record<string, string>;
}

type Found = Source & { document: Imported };

const DOCUMENTATION =
  /^(?:readme|changelog|contributing|licen[sc]e|security|code_of_conduct|agents|claude|gemini)(?:[._-][a-z-]{2,5})?$/i;

/** Leaves out documentation, other YAML and TOML, and what a build makes anew from any pack. */
function isWanted({ kind, document: { stem, fields, body, hasFields, isGenerated, name } }: Found): boolean {
  if (kind === "workflow") return graphIn(fields) !== undefined;
  if (/\.toml$/i.test(name) && kind === "agent") return body !== "";
  if (
    isGenerated &&
    (kind === "command" || stem === "rolepack" || /^The user (?:typed|wants the workflow) /.test(body))
  )
    return false;
  return hasFields || !DOCUMENTATION.test(stem);
}

/** A file that several hosts have, word for word, is imported once. */
function withoutDuplicates(found: Found[]): Found[] {
  const seen = new Set<string>();
  return found.filter(({ kind, path, host, document }) => {
    const name = kind === "skill" ? basename(dirname(path)) : document.stem;
    const key = JSON.stringify([kind, name, document.isGenerated || [document.fields, document.body]]);
    if (!host) return true;
    if (seen.has(key)) return false;
    seen.add(key);
    return true;
  });
}

function importWorkflows(found: Found[], skills: Names, report: Report): FileOutput[] {
  const nameOf = ({ document }: Found): string => textIn(graphIn(document.fields)?.name) ?? document.stem;
  const workflows = new Names([...HUMAN_COMMANDS, ...found.flatMap((each) => skills.find(nameOf(each)) ?? [])], report);
  const ids = found.map((each) => workflows.claim(nameOf(each), each.document));
  return found.flatMap(({ document }, index) => {
    try {
      const workflow = translateGraph(document.fields, { skills, workflows }, (key, what) =>
        report.add("import-dropped", document.at(key), { what }),
      );
      return { path: `workflows/${ids[index]}.yaml`, content: stringify(workflow, { lineWidth: 0 }) };
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      report.add("import-skipped", document.at("workflow.nodes"), { reason: error.message });
      return [];
    }
  });
}

export function importProject(cwd: string, path: string, toolchain: Toolchain, chosen?: string[]): ImportResult {
  const { targets: hosts } = toolchain;
  const report = new Report();
  const root = realpathSync(cwd);
  const source = resolve(root, path);
  const all = findSources(source, hosts).flatMap((each): Found[] => {
    // Most YAML and TOML in a folder is nobody's agent or workflow, so it is not named if it does not parse.
    const isOfInterest =
      /\.(?:md|mdc|markdown)$/i.test(each.path) ||
      each.host ||
      each.path === source ||
      /\b(?:agents|workflows)\b/.test(each.path.slice(root.length));
    const document = readDocument(root, each.path, isOfInterest ? report : new Report());
    return document && isWanted({ ...each, document }) ? [{ ...each, document }] : [];
  });
  const found = withoutDuplicates(all);
  const ofKind = (kind: Source["kind"]): Found[] => found.filter((each) => each.kind === kind);
  for (const { document } of ofKind("command"))
    report.add("import-skipped", document.name, { reason: "it is a chat command, which a pack has no place for" });

  const [skills, rules] = [new Names(HUMAN_COMMANDS, report), new Names(["rolepack"], report)];
  const skillImports = ofKind("skill").map((each) => ({
    ...each,
    ...importSkill(root, each.path, each.document, skills, report),
  }));
  const guidance = [
    ...skillImports.flatMap(({ files }) => files),
    ...ofKind("rule").map(({ document }) => importRule(document, rules, skills, report)),
  ];
  const workflows = importWorkflows(ofKind("workflow"), skills, report);
  const agents = ofKind("agent").flatMap((each): Agent | [] => readAgent(each.document, each, hosts, report) ?? []);
  const reserved = hosts.flatMap(({ reservedNames = [] }) => reservedNames);
  const {
    lead,
    roles,
    sections,
    files: roleFiles,
  } = assembleTeam({ agents, reserved, skills, leadWorks: workflows.length > 0 }, report);
  if (agents.length + guidance.length + workflows.length === 0) report.add("import-empty", path, {});

  const unread = new Set(report.diagnostics.flatMap(({ code, file }) => (code === "import-skipped" ? file : [])));
  const adopted: Adopted = {};
  for (const { path: file, host, kind, document } of all.filter(
    (each) => each.kind !== "command" && !unread.has(each.document.name),
  )) {
    if (!host || !document.name.startsWith(`${host.importer?.folder}/`)) continue;
    for (const each of [
      file,
      ...(kind === "skill" ? (skillImports.find((skill) => skill.path === file)?.taken ?? []) : []),
    ])
      adopted[relativeInside(root, each) as string] = { target: host.name, hash: contentHash(readFileSync(each)) };
  }
  // A project's own agents stay with the hosts that it uses. Agents from elsewhere get every target.
  const inUse = hosts.filter(
    ({ name, folder }) =>
      Object.values(adopted).some(({ target }) => target === name) || (folder && existsSync(join(root, folder))),
  );
  const targets = chosen ?? (Object.keys(adopted).length > 0 ? inUse : hosts).map(({ name }) => name);

  const folder = /\.\w+$/.test(basename(source).slice(1)) ? dirname(source) : source;
  const manifest = {
    name: toId(basename(Object.keys(adopted).length > 0 ? root : folder)),
    version: "0.1.0",
    description: "An imported team.",
    lead,
    sections,
  };
  const files = [{ path: "pack.yaml", content: stringify(manifest) }, ...roleFiles, ...guidance, ...workflows];
  const checks = detectChecks(root);
  const isWritten = scaffold(root, files, { targets, checks }, report, adoptionRecord(adopted)).length > 0;
  const named = (pattern: RegExp): string[] =>
    isWritten ? files.flatMap((file) => pattern.exec(file.path)?.[1] ?? []) : [];
  // A translated workflow may need a hand, and that is better said now than at the first build.
  const remaining = isWritten && workflows.length > 0 ? compileProject(root, toolchain).diagnostics : [];
  return {
    diagnostics: [...report.diagnostics, ...remaining],
    roles: isWritten ? roles : [],
    skills: named(/^skills\/([^/]+)\/SKILL\.md$/),
    rules: named(/^rules\/(.+)\.md$/),
    workflows: named(/^workflows\/(.+)\.yaml$/),
    targets,
    checks,
  };
}
