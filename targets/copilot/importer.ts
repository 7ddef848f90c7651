import { withoutShell } from "../../compiler/import/commands.ts";
import { mapIn } from "../../compiler/import/fields.ts";
import { editorServers, type HostSettings, toolFilters } from "../../compiler/import/host-settings.ts";
import { type CommandText, type Drop, type Importer, limitsFromList, namesIn } from "../../compiler/import/limits.ts";
import type { JsonObject } from "../../core/json.ts";

/** The names that Copilot CLI and VS Code have for each right, in lower case. */
const SPELLINGS: [string | null, RegExp][] = [
  [
    "read",
    /^(?:(?:read|search)(?:\/.*)?|view|grep|glob|notebookread|codebase|usages|problems|changes|searchresults|findtestfiles)$/,
  ],
  ["write", /^(?:edit|write|multiedit|(?:edit\/)?(?:editfiles|createfile))$/],
  ["shell", /^(?:execute|shell|bash|powershell|runcommands|(?:execute\/|runcommands\/)?runinterminal)$/],
  ["web", /^(?:web|websearch|webfetch|(?:web\/)?fetch)$/],
  [null, /^(?:agent|custom-agent|task|todos?|todowrite|think|skill)$/],
];
const OWN_SETS = /^(?:edit|execute|web|vscode|agent|runcommands|runtasks)\//i;

function toolOf(name: string): string | null | undefined {
  const known = SPELLINGS.find(([, pattern]) => pattern.test(name.toLowerCase()));
  const [, server, tool] = /^([\w.-]+)\/([\w.-]+|\*)$/.exec(name) ?? [];
  if (known || !server || OWN_SETS.test(name)) return known?.[0];
  return tool === "*" ? `mcp:${server}` : `mcp:${server}/${tool}`;
}

const INPUT = /\$\{input:([^:}]+)[^}]*\}/g;

/** Each input that the editor asks for becomes an argument. The command keeps its prompt file. */
function command({ fields, body }: CommandText, drop: Drop): CommandText {
  const inputs = [...new Set([...body.matchAll(INPUT)].map(([, name]) => name))];
  const spelt = (name: string): string => (inputs.length === 1 ? "$ARGUMENTS" : `$${inputs.indexOf(name) + 1}`);
  for (const [variable] of body.matchAll(/\$\{(?:selection|selectedText|file\w*)\}/g))
    drop("description", `The editor's value for \`${variable}\``);
  const hint = inputs.map((name) => `[${name}]`).join(" ");
  return withoutShell({
    fields: { ...(hint && { "argument-hint": hint }), ...fields, targets: { copilot: {} } },
    body: body.replace(INPUT, (_whole, name) => spelt(name)),
  });
}

function readServers({ mcpServers, servers = mcpServers ?? {} }: JsonObject): HostSettings {
  return { servers: editorServers(servers), rules: toolFilters(servers, "tools", "") };
}

export const importer: Importer = {
  folder: ".github",
  sharesFolder: true,
  marks: [".github/chatmodes", ".github/instructions", ".github/prompts", ".github/skills"],
  endings: /\.(?:agent|chatmode|prompt|instructions)\.md$/i,
  instructions: [".github/copilot-instructions.md"],
  settings: [
    { path: ".mcp.json", read: ({ mcpServers }) => ({ servers: mapIn(mcpServers) }) },
    { path: ".github/mcp.json", read: readServers, isEditors: true },
    { path: ".vscode/mcp.json", read: readServers, isEditors: true },
  ],
  command,
  keepsCommandFields: true,
  recognises: (fields, path) =>
    /\.(?:agent|chatmode)\.md$/i.test(path) ||
    namesIn(fields.tools).some((name) =>
      /^(?:execute|codebase|editFiles|runCommands|(?:read|search|edit|execute)\/.*)$/.test(name),
    ),
  listsTools: true,
  keys: ["tools"],
  convert: (fields, drop) => ("tools" in fields ? limitsFromList(namesIn(fields.tools), toolOf, drop) : {}),
};
