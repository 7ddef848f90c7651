/** Whether a command is one of the project's checks, perhaps narrowed to some tests. */
import type { Command } from "./command.ts";
import { isOption } from "./flags.ts";
import { literal, type Word } from "./types.ts";

/** With one of these, a checker rewrites what it checks. */
const REWRITES = /^(?:--(?:fix|write|update|snapshot-update|bless|apply)|-[uw]$)/;

/** Other ways to start the same check, each with the spelling that stands for them all. */
const SAME_STARTS: [RegExp, string][] = [
  [/^npm (?:(?:-s|--silent) )?run(?:-script)?(?: -s| --silent)?(?= )/, "npm run"],
  [/^(npm|pnpm) (?:(?:-s|--silent) )?(?:t|test)(?= |$)/, "$1 run test"],
  [/^(pnpm|yarn) (test|lint|typecheck|type-check)(?= |$)/, "$1 run $2"],
  [/^python3? -m (pytest|mypy|ruff|flake8)(?= |$)/, "$1"],
  [/^python3(?= )/, "python"],
];

function withUsualStart(words: Word[]): Word[] {
  const end = words.findIndex(({ known, text }) => !known || !/^\S+$/.test(text));
  const start = words.slice(0, end < 0 ? undefined : end);
  const line = start.map(({ text }) => text).join(" ");
  const same = SAME_STARTS.find(([pattern]) => pattern.test(line));
  if (!same) return words;
  return [
    ...line
      .replace(...same)
      .split(" ")
      .map((text) => literal(text)),
    ...words.slice(start.length),
  ];
}

export function extendsCheck(command: Command, check: Command): boolean {
  const words = withUsualStart(command.words);
  const own = withUsualStart(check.words).map(({ text }) => text);
  // `go test ./...` is as much a check with another package in place of all of them.
  const fixed = own.length > 2 && /^\.(?:\/\.\.\.)?$/.test(own.at(-1) as string) ? own.slice(0, -1) : own;
  const added = words.slice(fixed.length);
  return (
    fixed.every((text, index) => words[index]?.known && words[index].text === text) &&
    added.every((word) => word.known && !REWRITES.test(word.text) && (!check.entry.goals || isOption(word))) &&
    // With no subcommand of its own, the check would let any other follow.
    (added.length === 0 || !check.entry.subcommands || check.operands.length > 0) &&
    (added.length === 0 || !check.entry.runs || check.operands.length + check.options.length > 0)
  );
}
