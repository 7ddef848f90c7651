/** What a host's settings files say, in a pack's terms. Each host's importer reads its own files with these. */
import type { Json, JsonObject } from "../../core/json.ts";
import { toolFor } from "../lower/tools.ts";
import { listIn, mapIn, textIn } from "./fields.ts";

export const RULE_LISTS = ["commands", "except", "reads", "writes", "web", "tools"] as const;
export type RuleLists = Partial<Record<(typeof RULE_LISTS)[number], string[]>>;

/** A deny or ask rule. With no list, it is one that a gate cannot say. */
export interface HostRule extends RuleLists {
  decision: "ask" | "deny";
  /** As the host's file has it. */
  written: string;
}

export interface HostSettings {
  /** In the usual keys, with variables as `${NAME}`. Any other key is the host's own. */
  servers?: JsonObject;
  /** The servers that are switched off. */
  disabled?: string[];
  rules?: HostRule[];
  /** Agents and commands that stand in the settings, each with its text under `body`. */
  agents?: JsonObject;
  commands?: JsonObject;
}

export interface SettingsReader {
  /** The path from the project's root. */
  path: string | RegExp;
  /** For a file that is neither JSON nor TOML. */
  parse?(text: string): JsonObject;
  /** Only the host's editor reads it, so a server in it does not stand in for the build's. */
  isEditors?: true;
  read(settings: JsonObject): HostSettings;
}

/** Rewrites every text in a value. */
export function mapTexts(value: Json | undefined, change: (text: string) => string): JsonObject {
  return JSON.parse(JSON.stringify(mapIn(value)), (_key, each) => (typeof each === "string" ? change(each) : each));
}

export function variableName(words: string): string {
  return words
    .toUpperCase()
    .replace(/[^A-Z0-9]+/g, "_")
    .replace(/^_|_$/g, "")
    .replace(/^\d/, "_$&");
}

/** Servers from a file in the syntax of VS Code, which its forks share. A value that the editor asks for becomes a variable. */
export function editorServers(servers: Json | undefined): JsonObject {
  return mapTexts(servers, (text) =>
    text
      .replace(/\$\{env:(\w+)\}/g, "$${$1}")
      .replace(/\$\{input:([^}]+)\}/g, (_whole, id: string) => `\${${variableName(id)}}`)
      .replace(/\$\{workspace(?:Folder|Root)\}/g, ".")
      .replace(/\$\{userHome\}/g, "$${HOME}"),
  );
}

/** A pattern as in `.gitignore`, where one slash starts at the project and two at the root. */
function globsFor(pattern: string): string[] {
  const isAnywhere = !/\/./.test(pattern) && pattern !== "**";
  const glob = (isAnywhere ? "**/" : "") + pattern.replace(/^\.?\/|\/$/g, "");
  return pattern.endsWith("/") || !/[*.]/.test(glob.split("/").at(-1)?.slice(1) ?? "") ? [glob, `${glob}/**`] : [glob];
}

/** `rm -rf:*` and `rm -rf *` are a prefix, which is what a gate's entry means. A last star within a word stays. */
function commandFor(pattern: string, hasColon: boolean): string {
  const prefix = pattern.trim().replace(/[: ]\*$/, "");
  // `Shell(curl:-X)` has a colon between the program and its arguments.
  return hasColon ? prefix.replace(/^([\w-]+):/, "$1 ") : prefix;
}

function listsFor(tool: string, pattern: string | undefined): RuleLists {
  const isWhole = pattern === undefined || pattern === "" || pattern === "*";
  if (/^(?:bash|shell|exec|run_shell_command|shelltool)$/i.test(tool))
    return isWhole ? { tools: ["shell"] } : { commands: [commandFor(pattern, /^shell$/i.test(tool))] };
  if (/^(?:read|read_file)$/i.test(tool)) return isWhole ? { tools: ["read"] } : { reads: globsFor(pattern) };
  if (/^(?:edit|write|multiedit|write_file|replace)$/i.test(tool))
    return isWhole ? { tools: ["write"] } : { writes: globsFor(pattern) };
  if (/^(?:web_?)?fetch$/i.test(tool)) return { web: [isWhole ? "*" : pattern.replace(/^domain:/, "")] };
  const named = toolFor(/^mcp$/i.test(tool) ? `mcp:${pattern?.replace(":", "/") ?? "*"}` : tool);
  return named?.startsWith("mcp:") ? { tools: [named] } : {};
}

/** A rule of the form `Tool` or `Tool(pattern)`, which several hosts share. */
export function toolRule(written: string, decision: HostRule["decision"]): HostRule {
  const [, tool = "", pattern] = /^([^(]*)(?:\((.*)\))?$/s.exec(written.trim()) ?? [];
  return { decision, written, ...listsFor(tool, pattern) };
}

/** The `deny` and `ask` lists under `permissions`. */
export function permissionRules({ permissions }: JsonObject): HostRule[] {
  return (["deny", "ask"] as const).flatMap((decision) =>
    listIn(mapIn(permissions)[decision]).map((written) => toolRule(written, decision)),
  );
}

/** Some hosts list, in a server's own entry, the only tools that it offers and those that it does not. */
export function toolFilters(servers: Json | undefined, only: string, never: string): HostRule[] {
  return Object.entries(mapIn(servers)).flatMap(([server, entry]): HostRule[] => {
    const named = (key: string, sign = ""): string[] =>
      listIn(mapIn(entry)[key]).map((tool) => `${sign}mcp:${server}/${textIn(tool)}`);
    const isLimited = Array.isArray(mapIn(entry)[only]) && !listIn(mapIn(entry)[only]).includes("*");
    return [
      ...(isLimited ? [{ written: only, tools: [`mcp:${server}`, ...named(only, "!")] }] : []),
      ...named(never).map((tool) => ({ written: never, tools: [tool] })),
    ].map((rule) => ({ ...rule, decision: "deny" }));
  });
}
