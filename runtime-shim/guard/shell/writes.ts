/** Which files a command changes. Paths are relative to the folder that the command works in. */
import { type Command, hasOption, isDryRun } from "./command.ts";
import { isRecursive, operandsWithRole, wordsWithRole } from "./operands.ts";
import type { FileEffect, Word } from "./types.ts";

export function effectsOn(
  paths: Word[],
  { tree, entry, removes, discards }: Omit<FileEffect, "path"> = {},
): FileEffect[] {
  return paths.map((path) => ({ path, tree, entry, removes, discards }));
}

/** `special` is what it changes beyond what the table's roles say. */
export function writesOf(command: Command, special: FileEffect[]): FileEffect[] {
  const { name, entry } = command;
  if (isDryRun(command)) return [];
  const rewritten = hasOption(command, entry.inPlace) ? operandsWithRole(command, "read") : [];
  return [
    ...effectsOn(wordsWithRole(command, "write")),
    // The first operand of yq is its expression, unless it is the only one.
    ...effectsOn(["yq", "xq", "tomlq", "jaq"].includes(name) ? rewritten.slice(-1) : rewritten),
    ...effectsOn(operandsWithRole(command, "remove"), {
      tree: name !== "rmdir" && name !== "unlink",
      entry: true,
      removes: isRecursive(command),
      ...(name !== "rmdir" && { discards: "entry" }),
    }),
    ...special,
  ];
}
