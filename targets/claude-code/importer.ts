/** Reads Claude Code's agent format, which most public collections use too. */
import type { Importer } from "../../compiler/import/import.ts";
import { toolFor, toolNamesIn } from "../../compiler/lower/tools.ts";
import type { Json, JsonObject } from "../../runtime-shim/policy.ts";
import { isClaudeModel, NATIVE_TOOLS } from "./tools.ts";

const TOOL_KEYS = ["tools", "allowed-tools", "allowedTools"];
const DENY_KEYS = ["disallowedTools", "disallowed-tools"];

function namesIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return toolNamesIn(value.map(String));
  if (value === null || typeof value !== "object")
    return toolNamesIn(value === null || value === undefined ? [] : String(value));
  return Object.keys(value).filter((name) => value[name] === true);
}

type Conversion = ReturnType<Importer["convert"]>;

/** A pack's tool stands for several of the host's, so those that the agent lacked are denied by name. */
function missingSiblings(tools: string[], names: string[]): string[] {
  const had = names.map((name) =>
    name
      .toLowerCase()
      .replace(/\(.*/s, "")
      .replace("multiedit", "edit")
      .replace(/^shell$/, "bash"),
  );
  return tools.flatMap((tool) => NATIVE_TOOLS[tool] ?? []).filter((native) => !had.includes(native.toLowerCase()));
}

function convertTools(
  fields: JsonObject,
  dropped: Conversion["dropped"],
): { tools?: string[]; commands?: string[]; denied: string[] } {
  const key = TOOL_KEYS.find((each) => each in fields);
  const given = key === undefined ? ["*"] : namesIn(fields[key]);
  const denied = DENY_KEYS.flatMap((each) => namesIn(fields[each]));
  if (given.includes("*") && denied.length === 0 && fields.readonly !== true) return { denied };
  if (given.includes("*")) dropped.push({ key: "disallowedTools", what: "Access to MCP servers" });
  const names = given.includes("*") ? Object.values(NATIVE_TOOLS).flat() : given;
  // Denying any part of a right takes all of it, since other hosts could not keep the rest apart.
  const lost = [
    ...denied.map((name) => toolFor(name.replace(/\(.*/s, ""))),
    ...(fields.readonly === true ? ["write", "shell"] : []),
  ];
  const isLost = (tool: string): boolean =>
    lost.some((each) => each && (`${each}/`.startsWith(`${tool}/`) || tool.startsWith(`${each}/`)));

  const tools = new Set<string>();
  const commands: string[] = [];
  for (const name of names) {
    const prefix = /^bash\(([\w./ -]+?)[: ]\*\)$/i.exec(name)?.[1];
    const tool = prefix ? "shell" : toolFor(name);
    if (tool === undefined) dropped.push({ key: key ?? "tools", what: `The tool \`${name}\`` });
    if (!tool || isLost(tool)) continue;
    tools.add(tool);
    if (prefix) commands.push(prefix);
  }
  const isNarrowed = commands.length > 0 && !names.some((name) => toolFor(name) === "shell");
  const kept = [...tools];
  return { tools: kept, commands: isNarrowed ? commands : undefined, denied: missingSiblings(kept, names) };
}

export const importer: Importer = {
  keys: [
    "name",
    "description",
    ...TOOL_KEYS,
    ...DENY_KEYS,
    "model",
    "color",
    "skills",
    "readonly",
    "permissionMode",
    "memory",
    "hooks",
  ],
  convert(fields) {
    const dropped: Conversion["dropped"] = [];
    const { tools, commands, denied } = convertTools(fields, dropped);
    const extra = Object.entries(fields).filter(([key, value]) => {
      const widens = key === "memory" && tools && !tools.includes("write");
      const isUnusable = key === "skills" || widens || (key === "model" && !isClaudeModel(String(value)));
      if (isUnusable) dropped.push({ key, what: `\`${key}\`` });
      return !isUnusable && ![...TOOL_KEYS, ...DENY_KEYS, "readonly"].includes(key);
    });
    if (denied.length > 0) extra.push(["disallowedTools", denied]);
    const targets = extra.length > 0 && { targets: { "claude-code": Object.fromEntries(extra) } };
    return { role: { ...(tools && { tools }), ...(commands && { commands }), ...targets }, dropped };
  },
};
