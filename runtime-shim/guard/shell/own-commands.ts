/** Recognises rolepack's own command line, however it is launched. */
import type { Command } from "./command.ts";
import type { Word } from "./types.ts";

const READING = [
  "explain",
  "try",
  "report",
  "graph",
  "lint",
  "doctor",
  "receipt",
  "help",
  "task status",
  "task diff",
  "task list",
  "decision list",
  "risk list",
  "memory read",
  "screen text",
  "change list",
  "change show",
];
const WRITING_FLAGS = /^--(?:fix|export)/;
const ENTRY = /(?:^|[/\\])(?:shim\.cjs|\.rolepack[/\\].*|rolepack(?:\.cjs|[/\\]dist[/\\]cli\.cjs)?)$/i;

function argumentsOf({ name, words }: Command): Word[] | undefined {
  if (["rolepack", "rolepack.cjs", "shim.cjs"].includes(name)) return words.slice(1);
  if (!["node", "bun", "deno"].includes(name)) return undefined;
  const entry = words.findIndex(({ text }, index) => index > 0 && ENTRY.test(text));
  return entry < 0 ? undefined : words.slice(entry + 1);
}

/** What a command asks of rolepack, or undefined if it is another program. */
export function ownCommand(command: Command): "read" | "build" | "forbidden" | undefined {
  const args = argumentsOf(command);
  if (!args) return undefined;
  const texts = args.map(({ text }) => text);
  const words = texts.filter((text) => text !== "--json");
  // With no file named, an export goes to rolepack's own folder, and holds only what the journal shows.
  if (/^receipt T\d+ --export$/i.test(words.join(" "))) return "read";
  if (args.some(({ known, text }) => !known || WRITING_FLAGS.test(text))) return "forbidden";
  const line = `${words.join(" ")} `;
  const asksForHelp = /^(?:[a-z]+ ){0,2}(?:--help|-h|--version|-V) $/.test(line);
  if (words.length === 0 || asksForHelp || READING.some((each) => line.startsWith(`${each} `))) return "read";
  if (words[0] === "build") return words[1] === "--check" ? "read" : "build";
  return words[0] === "verify" && words[1] === "--status" ? "read" : "forbidden";
}

/** Only these spellings are surely rolepack, and so count as reading. */
export function isSurelyRolepack({ words }: Command): boolean {
  const [first, second] = words.map(({ text }) => text);
  return first === "rolepack" || (first === "node" && /^(?:[^-].*\/)?\.rolepack\/shim\.cjs$/.test(second ?? ""));
}
