/** Whether a command would print a credential that is in a variable. The host gives its shell what it gives the hook. */
import type { WordPart } from "unbash";
import { credentialIn } from "../../../../core/credentials.ts";
import { HIDDEN_VARIABLE } from "../../../../core/names.ts";
import { matchesWildcard } from "../../../../core/wildcards.ts";
import { searchShows } from "../../folders.lazy.ts";
import type { Invocation } from "../analysis.ts";
import { type Command, hasOption, valuesOf } from "../command.ts";
import { searchOf } from "../reads.ts";

/** `${NAME:+set}` and `${#NAME}` tell only whether it is set, but `${NAME:-unset}` prints it if it is. */
function variablesIn(parts: readonly WordPart[] = []): string[] {
  return parts.flatMap((part) => {
    if (part.type === "DoubleQuoted") return variablesIn(part.parts);
    if (part.type === "SimpleExpansion") return part.text.slice(1);
    if (part.type !== "ParameterExpansion" || part.prefix) return [];
    const { operation, parameter } = part;
    return !operation || (operation.type === "Default" && !operation.operator.endsWith("+")) ? parameter : [];
  });
}

/** The names of the variables that it prints, with `*` for all. */
function printedVariables({ command, syntax, reader }: Invocation): string[] {
  const { name, words, operands } = command;
  const named = operands.map(({ text }) => text);
  if (hasOption(command, "--help --version")) return [];
  switch (name) {
    case "env":
      return named.every((text) => text.includes("=")) && !hasOption(command, "-i -S") ? ["*"] : [];
    case "printenv":
      return named.length > 0 ? named : ["*"];
    case "set":
      return words.length === 1 ? ["*"] : [];
    case "export":
    case "declare":
    case "typeset":
      if (hasOption(command, "-f -F")) return [];
      return named.length === 0 ? ["*"] : hasOption(command, "-p") ? named : [];
    case "echo":
    case "printf":
      // Down a pipe is how a credential is handed to a login.
      return reader ? [] : (syntax?.args ?? []).flatMap((arg) => (arg.type === "Word" ? variablesIn(arg.parts) : []));
    default:
      return [];
  }
}

/** The usual ways to count variables, or to list their names. */
function dropsValues(command: Command): boolean {
  const line = command.words.map(({ text }) => text).join(" ");
  if (command.name === "cut") return /^cut (?:-d ?= -f ?1|-f ?1 -d ?=)$/.test(line);
  if (command.name === "awk") return /^awk -F ?= (?:\/[^/]*\/ ?)?\{ ?print \$1 ?\}$/.test(line);
  if (command.name === "sed") return /^sed (?:-[Eer] )?s(.)=\.\*\$?\1[^&\\;]*\1g?$/.test(line);
  return command.name === "wc";
}

/** Any program but these filters is taken to pass a line on. */
function reachesOutput(line: string, { reader, isShown }: Invocation): boolean {
  if (!reader) return isShown === true;
  const { command } = reader;
  const isSearch = ["grep", "rg"].includes(command.name) && valuesOf(command, "-A -B -C").length === 0;
  if (isSearch && (hasOption(command, "-c -q") || !searchShows(line, searchOf(command)))) return false;
  return !dropsValues(command) && reachesOutput(line, reader);
}

export function printsCredential(invocation: Invocation): boolean {
  const printed = printedVariables(invocation);
  // An unattended run keeps these from the host's shell.
  const hidden = process.env[HIDDEN_VARIABLE]?.split(" ") ?? [];
  return (
    printed.length > 0 &&
    Object.entries(process.env).some(
      ([name, value]) =>
        !hidden.includes(name) &&
        printed.some((pattern) => matchesWildcard(pattern, name)) &&
        credentialIn(name, value) !== undefined &&
        reachesOutput(`${name}=${value}`, invocation),
    )
  );
}
