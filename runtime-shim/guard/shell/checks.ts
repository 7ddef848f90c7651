/** Whether a command is one of the project's checks, perhaps narrowed to some tests. */
import type { Command } from "./command.ts";
import { isOption } from "./flags.ts";

/** With one of these, a checker rewrites what it checks. */
const REWRITES = /^(?:--(?:fix|write|update|snapshot-update|bless|apply)|-[uw]$)/;

export function extendsCheck({ words }: Command, check: Command): boolean {
  const own = check.words.map(({ text }) => text);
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
