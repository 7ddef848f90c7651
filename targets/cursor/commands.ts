import type { Ir } from "../../compiler/ir.ts";
import type { FileOutput } from "../../compiler/target.ts";
import { explainedBody } from "../shared/commands.ts";
import { NOTICE } from "../shared/prose.ts";

/** Cursor reads no front matter here, and shows the first line, so the notice comes last. */
export function packCommands({ commands, prefix }: Ir): FileOutput[] {
  return commands.map((command) => ({
    path: `.cursor/commands/${prefix}${command.name}.md`,
    content: `${explainedBody(command).replace(/\n?$/, "\n")}${NOTICE}`,
  }));
}
