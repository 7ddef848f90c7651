import { frontMatter, GENERATED } from "../../compiler/emit/formats.ts";
import type { Ir } from "../../compiler/ir.ts";
import { flatName } from "../../compiler/lower/commands.ts";
import type { FileOutput } from "../../compiler/target.ts";
import { commandFields, commandSkills, explainedBody } from "../shared/commands.ts";

/** The command line reads only skills. A command with fields for this host gets a prompt file too, for the editor. */
export function packCommands(ir: Ir): FileOutput[] {
  const prompts = ir.commands
    .filter(({ targets }) => targets.copilot)
    .map((command) => ({
      path: `.github/prompts/${ir.prefix}${command.name.includes("/") ? flatName(command.name) : command.name}.prompt.md`,
      content:
        frontMatter(commandFields(command, "copilot", { "argument-hint": command.hint }), GENERATED) +
        explainedBody(command),
    }));
  return [...commandSkills(ir, ".github/skills", { "disable-model-invocation": true }), ...prompts];
}
