import { permissionRules } from "../../compiler/import/host-settings.ts";
import { type Importer, limitsFromList, namesIn, narrowest, READ_ONLY } from "../../compiler/import/limits.ts";
import { toolFor } from "../../compiler/lower/tools.ts";
import { readBracedCommand, readSettings } from "../shared/braced-importer.ts";
import { withPlaceholders } from "../shared/placeholders.ts";
import { NATIVE_TOOLS, PACKET } from "./emit.ts";

const OTHER_NAMES = new Map([
  ["read_many_files", "read"],
  ["list_directory", "read"],
  ["todo_write", null],
]);

function toolOf(name: string): string | null | undefined {
  if (OTHER_NAMES.has(name)) return OTHER_NAMES.get(name);
  return Object.entries(NATIVE_TOOLS).find(([, natives]) => natives.includes(name))?.[0] ?? toolFor(name);
}

export const importer: Importer = {
  folder: ".qwen",
  instructions: ["QWEN.md"],
  settings: [
    {
      path: ".qwen/settings.json",
      read(settings) {
        const read = readSettings(settings);
        return { ...read, rules: [...(read.rules ?? []), ...permissionRules(settings)] };
      },
    },
  ],
  command: readBracedCommand,
  recognises: () => false,
  listsTools: true,
  keys: ["tools", "disallowedTools"],
  convert(fields, drop) {
    // Denying any part of a right takes all of it, and denying any MCP tool takes every server.
    const lost = namesIn(fields.disallowedTools).flatMap((name) => toolOf(name.replace(/\(.*/s, "")) ?? []);
    const denied = lost.filter((tool) => !/^mcp:rolepack\b(?!-)/.test(tool));
    const listed = "tools" in fields ? limitsFromList(namesIn(fields.tools), toolOf, drop) : {};
    const isLost = (tool: string): boolean => denied.some((each) => each.split(":")[0] === tool.split(":")[0]);
    const kept = (listed.tools ?? Object.keys(NATIVE_TOOLS)).filter((tool) => !isLost(tool));
    return narrowest([denied.length > 0 ? { tools: kept } : listed, fields.approvalMode === "plan" ? READ_ONLY : {}]);
  },
  unescape: (body) => withPlaceholders(body.endsWith(PACKET) ? body.slice(0, -PACKET.length) : body),
};
