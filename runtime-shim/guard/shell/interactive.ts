/** Programs that would run whatever is typed into them later. */
import { type Command, hasOption } from "./command.ts";
import { programName } from "./programs/table.ts";
import type { Word } from "./types.ts";

export const INTERPRETER =
  /^(?:node|nodejs|bun|deno|python[\d.]*|perl|ruby|php|lua|rscript|osascript|tsx|ts-node|pwsh|powershell)$/;
const SHELL = /^(?:(?:ba|da|z|k|c|tc|a|rba|mk)?sh|fish|nu|source|\.|i?python[\d.]*|irb|lua|tclsh)$/;
/** These take commands from the terminal itself, whatever their input is. */
const FULL_SCREEN = /^(?:n?vim?|view|ex|emacs|nano|screen|gdb|lldb)$/;
const STANDARD_INPUT = /^(?:-|\/dev\/(?:stdin|tty|fd\/0)|\/proc\/self\/fd\/0)$/;
const HAS_A_JOB = /^(?:--version|--help|--test|--(?:run|eval|print)=.*|-[vVh]|-m\w+)$/s;

export function isStandardInput({ text }: Word): boolean {
  return STANDARD_INPUT.test(text);
}

/** `isFed`: its input comes from a file, a document or an earlier command. */
export function takesTypedCommands(command: Command, isFed: boolean): boolean {
  const program = programName(command.words[0]?.text ?? "");
  const args = command.words.slice(1);
  const [first] = command.positionals;
  if (HAS_A_JOB.test(args[0]?.text ?? "") && !(program.endsWith("sh") && args[0]?.text.length === 2)) return false;
  if (FULL_SCREEN.test(program)) return !hasOption(command, "--batch -d");
  if (program === "tmux")
    return /^(?:a|new)/.test(first?.text ?? "new") && !args.some(({ text }) => /^-\w*d/.test(text));
  if (isFed) return false;
  if (program === "su" || program === "script") return !hasOption(command, "-c --command");
  if (program === "sudo" || program === "doas") return !first && hasOption(command, "-i -s --login --shell");
  if (program === "xargs") return true;
  if (!SHELL.test(program) && !INTERPRETER.test(program)) return false;
  const staysOpen = !/^(?:perl|ruby|php)$/.test(program) && hasOption(command, "-i --interactive");
  const hasJob = first
    ? !isStandardInput(first)
    : command.options.some(({ name, value }) => value && /^(?:-[cepr]|--run)$/.test(name));
  return !hasJob || staysOpen || (program.endsWith("sh") && hasOption(command, "-s"));
}

/** Whether a command at the head of a pipeline would pass the keyboard on. */
export function relaysInput({ name: program, operands }: Command): boolean {
  const files = /^(?:sed|awk|grep)$/.test(program) ? operands.slice(1) : operands;
  if (/^(?:tee|tr|read)$/.test(program)) return true;
  if (program === "dd") return !operands.some(({ text }) => text.startsWith("if="));
  return (
    /^(?:cat|head|tail|sort|rev|base64|sed|awk|grep)$/.test(program) &&
    (files.length === 0 || files.some(isStandardInput))
  );
}
