/** Agents that are folders of `SOUL.md` and `AGENTS.md`, with the files that say how they form a team. */
import { basename, posix } from "node:path";
import type { JsonObject } from "../../core/json.ts";
import { messageOf } from "../../core/refusal.ts";
import { readUtf8 } from "../load/files.ts";
import { parseJson5 } from "../load/json5.lazy.ts";
import { toolFor } from "../lower/tools.ts";
import type { Agent } from "./agents.ts";
import { firstSentenceOf, type Imported, readDocument } from "./documents.ts";
import { listIn, mapIn, textIn } from "./fields.ts";
import { type Drop, limitsFromList, type Member, namesIn, narrowest } from "./limits.ts";
import { type Entry, foldersIn, type ImportContext, type Source } from "./source.ts";

const ROSTER = /(?:^|\/)(?:team-manifest\.json|agent-hierarchy\.json|openclaw(?:\.\w+)?\.json5?)$/;
/** The files that make up the prompt, in its order. */
const PROMPT_FILES = [/^identity\.md$/i, /^soul\.md$/i, /^agents?\.md$/i, /^tools\.md$/i];
const NOTES = /^(?:user|memory|heartbeat|bootstrap|boot)\.md$/i;

export function isRoster(name: string): boolean {
  return ROSTER.test(name);
}

export function isWorkspaceFile(name: string): boolean {
  return [...PROMPT_FILES, NOTES].some((pattern) => pattern.test(basename(name)));
}

function folderOf({ name }: Entry): string {
  return foldersIn(name).join("/");
}

/** An `AGENTS.md` alone is a folder's instructions, unless the folder stands among workspaces or under one as its agent. */
export function workspaceFolders(entries: Entry[]): Set<string> {
  const having = (pattern: RegExp): string[] =>
    entries.filter(({ name }) => pattern.test(basename(name))).map(folderOf);
  const souls = new Set(having(/^soul\.md$/i));
  const parents = new Set([...souls].filter(Boolean).map((folder) => posix.dirname(folder)));
  const identified = having(/^identity\.md$/i);
  const isAgent = (folder: string): boolean => {
    const parent = posix.dirname(folder);
    const isListed = /^(?:sub-?)?agents$/.test(basename(parent));
    return identified.includes(folder) || (isListed && (parents.has(parent) || souls.has(posix.dirname(parent))));
  };
  return new Set([...souls, ...having(/^agents\.md$/i).filter(isAgent)]);
}

/** AGI Super Team lists its agents in one file, and what each manager may call in another. */
function listedMembers(roster: JsonObject): Member[] {
  const coordinators = [roster.kits ?? []].flat().map((kit) => mapIn(kit).coordinator);
  const managers = Object.entries(mapIn(roster.managers)).map(([id, manager]): Member => {
    const { subagents, roleRefs } = mapIn(manager);
    return { id, delegates: [...listIn(subagents), ...listIn(roleRefs)] };
  });
  const agents = (Array.isArray(roster.agents) ? roster.agents : []).map(mapIn).map(
    (agent): Member => ({
      id: String(agent.id),
      folder: textIn(agent.path),
      title: textIn(agent.name),
      description: textIn(agent.trigger) ?? textIn(agent.focus),
      doNotUseWhen: textIn(agent.doNotUseWhen),
      skills: listIn(mapIn(agent.skills).required),
      isMain:
        coordinators.length > 0
          ? coordinators.filter((id) => id === agent.id).length * 2 > coordinators.length
          : undefined,
    }),
  );
  return [...agents, ...managers];
}

interface Context extends ImportContext {
  base: string;
}

function readRoster(source: Source, { targets, ledger, report }: Context): (Member & { source: Source })[] {
  const text = readUtf8(source.path);
  let roster: JsonObject;
  try {
    roster = mapIn(parseJson5(typeof text === "string" ? text : ""));
  } catch (error) {
    const reason = typeof text === "string" ? `it is not valid JSON (${messageOf(error)})` : text.problem;
    report.add("import-skipped", source.shown, { reason });
    return [];
  }
  const drop: Drop = (_key, what) => report.add("import-dropped", source.shown, { what });
  const host = targets.find(({ name, importer }) => importer?.members && basename(source.name).startsWith(name));
  ledger.left(source.shown, "hostsOwn");
  return (host?.importer?.members?.(roster, drop) ?? listedMembers(roster)).map((member) => ({ ...member, source }));
}

/** A roster names a workspace by a path on its author's machine, so only the end of that path can be compared. */
function isMemberAt({ id, folder: path }: Member, folder: string, name: string): boolean {
  const isAtPath = `/${path?.replace(/[\\/]+$/, "").replaceAll("\\", "/")}`.endsWith(`/${folder}`);
  return id === name || (folder !== "" && isAtPath);
}

/** A line such as `- **Name:** Ada`. An unfilled template has its prompt in brackets or italics there. */
function labelled(documents: Imported[], label: string): string | undefined {
  const pattern = new RegExp(`^[ \\t*-]*(?:${label})\\**[:：]\\**[ \\t]*([^\\s_(（[].*)$`, "im");
  return documents.map(({ body }) => pattern.exec(body)?.[1]?.trim()).find(Boolean);
}

function workspaceName(folder: string, base: string): string {
  const name = basename(folder || base).replace(/^\.?workspace[-_]/, "");
  return name === "workspace" ? "main" : name;
}

/** `skills` are the names, from the base, of the skills' files. A workspace's own are its agent's. */
export function readWorkspaces(sources: Source[], skills: string[], context: Context): Agent[] {
  const { root, base, ledger, report } = context;
  const members = sources.filter(({ name }) => isRoster(name)).flatMap((source) => readRoster(source, context));
  const files = sources.filter(({ name }) => !isRoster(name));
  for (const { shown } of files.filter(({ name }) => NOTES.test(basename(name)))) ledger.left(shown, "personal");
  const folders = [...new Set(files.map(folderOf))];
  const membersAt = (folder: string): typeof members => {
    const atFolder = members.filter((member) => isMemberAt(member, folder, workspaceName(folder, base)));
    const { id } = atFolder.find((member) => member.id === workspaceName(folder, base)) ?? atFolder[0] ?? {};
    return members.filter((member) => member.id === id);
  };
  const nameAt = (folder: string): string => membersAt(folder)[0]?.id ?? workspaceName(folder, base);
  const names = folders.map(nameAt);
  for (const { id, source } of members.filter((member) => !names.includes(member.id)))
    report.add("import-dropped", source.shown, { what: `The agent \`${id}\`, whose workspace is not here,` });
  const lead = members.find(({ isMain, id }) => isMain && names.includes(id))?.id;
  const top = lead ?? (folders.includes("") ? nameAt("") : ["main", "ceo"].find((name) => names.includes(name)));

  return folders.flatMap((folder): Agent | [] => {
    const parts = PROMPT_FILES.flatMap((pattern) =>
      files.filter((file) => folderOf(file) === folder && pattern.test(basename(file.name))),
    ).flatMap((source) => {
      const document = readDocument(root, source.path, report);
      return document ? { source, document } : [];
    });
    const documents = parts.map(({ document }) => document);
    const [document] = documents;
    if (!document) return [];
    const listed = membersAt(folder);
    const first = <Key extends keyof Member>(key: Key): Member[Key] | undefined =>
      listed.find((member) => member[key] !== undefined)?.[key];
    const field = (key: string): string | undefined => documents.map(({ fields }) => textIn(fields[key])).find(Boolean);
    const ownLimits = documents.flatMap(({ fields, at }) =>
      "tools" in fields
        ? limitsFromList(namesIn(fields.tools), toolFor, (key, what) => report.add("import-dropped", at(key), { what }))
        : [],
    );
    const name = nameAt(folder);
    const above = folders
      .filter((other) => other !== "" && folder.startsWith(`${other}/`))
      .sort()
      .at(-1);
    const caller = members.find(({ id, delegates }) => id !== name && id !== top && delegates?.includes(name));
    const isCalledByTop = members.some(({ id, delegates }) => id === top && delegates?.includes(name));
    const prefix = folder ? `${folder}/skills/` : "skills/";
    const own = skills.filter((skill) => skill.startsWith(prefix)).map((skill) => basename(posix.dirname(skill)));
    return {
      ...narrowest([...listed, ...ownLimits]),
      document,
      sources: [...parts.map(({ source }) => source), ...listed.map(({ source }) => source)],
      name,
      title: first("title") ?? field("name") ?? labelled(documents, "name|名字|名称") ?? name,
      description:
        first("description") ??
        field("description") ??
        labelled(documents, "role|角色|职责") ??
        documents
          .slice(-3)
          .map(({ body }) => firstSentenceOf(body))
          .find(Boolean) ??
        `The agent ${name}.`,
      doNotUseWhen: first("doNotUseWhen"),
      aliases: [],
      isMain: name === top,
      manager: above === undefined ? (isCalledByTop || name === top ? undefined : caller?.id) : nameAt(above),
      skills: [...(first("skills") ?? []), ...(folder ? own : [])],
      body: `${documents.map(({ body }) => body.trim()).join("\n\n")}\n`,
    };
  });
}
