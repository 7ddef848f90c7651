import { stringify } from "smol-toml";
import { frontMatter, GENERATED } from "../../compiler/emit/formats.ts";
import type { Command, Ir } from "../../compiler/ir.ts";
import { ALL_ARGUMENTS, SHELL_OUTPUT } from "../../compiler/placeholders.ts";
import type { FileOutput } from "../../compiler/target.ts";
import { SHELL_NOTE, takesWords, WORDS_NOTE } from "./commands.ts";
import { oneLine } from "./prose.ts";

/** `!{ }` runs a shell, `@{ }` reads a file and `{{args}}` is the arguments, so a text's own are broken up. */
function asPlainText(text: string): string {
  return text.replace(/([!@])(?=\{)|(\{)(?=\{args\}\})/g, "$1$2 ");
}

/** The prompt in the syntax of Gemini CLI and its forks, which have no single words. */
function bracedPrompt(command: Command): string {
  const hasWords = takesWords(command);
  let isShellLeft = false;
  const prompt = asPlainText(command.body)
    .replace(SHELL_OUTPUT, (whole, line: string) => {
      // The host quotes the arguments itself, so it cannot put them inside a longer quoted text.
      const bare = line.replace(/(?<=^|\s)(["']?)\$ARGUMENTS\1(?=\s|$)/g, "\0");
      const fits = !/[{}]|\$ARGUMENTS/.test(bare.replace(/\{[^{}]*\}/g, "")) && !(hasWords && /\$\d/.test(line));
      isShellLeft ||= !fits;
      return fits ? `!{${bare.replaceAll("\0", "{{args}}")}}` : whole;
    })
    .replace(/(?<=^|\s)@([\w./-]+\.[a-z]\w*)(?=[\s.,;:)]|$)/gi, "@{$1}")
    .replace(ALL_ARGUMENTS, "{{args}}");
  const notes = [hasWords && `${WORDS_NOTE} They are: {{args}}`, isShellLeft && SHELL_NOTE].filter(Boolean);
  return notes.length > 0 ? `${notes.join("\n")}\n\n${prompt}` : prompt;
}

export function tomlCommands({ commands, prefix }: Ir, folder: string): FileOutput[] {
  return commands.map((command) => ({
    path: `${folder}/${prefix}${command.name}.toml`,
    content: `# ${GENERATED}\n${stringify({ description: oneLine(command.description), prompt: bracedPrompt(command) })}`,
  }));
}

export function markdownCommands({ commands, prefix }: Ir, folder: string): FileOutput[] {
  return commands.map((command) => ({
    path: `${folder}/${prefix}${command.name}.md`,
    content: frontMatter({ description: oneLine(command.description) }, GENERATED) + bracedPrompt(command),
  }));
}
