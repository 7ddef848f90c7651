import { type Importer, limitsFromList, namesIn } from "../../compiler/import/limits.ts";

/** The names that Copilot CLI and VS Code have for each right, in lower case. */
const SPELLINGS: [string | null, RegExp][] = [
  [
    "read",
    /^(?:(?:read|search)(?:\/.*)?|view|grep|glob|notebookread|codebase|usages|problems|changes|searchresults|findtestfiles)$/,
  ],
  ["write", /^(?:edit|write|multiedit|(?:edit\/)?(?:editfiles|createfile))$/],
  ["shell", /^(?:execute|shell|bash|powershell|runcommands|(?:execute\/|runcommands\/)?runinterminal)$/],
  ["web", /^(?:web|websearch|webfetch|(?:web\/)?fetch)$/],
  [null, /^(?:agent|custom-agent|task|todos?|todowrite|think)$/],
];
const OWN_SETS = /^(?:edit|execute|web|vscode|agent|runcommands|runtasks)\//i;

function toolOf(name: string): string | null | undefined {
  const known = SPELLINGS.find(([, pattern]) => pattern.test(name.toLowerCase()));
  const [, server, tool] = /^([\w.-]+)\/([\w.-]+|\*)$/.exec(name) ?? [];
  if (known || !server || OWN_SETS.test(name)) return known?.[0];
  return tool === "*" ? `mcp:${server}` : `mcp:${server}/${tool}`;
}

export const importer: Importer = {
  folder: ".github",
  recognises: (fields, path) =>
    /\.(?:agent|chatmode)\.md$/i.test(path) ||
    namesIn(fields.tools).some((name) =>
      /^(?:execute|codebase|editFiles|runCommands|(?:read|search|edit|execute)\/.*)$/.test(name),
    ),
  listsTools: true,
  keys: ["tools"],
  convert: (fields, drop) => ("tools" in fields ? limitsFromList(namesIn(fields.tools), toolOf, drop) : {}),
};
