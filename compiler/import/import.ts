/** Turns a folder of agent files into a pack. A file that cannot be read is named, and the rest are still taken. */
import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { stringify } from "yaml";
import type { JsonObject } from "../../runtime-shim/policy.ts";
import { glob } from "../../runtime-shim/workspace.lazy.ts";
import { type Diagnostic, Report } from "../diagnostics/report.ts";
import { frontMatter } from "../emit/formats.ts";
import { nameFrom, readSource } from "../load/files.ts";
import { hasFrontMatter, readFrontMatter } from "../load/front-matter.ts";
import type { Spot } from "../load/source.ts";
import { toId } from "../lower/names.ts";
import type { FileOutput } from "../target.ts";
import { scaffold } from "../write/scaffold.ts";

/** Reads one host's agent format. */
export interface Importer {
  /** The front matter keys that the format has. */
  keys: string[];
  /** The role's limits and host-only fields, which never grant more than the agent had. */
  convert(fields: JsonObject): { role: JsonObject; dropped: { key: string; what: string }[] };
}

interface Agent {
  name: string;
  description: string;
  fields: JsonObject;
  body: string;
  spot: Spot;
}

const LEAD = "lead";
const ADDED_LEAD = {
  fields: { description: "Coordinates the team and reports to the user.", tools: ["read"] },
  body: "You coordinate the team. Split the request into steps, give each to the role that fits it best, and have another role review what matters. Tell the user what was done and what is still open.\n",
};

function readAgent(root: string, path: string, importer: Importer, report: Report): Agent | undefined {
  const problems = new Report();
  const file = readSource(root, path, problems);
  const isDocumentation = /^(?:readme|changelog|contributing|licen[sc]e|security|code_of_conduct)\b/i.test(
    basename(path),
  );
  if (file && isDocumentation && !hasFrontMatter(file.text)) return undefined;
  const parsed = file && readFrontMatter(file, importer.keys, problems);
  const { name, description, ...fields } = (parsed?.value ?? {}) as JsonObject;
  if (parsed && typeof description === "string" && description.trim()) {
    const given = typeof name === "string" || typeof name === "number" ? String(name).trim() : "";
    return {
      name: given || basename(path).replace(/(?:\.agent)?\.md$/i, ""),
      description,
      fields,
      body: parsed.body,
      spot: parsed.spot,
    };
  }
  const [problem] = problems.diagnostics;
  const reason = problem
    ? problem.message
        .replace(/^The file /, "it ")
        .replace(/^This /, "it ")
        .replace(/\.$/, "")
    : "it has no `description`";
  report.add(
    "import-skipped",
    problem
      ? { position: () => ({ file: problem.file, line: problem.line, column: problem.column, frame: problem.frame }) }
      : nameFrom(root, path),
    { reason },
  );
  return undefined;
}

function freeId(wanted: string, taken: Set<string>): string {
  let id = wanted;
  for (let number = 2; taken.has(id); number++) id = `${wanted.slice(0, 42)}-${number}`;
  taken.add(id);
  return id;
}

function agentPaths(source: string): string[] {
  const entry = statSync(source, { throwIfNoEntry: false });
  if (!entry?.isDirectory()) return entry ? [source] : [];
  // Skills, commands and rules have a `description` too, and are no agents.
  const ignore = [
    "**/node_modules/**",
    "**/.git/**",
    "**/SKILL.md",
    "**/._*",
    "{,**/.claude/}{skills,commands,rules}/**",
  ];
  const options = {
    cwd: source,
    dot: true,
    caseSensitiveMatch: false,
    onlyFiles: false,
    followSymbolicLinks: false,
    ignore,
  };
  return glob("**/*.md", options).map((path) => join(source, path));
}

export function importAgents(
  cwd: string,
  path: string,
  importer: Importer,
  targets: string[],
  reserved: string[],
): { diagnostics: Diagnostic[]; roles: string[] } {
  const report = new Report();
  const source = resolve(cwd, path);
  const taken = new Set(reserved);
  const roles: string[] = [];
  const files: FileOutput[] = [];
  const addRole = (id: string, fields: object, body: string): void => {
    roles.push(id);
    // A pack skips a README among its roles.
    files.push({
      path: `roles/${id === "readme" ? "readme-role" : id}.md`,
      content: frontMatter({ ...(id === "readme" && { name: id }), ...fields }) + body,
    });
  };
  for (const agent of agentPaths(source).flatMap((each) => readAgent(cwd, each, importer, report) ?? [])) {
    const { name, description, spot } = agent;
    const id = freeId(toId(name), taken);
    if (id !== toId(name)) report.add("import-renamed", spot.at("name"), { name, id });
    const { role, dropped } = importer.convert(agent.fields);
    for (const { key, what } of dropped) report.add("import-dropped", spot.at(key), { what });
    addRole(id, { title: name === id ? undefined : name, description, ...role }, agent.body);
  }
  if (roles.length === 0) report.add("import-empty", path, {});
  if (!roles.includes(LEAD)) addRole(LEAD, ADDED_LEAD.fields, ADDED_LEAD.body);

  const name = toId(basename(/\.md$/i.test(source) ? dirname(source) : source));
  const manifest = {
    path: "pack.yaml",
    content: stringify({ name, version: "0.1.0", description: "A team of imported agents.", lead: LEAD }),
  };
  const written = scaffold(cwd, [manifest, ...files], targets, report);
  return { diagnostics: report.diagnostics, roles: written.length > 0 ? roles : [] };
}
