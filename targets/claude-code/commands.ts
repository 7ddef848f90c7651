import { frontMatter, GENERATED } from "../../compiler/emit/formats.ts";
import type { Ir } from "../../compiler/ir.ts";
import { renumbered, wordsTaken } from "../../compiler/placeholders.ts";
import type { FileOutput } from "../../compiler/target.ts";
import { commandFields } from "../shared/commands.ts";

export function packCommands({ commands, prefix }: Ir): FileOutput[] {
  return commands.map((command) => {
    const { name, hint, allowedTools, isHumanOnly, body } = command;
    const fields = commandFields(command, "claude-code", {
      "argument-hint": hint,
      "allowed-tools": allowedTools.join(", ") || undefined,
      "disable-model-invocation": isHumanOnly || undefined,
    });
    // This host counts the words from `$0`.
    const text = renumbered(body, wordsTaken(body, hint !== undefined), -1);
    return { path: `.claude/commands/${prefix}${name}.md`, content: frontMatter(fields, GENERATED) + text };
  });
}
