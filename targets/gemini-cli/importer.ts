import { type Importer, limitsFromList, namesIn } from "../../compiler/import/limits.ts";
import { ESCAPE_NOTE } from "../shared/placeholders.ts";
import { NATIVE_TOOLS } from "./emit.ts";

const OTHER_NAMES: Record<string, string | null> = {
  read_many_files: "read",
  search_file_content: "read",
  activate_skill: null,
  write_todos: null,
  ask_user: null,
};
const SHELL_PREFIX = /^run_shell_command\(([\w./ -]+)\)$/;

function toolOf(name: string): string | null | undefined {
  const [, server, tool] = /^mcp_([a-z0-9.-]+)_([\w.-]+|\*)$/i.exec(name) ?? [];
  if (server) return tool === "*" ? `mcp:${server}` : `mcp:${server}/${tool}`;
  return Object.hasOwn(OTHER_NAMES, name)
    ? OTHER_NAMES[name]
    : Object.keys(NATIVE_TOOLS).find((each) => NATIVE_TOOLS[each]?.includes(name));
}

export const importer: Importer = {
  folder: ".gemini",
  recognises: (fields) =>
    namesIn(fields.tools).some((name) => /^(?!mcp_)[a-z]+_/.test(name) && toolOf(name.replace(/\(.*/s, ""))),
  listsTools: true,
  keys: ["tools"],
  convert(fields, drop) {
    // What an agent does at another address is beyond any hook.
    if (fields.kind === "remote") return { tools: [] };
    return "tools" in fields ? limitsFromList(namesIn(fields.tools), toolOf, drop, SHELL_PREFIX) : {};
  },
  unescape: (body) =>
    body.startsWith(ESCAPE_NOTE) ? body.slice(ESCAPE_NOTE.length).replace(/\$\\(?=\{\w+\})/g, "$") : body,
};
