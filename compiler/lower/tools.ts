import { isExclusion } from "../../core/wildcards.ts";
import { type Report, suggest } from "../diagnostics/report.ts";
import type { SourceRef } from "../load/source.ts";
import type { Texts } from "../schema/values.ts";
import { splitItems, splitOutside } from "./values.ts";

const SPELLINGS = {
  read: ["read", "grep", "glob", "ls", "notebookread"],
  write: ["write", "edit", "multiedit", "notebookedit"],
  shell: ["shell", "bash", "powershell"],
  web: ["web", "webfetch", "websearch"],
};

/** Hosts' tools that give no right of their own: `delegates` says whom a role may start, and every role has the rest. */
const WITHOUT_RIGHTS = ["agent", "task", "skill", "todowrite", "todoread", "askuserquestion"];

const BY_SPELLING = new Map<string, string | null>([
  ...Object.entries(SPELLINGS).flatMap(([tool, names]) => names.map((name) => [name, tool] as const)),
  ...WITHOUT_RIGHTS.map((name) => [name, null] as const),
]);

/** Names may also stand with only spaces between them. */
export function toolNamesIn(given: Texts | undefined): string[] {
  return splitItems(given).flatMap((item) => (/\s/.test(item) ? splitOutside(item, /\s+/, ["()"]) : item));
}

/** Returns the tool that a name means, `null` if the name grants no right, and undefined if it is unknown. */
export function toolFor(name: string): string | null | undefined {
  const lowered = name.toLowerCase();
  if (BY_SPELLING.has(lowered)) return BY_SPELLING.get(lowered);
  const [, server, tool] =
    /^mcp:([\w.*-]+)(?:\/([\w.*-]+))?$/i.exec(name) ?? /^mcp__([\w.*-]+?)(?:__([\w.*-]+))?$/i.exec(name) ?? [];
  if (server) return tool && tool !== "*" ? `mcp:${server}/${tool}` : `mcp:${server}`;
  return undefined;
}

export function toolsOf(given: Texts | undefined, ref: SourceRef, report: Report, { forGate = false } = {}): string[] {
  const tools = toolNamesIn(given).flatMap((name) => {
    const sign = isExclusion(name) ? "!" : "";
    const tool = name === "*" ? name : toolFor(name.slice(sign.length));
    if (tool === undefined || (tool === null && (forGate || sign))) {
      const hint = name.includes("(")
        ? "Name the tool alone, and narrow it with `commands` or `writes`."
        : suggest(name, [...Object.keys(SPELLINGS), "mcp:SERVER", "mcp:SERVER/TOOL"]);
      report.add("tool-unknown", ref.find(name), { name, hint });
    }
    return tool ? sign + tool : [];
  });
  return [...new Set(tools)];
}

export function readOnlyToolsOf(given: Texts | undefined, ref: SourceRef, report: Report): string[] {
  const tools = toolsOf(given, ref, report, { forGate: true });
  for (const name of tools.filter((each) => !/^!?mcp:/.test(each)))
    report.add("tool-unknown", ref.find(name), { name, hint: "Name MCP tools here, as in `mcp:*/get_*`." });
  return tools;
}
