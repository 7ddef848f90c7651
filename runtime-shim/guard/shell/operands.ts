/** Which of a command's words play a role that the table names: files that it reads, writes or removes, or URLs. */

import { itemsOf } from "../../../core/items.ts";
import { type Command, hasOption, valuesWithRole } from "./command.ts";
import type { Word } from "./types.ts";

export function operandsWithRole(command: Command, role: string): Word[] {
  const { entry, operands } = command;
  const roles = itemsOf(entry.operands).slice(hasOption(command, entry.textFlags) ? 1 : 0);
  // On macOS, `sed -i ''` gives the suffix as a word of its own.
  const given = hasOption(command, entry.inPlace) ? operands.filter(({ text }) => text !== "") : operands;
  return given.filter((_operand, index) => (roles[index] ?? roles.at(-1)) === role);
}

/** The operands and the flags' values. A dash stands for a standard stream. */
export function wordsWithRole(command: Command, role: string): Word[] {
  return [...operandsWithRole(command, role), ...valuesWithRole(command, role)].filter(({ text }) => text !== "-");
}

export function isRecursive(command: Command): boolean {
  return command.entry.recursive === "always" || hasOption(command, command.entry.recursive);
}
