/** In OpenCode everything is allowed until a rule says otherwise, and the last matching rule wins. `ask` counts as no. */
import { mapIn } from "../../compiler/import/fields.ts";
import { type HostRule, type HostSettings, mapTexts, type RuleLists } from "../../compiler/import/host-settings.ts";
import type { Drop, Importer, Limits } from "../../compiler/import/limits.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { OPERATION_NAMES } from "../../runtime-shim/index.ts";
import { isMap } from "../shared/fields.ts";
import { LOCK, PERMISSIONS } from "./emit.ts";

interface Rule {
  permission: string;
  pattern: string;
  allows: boolean;
  asks?: boolean;
}

function matches(pattern: string, text: string): boolean {
  return new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*")}$`, "i").test(text);
}

function rulesOf({ tools, permission }: JsonObject): Rule[] {
  const asMap = (value: Json | undefined): JsonObject =>
    isMap(value) ? value : value === undefined ? {} : { "*": value };
  const older = Object.entries(isMap(tools) ? tools : {}).map(
    ([name, isOn]) =>
      [
        /^(?:write|patch|multiedit)$/i.test(name) && isOn !== true ? "edit" : name,
        isOn === true ? "allow" : "deny",
      ] as const,
  );
  // An `edit: true` does not undo a `write: false`.
  const entries = [
    ...older,
    ...older.filter(([name, action]) => name === "edit" && action === "deny"),
    ...Object.entries(asMap(permission)),
  ];
  return entries.flatMap(([name, value]) =>
    name === LOCK || OPERATION_NAMES.some((operation) => operation === name)
      ? []
      : Object.entries(asMap(value)).map(([pattern, action]) => ({
          permission: name,
          pattern,
          allows: action === "allow",
          asks: action === "ask",
        })),
  );
}

/** Nothing if all is allowed. Otherwise the patterns that are allowed, and that no later rule could take a part of. */
function allowedPatterns(all: Rule[], permission: string): string[] | undefined {
  const rules = [{ pattern: "*", allows: true }, ...all.filter((rule) => matches(rule.permission, permission))];
  const stem = (pattern: string): string => pattern.split(/[*?]/)[0] as string;
  const overlap = (a: string, b: string): boolean => stem(a).startsWith(stem(b)) || stem(b).startsWith(stem(a));
  const standing = rules.filter(
    ({ pattern, allows }, index) =>
      allows && !rules.slice(index).some((later) => !later.allows && overlap(later.pattern, pattern)),
  );
  return standing.some(({ pattern }) => pattern === "*") ? undefined : standing.map(({ pattern }) => pattern);
}

function convert(fields: JsonObject, drop: Drop): Limits {
  const rules = rulesOf(fields);
  if (fields.disable === true) return { tools: [] };
  const delegates = allowedPatterns(rules, "task")?.map((name) => name.replace(/(?<=^\d+)\*$/, ""));
  if (rules.every(({ allows, permission }) => allows || permission === "task")) return { delegates };
  const writes = allowedPatterns(rules, "edit");
  const commands = allowedPatterns(rules, "bash")?.flatMap((pattern) => /^([\w./ -]+?) ?\*$/.exec(pattern)?.[1] ?? []);
  const narrowed: Record<string, string[] | undefined> = { write: writes, shell: commands };
  const tools = Object.keys(PERMISSIONS).filter((tool) => {
    const [name = ""] = PERMISSIONS[tool] ?? [];
    const isKept = allowedPatterns(rules, name) === undefined || Boolean(narrowed[tool]?.length);
    const isDeniedOutright =
      rules.findLast((rule) => matches(rule.permission, name))?.pattern === "*" &&
      !JSON.stringify(fields.permission ?? "").includes('"ask"');
    if (!isKept && !isDeniedOutright) drop("permission", `What \`${name}\` allowed in part, or after asking,`);
    return isKept;
  });
  return { tools, writes, commands, delegates };
}

/** The host's star also crosses folders. */
function globFor(pattern: string): string {
  return pattern
    .replace(/(^|\/)\*+$/, "$1**")
    .replace(/(^|\/)\*(?=[^*/])/, "$1**/*")
    .replace(/^\*\//, "**/");
}

/** `excepted` are the patterns that a later rule decides otherwise. A gate's exception is a prefix, so an exact one is lost. */
function listsFor(permission: string, pattern: string, excepted: string[], servers: string[]): RuleLists {
  const prefix = (each: string): string => each.replace(/ \*$/, "");
  const globs = [globFor(pattern), ...excepted.map((each) => `!${globFor(each)}`)];
  const except = excepted.filter((each) => each.endsWith("*")).map(prefix);
  if (permission === "bash")
    return pattern === "*" && except.length === 0 ? { tools: ["shell"] } : { commands: [prefix(pattern)], except };
  if (permission === "read") return { reads: globs };
  if (permission === "edit") return { writes: globs };
  if (permission === "webfetch") return pattern === "*" ? { web: ["*"] } : {};
  const server = servers.find((name) => `${permission}_`.startsWith(`${name}_`) || permission === `${name}*`);
  return server ? { tools: [`mcp:${server}/${permission.slice(server.length + 1) || "*"}`] } : {};
}

function gateRules(settings: JsonObject): HostRule[] {
  const all = rulesOf(settings);
  const gated = ["bash", "edit", "read", "webfetch"];
  const others = all.map(({ permission }) => permission).filter((name) => !gated.some((each) => matches(name, each)));
  return [...gated, ...new Set(others)].flatMap((permission) => {
    const isGated = gated.includes(permission);
    const rules = all.filter((rule) =>
      isGated ? matches(rule.permission, permission) : rule.permission === permission,
    );
    return rules.flatMap(({ pattern, allows, asks }, index): HostRule | [] => {
      const later = rules.slice(index + 1).filter((rule) => rule.allows || (rule.asks && !asks));
      if (allows || later.some((rule) => matches(rule.pattern, pattern))) return [];
      const excepted = later.map((rule) => rule.pattern).filter((each) => matches(pattern, each));
      const lists = listsFor(permission, pattern, excepted, Object.keys(mapIn(settings.mcp)));
      return { decision: asks ? "ask" : "deny", written: pattern === "*" ? permission : pattern, ...lists };
    });
  });
}

/** Puts each entry's text under `body`. */
function withBodies(entries: Json | undefined, key: string): JsonObject {
  const moved = Object.entries(mapIn(entries)).map(([name, entry]) => {
    const { [key]: body, ...fields } = mapIn(entry);
    return [name, { ...fields, body }];
  });
  return Object.fromEntries(moved);
}

function readConfig(settings: JsonObject): HostSettings {
  return {
    servers: mapTexts(settings.mcp, (text) => text.replace(/\{env:(\w+)\}/g, "$${$1}")),
    rules: gateRules(settings),
    agents: withBodies(settings.agent, "prompt"),
    commands: withBodies(settings.command, "template"),
  };
}

export const importer: Importer = {
  folder: ".opencode",
  settings: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"].map((path) => ({
    path,
    read: readConfig,
  })),
  command: (command) => command,
  keepsCommandFields: true,
  recognises: ({ permission, mode, tools }) =>
    permission !== undefined ||
    /^(?:subagent|primary|all)$/.test(String(mode)) ||
    (isMap(tools) && !Object.values(tools).includes(true)),
  keys: ["tools", "permission", "mode", "disable"],
  convert,
};
