/** Matching a command against a pack's prefixes. An allowlist matches exactly; a gate matches whatever might be meant. */
import { isFlag, isOption } from "./options.ts";
import { type Invocation, UNKNOWN, type Word } from "./reading.ts";

export function programName(text: string): string {
  const name = text.slice(Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\")) + 1);
  return name.toLowerCase().replace(/(?<=.)@[\w.^~-]+$|\.(?:exe|cmd)$/, "");
}

export function wordsOfPrefix(prefix: string): string[] {
  return prefix.trim().split(/\s+/);
}

export function startsWithPrefix({ words }: Invocation, prefix: string): boolean {
  const bare = (text: string): string => (text.slice(2).includes("/") ? text.replace(/^\.\//, "") : text);
  return wordsOfPrefix(prefix).every(
    (expected, index) => words[index]?.known && bare(words[index].text) === bare(expected),
  );
}

/** Global options that are known to take no value, so that the word after them must be the subcommand. */
const BARE_OPTIONS = [
  "--no-pager",
  "-P",
  "--paginate",
  "--bare",
  "--no-optional-locks",
  "--silent",
  "--verbose",
  "--quiet",
];

function couldBe(program: string, word: Word, expected: string): boolean {
  if (!word.known) return !word.text.includes(UNKNOWN) || expected.startsWith(word.text.split(UNKNOWN)[0] as string);
  if (word.text.replace(/^\.\//, "") === expected.replace(/^\.\//, "")) return true;
  if (program !== "npm") return false;
  // npm takes any unambiguous start of a subcommand, and has a second name for `run`.
  return (
    (word.text.length >= 2 && expected.startsWith(word.text)) || (expected === "run" && word.text === "run-script")
  );
}

/** Options, and whatever may be their values, can stand before and between the words that are looked for. */
function followsOptions(program: string, args: Word[], expected: string[]): boolean {
  let reached = new Set([0]);
  for (const [index, word] of args.entries()) {
    if (reached.has(expected.length)) break;
    const previous = args[index - 1];
    const mayBeValue =
      previous && isOption(previous) && !previous.text.includes("=") && !BARE_OPTIONS.includes(previous.text);
    const next = new Set(isOption(word) || mayBeValue || word.text.startsWith("+") ? reached : []);
    if (!isOption(word))
      for (const count of reached) if (couldBe(program, word, expected[count] as string)) next.add(count + 1);
    reached = next;
  }
  return reached.has(expected.length);
}

function hasFlag(args: Word[], flag: string): boolean {
  const parts = flag.startsWith("--") ? [flag] : [...flag.slice(1)].map((letter) => `-${letter}`);
  const short = flag === "--force" ? "-f" : flag;
  const holds = (text: string, part: string): boolean =>
    isFlag(text, part) || isFlag(text.toLowerCase(), short === flag ? part : short);
  return (
    args.some(({ text }) => text === flag || text.startsWith(flag)) ||
    parts.every((part) => args.some(({ text }) => holds(text, part)))
  );
}

/** `git -c alias.p=push p` runs what the alias says. */
function withAliases({ program, words }: Invocation): Word[][] {
  const aliases = words.flatMap(({ text }) =>
    program === "git" ? (/^alias\.[\w-]+=!?(?:git )?(.*)/s.exec(text)?.[1] ?? []) : [],
  );
  return [words.slice(1), ...aliases.map((alias) => wordsOfPrefix(alias).map((text) => ({ text, known: true })))];
}

export function mayMatchPrefix(invocation: Invocation, prefix: string): boolean {
  const [name = "", ...rest] = wordsOfPrefix(prefix);
  const program = programName(name);
  const operands = rest.filter((word) => !word.startsWith("-"));
  const isHidden = invocation.program.includes(UNKNOWN) && operands.length > 0;
  if (invocation.program !== program && !isHidden) return false;
  return withAliases(invocation).some((all) => {
    const args = isHidden ? all.filter(({ known }) => known) : all;
    return (
      followsOptions(program, args, operands) && rest.every((word) => !word.startsWith("-") || hasFlag(args, word))
    );
  });
}
