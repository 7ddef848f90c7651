import { frontMatter, GENERATED } from "../../compiler/emit/formats.ts";
import type { Ir } from "../../compiler/ir.ts";
import type { FileOutput } from "../../compiler/target.ts";
import { commandFields } from "../shared/commands.ts";

/** A pack's placeholders are spelt as this host spells them. */
export function packCommands({ commands, prefix }: Ir): FileOutput[] {
  return commands.map((command) => ({
    path: `.opencode/commands/${prefix}${command.name}.md`,
    content: frontMatter(commandFields(command, "opencode", {}), GENERATED) + command.body,
  }));
}
