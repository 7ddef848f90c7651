/** Reads Claude Code's agent format, which most public collections use too. */
import { listIn, mapIn } from "../../compiler/import/fields.ts";
import { permissionRules } from "../../compiler/import/host-settings.ts";
import {
  type CommandText,
  type Drop,
  type Importer,
  type Limits,
  limitsFromList,
  namesIn,
  narrowest,
  READ_ONLY,
} from "../../compiler/import/limits.ts";
import { toolFor } from "../../compiler/lower/tools.ts";
import { renumbered, wordsTaken } from "../../compiler/placeholders.ts";
import type { JsonObject } from "../../core/json.ts";
import { SERVER_NAME } from "../../core/names.ts";
import { NATIVE_TOOLS } from "./tools.ts";

const EVERY_TOOL = Object.values(NATIVE_TOOLS).flat();
const SHELL_PREFIX = /^bash\(([\w./ -]+?)[: ]\*\)$/i;

function bare(name: string): string {
  return name.replace(/\(.*/s, "");
}

/** A pack's tool stands for several of the host's, so those that the agent lacked are denied by name. */
function missingSiblings(tools: string[], names: string[]): string[] {
  const had = names.map((name) =>
    bare(name)
      .toLowerCase()
      .replace("multiedit", "edit")
      .replace(/^(?:power)?shell$/, "bash"),
  );
  return tools.flatMap((tool) => NATIVE_TOOLS[tool] ?? []).filter((native) => !had.includes(native.toLowerCase()));
}

/** Whether two of a pack's tools could name the same one. A server or a tool with a wildcard is taken to name any. */
function overlap(a: string, b: string): boolean {
  const [parts, others] = [a.split(/[:/]/), b.split(/[:/]/)];
  return parts.every((part, index) => {
    const other = others[index] ?? part;
    return part === other || part.includes("*") || other.includes("*");
  });
}

function convert(fields: JsonObject, drop: Drop): Limits & { fields?: JsonObject } {
  const given = "tools" in fields ? namesIn(fields.tools) : ["*"];
  // A build withholds some of its own operations, which is no limit of the role's.
  const denied = namesIn(fields.disallowedTools).filter((name) => !name.startsWith(`mcp__${SERVER_NAME}__`));
  const isPlanning = fields.permissionMode === "plan";
  if (given.includes("*") && denied.length === 0 && !isPlanning) return {};
  if (given.includes("*")) drop("disallowedTools", "Access to MCP servers");
  const names = given.includes("*") ? EVERY_TOOL : given;
  const listed = narrowest([limitsFromList(names, toolFor, drop, SHELL_PREFIX), isPlanning ? READ_ONLY : {}]);

  // Denying any part of a right takes all of it, since other hosts could not keep the rest apart.
  const lost = denied.flatMap((name) => (name === "*" ? name : (toolFor(bare(name)) ?? [])));
  const isLost = (tool: string): boolean => lost.some((each) => each === "*" || overlap(each, tool));
  const tools = (listed.tools ?? []).filter((tool) => !isLost(tool));
  const disallowedTools = missingSiblings(tools, names);
  return { ...listed, tools, fields: disallowedTools.length > 0 ? { disallowedTools } : {} };
}

/** The host counts words from `$0`. It once counted from `$1`, as a pack does, and a command with no `$0` still means that. */
function command({ fields: { arguments: names, ...fields }, body }: CommandText): CommandText {
  const named = listIn(names).flatMap((each) => each.split(/[\s,]+/));
  const counted = body
    .replace(/\$ARGUMENTS\[(\d)\]/g, "$$$1")
    .replace(/\$([A-Za-z_]\w*)/g, (whole, name) => (named.includes(name) ? `$${named.indexOf(name)}` : whole));
  const hint = fields["argument-hint"] ?? (named.map((name) => `[${name}]`).join(" ") || undefined);
  const taken = counted === body ? wordsTaken(body, hint !== undefined, 0) : [0, 1, 2, 3, 4, 5, 6, 7, 8];
  return { fields: { ...fields, ...(hint && { "argument-hint": hint }) }, body: renumbered(counted, taken, 1) };
}

export const importer: Importer = {
  folder: ".claude",
  instructions: ["CLAUDE.md", "CLAUDE.local.md"],
  settings: [
    {
      path: ".claude/settings.json",
      read: (settings) => ({ rules: permissionRules(settings), disabled: listIn(settings.disabledMcpjsonServers) }),
    },
    { path: ".mcp.json", read: ({ mcpServers }) => ({ servers: mapIn(mcpServers) }) },
  ],
  command,
  keepsCommandFields: true,
  recognises: (fields) =>
    "disallowedTools" in fields ||
    "permissionMode" in fields ||
    ("tools" in fields &&
      (!fields.tools ||
        namesIn(fields.tools).some((name) => EVERY_TOOL.includes(bare(name))) ||
        String(fields.tools) === "")),
  listsTools: true,
  keys: ["tools", "disallowedTools"],
  convert,
};
