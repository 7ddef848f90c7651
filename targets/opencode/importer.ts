/** In OpenCode everything is allowed until a rule says otherwise, and the last matching rule wins. `ask` counts as no. */
import type { Drop, Importer, Limits } from "../../compiler/import/limits.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { OPERATION_NAMES } from "../../runtime-shim/index.ts";
import { isMap } from "../shared/fields.ts";
import { LOCK, PERMISSIONS } from "./emit.ts";

interface Rule {
  permission: string;
  pattern: string;
  allows: boolean;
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

export const importer: Importer = {
  folder: ".opencode",
  recognises: ({ permission, mode, tools }) =>
    permission !== undefined ||
    /^(?:subagent|primary|all)$/.test(String(mode)) ||
    (isMap(tools) && !Object.values(tools).includes(true)),
  keys: ["tools", "permission", "mode", "disable"],
  convert,
};
