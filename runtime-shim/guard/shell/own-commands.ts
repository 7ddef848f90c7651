/** Recognises rolepack's own command line, however it is launched. */
import type { Invocation, Word } from "./reading.ts";

const READING = [
  "explain",
  "graph",
  "lint",
  "doctor",
  "receipt",
  "help",
  "task status",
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

function argumentsOf({ program, words }: Invocation): Word[] | undefined {
  if (["rolepack", "rolepack.cjs", "shim.cjs"].includes(program)) return words.slice(1);
  if (!["node", "nodejs", "bun", "deno"].includes(program)) return undefined;
  const entry = words.findIndex(({ text }, index) => index > 0 && ENTRY.test(text));
  return entry < 0 ? undefined : words.slice(entry + 1);
}

/** What an invocation asks of rolepack, or nothing if it is another program. */
export function ownCommand(invocation: Invocation): "read" | "build" | "forbidden" | undefined {
  const args = argumentsOf(invocation);
  if (!args) return undefined;
  const texts = args.map(({ text }) => text);
  if (args.some(({ known, text }) => !known || WRITING_FLAGS.test(text))) return "forbidden";
  const words = texts.filter((text) => text !== "--json");
  const line = `${words.join(" ")} `;
  const asksForHelp = /^(?:[a-z]+ ){0,2}(?:--help|-h|--version|-V) $/.test(line);
  if (words.length === 0 || asksForHelp || READING.some((command) => line.startsWith(`${command} `))) return "read";
  if (words[0] === "build") return words[1] === "--check" ? "read" : "build";
  return words[0] === "verify" && words[1] === "--status" ? "read" : "forbidden";
}

/** Only these spellings are surely rolepack, and so count as inspection. */
export function isSurelyRolepack({ words }: Invocation): boolean {
  const [first, second] = words.map(({ text }) => text);
  return first === "rolepack" || (first === "node" && /^(?:[^-].*\/)?\.rolepack\/shim\.cjs$/.test(second ?? ""));
}
