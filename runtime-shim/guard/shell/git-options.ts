import { type Command, hasOption } from "./command.ts";
import type { Word } from "./types.ts";

/** The variables by which hook managers are told to skip their hooks. */
const HOOK_SWITCHES = ["HUSKY", "HUSKY_SKIP_HOOKS", "LEFTHOOK", "SKIP", "SKIP_SIMPLE_GIT_HOOKS"];

/** Adds the flags that a command has in effect: `git push +main` forces, and `git restore x` writes the work tree. */
export function addImpliedGitOptions(command: Command, variable: (name: string) => Word[] | undefined): void {
  const [verb] = command.verbs;
  const hasOperand = (pattern: RegExp): boolean => command.operands.some(({ text }) => pattern.test(text));
  if (verb === "push" && hasOperand(/^\+./)) command.options.push({ name: "-f" });
  if (verb === "push" && hasOperand(/^\+?:./)) command.options.push({ name: "-d" });
  if (verb === "restore" && !hasOption(command, "-S")) command.options.push({ name: "-W" });
  const switchesHooksOff =
    HOOK_SWITCHES.some((name) => variable(name)) ||
    command.leadingOptions.some(({ value }) => /^core\.hookspath=/i.test(value?.text ?? ""));
  if (switchesHooksOff) command.options.push({ name: verb === "commit" ? "-n" : "--no-verify" });
}
