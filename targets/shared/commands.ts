/** A pack's chat commands, for the hosts that fill in fewer of a command's placeholders, or none. */
import { frontMatter, GENERATED } from "../../compiler/emit/formats.ts";
import type { Command, Ir } from "../../compiler/ir.ts";
import { flatName } from "../../compiler/lower/commands.ts";
import { ALL_ARGUMENTS, SHELL_OUTPUT, wordsTaken } from "../../compiler/placeholders.ts";
import type { FileOutput } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";
import { oneLine } from "./prose.ts";

export const SHELL_NOTE = "Where a command in backticks follows a `!`, run it and read its output in that place.";
const ARGUMENTS_NOTE = "`$ARGUMENTS` stands for what the user typed after the name of this command.";
export const WORDS_NOTE = "`$1`, `$2` and so on stand for the first, second and later words of the user's arguments.";

export function takesWords({ body, hint }: Command): boolean {
  return wordsTaken(body, hint !== undefined).length > 0;
}

/** A host's own fields come first, so that none replaces what the command itself says. */
export function commandFields(command: Command, target: string, fields: object): JsonObject {
  return { ...command.targets[target], description: oneLine(command.description), ...fields };
}

/** The model is told what the placeholders mean, and does what the host would have done. */
export function explainedBody(command: Command): string {
  const { body } = command;
  const notes = [
    body.search(ALL_ARGUMENTS) >= 0 && ARGUMENTS_NOTE,
    takesWords(command) && WORDS_NOTE,
    body.search(SHELL_OUTPUT) >= 0 && SHELL_NOTE,
  ].filter(Boolean);
  return notes.length > 0 ? `${notes.join("\n")}\n\n${body}` : body;
}

/** For a host that offers its skills as chat commands. */
export function commandSkills({ commands, prefix }: Ir, folder: string, fields: object = {}): FileOutput[] {
  return commands.map((command) => {
    const name = prefix + flatName(command.name);
    const head = frontMatter({ name, description: oneLine(command.description), ...fields }, GENERATED);
    return { path: `${folder}/${name}/SKILL.md`, content: head + explainedBody(command) };
  });
}
