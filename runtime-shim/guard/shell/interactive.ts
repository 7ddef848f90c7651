/** Programs that would run whatever is typed into them later. */
import { type Command, hasOption } from "./command.ts";
import { programName } from "./programs/table.ts";
import type { Word } from "./types.ts";

const INTERPRETERS = "node nodejs bun deno perl ruby php lua rscript osascript tsx ts-node pwsh powershell".split(" ");
const SHELLS = "sh bash dash zsh ksh csh tcsh ash rbash mksh fish nu source . irb lua tclsh".split(" ");
/** These take commands from the terminal itself, whatever their input is. */
const FULL_SCREEN = "vi vim nvi nvim view ex emacs nano screen gdb lldb".split(" ");
/** These start a shell or a command. */
const STARTERS = ["tmux", "su", "script", "sudo", "doas", "xargs"];
const STANDARD_INPUT = /^(?:-|\/dev\/(?:stdin|tty|fd\/0)|\/proc\/self\/fd\/0)$/;
const HAS_A_JOB = /^(?:--version|--help|--test|--(?:run|eval|print)=.*|-[vVh]|-m\w+)$/s;

function isPython(name: string): boolean {
  return name.startsWith("python") && /^python[\d.]*$/.test(name);
}

export function isInterpreter(name: string): boolean {
  return INTERPRETERS.includes(name) || isPython(name);
}

export function isStandardInput({ text }: Word): boolean {
  return STANDARD_INPUT.test(text);
}

/** `isFed`: its input comes from a file, a document or an earlier command. */
export function takesTypedCommands(command: Command, isFed: boolean): boolean {
  const program = programName(command.words[0]?.text ?? "");
  const args = command.words.slice(1);
  const [first] = command.positionals;
  const prompts = SHELLS.includes(program) || isInterpreter(program) || isPython(program.replace("ipy", "py"));
  if (!prompts && !FULL_SCREEN.includes(program) && !STARTERS.includes(program)) return false;
  if (HAS_A_JOB.test(args[0]?.text ?? "") && !(program.endsWith("sh") && args[0]?.text.length === 2)) return false;
  if (FULL_SCREEN.includes(program)) return !hasOption(command, "--batch -d");
  if (program === "tmux")
    return /^(?:a|new)/.test(first?.text ?? "new") && !args.some(({ text }) => /^-\w*d/.test(text));
  if (isFed) return false;
  if (program === "su" || program === "script") return !hasOption(command, "-c --command");
  if (program === "sudo" || program === "doas") return !first && hasOption(command, "-i -s --login --shell");
  if (program === "xargs") return true;
  const staysOpen = !["perl", "ruby", "php"].includes(program) && hasOption(command, "-i --interactive");
  const hasJob = first
    ? !isStandardInput(first)
    : command.options.some(({ name, value }) => value && /^(?:-[cepr]|--run)$/.test(name));
  return !hasJob || staysOpen || (program.endsWith("sh") && hasOption(command, "-s"));
}

/** Whether a command at the head of a pipeline would pass the keyboard on. */
export function relaysInput({ name: program, operands }: Command): boolean {
  const files = ["sed", "awk", "grep"].includes(program) ? operands.slice(1) : operands;
  if (["tee", "tr", "read"].includes(program)) return true;
  if (program === "dd") return !operands.some(({ text }) => text.startsWith("if="));
  return (
    ["cat", "head", "tail", "sort", "rev", "base64", "sed", "awk", "grep"].includes(program) &&
    (files.length === 0 || files.some(isStandardInput))
  );
}
