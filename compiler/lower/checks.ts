/** The project's own commands, and the command that a `check` step makes of them. */
import { shellQuote } from "../../core/shell-quote.ts";
import { unicodePattern } from "../../core/unicode-pattern.ts";
import { nearest, type Report } from "../diagnostics/report.ts";
import type { Located, SourceRef } from "../load/source.ts";
import type { RawConfig } from "../schema/config.ts";

const CHECK_NAME = unicodePattern(String.raw`^[\p{L}_][\p{L}\p{N}\p{M}_:.-]*$`);

export type Checks = Record<string, string>;

/** In a `check` step, this stands for every declared check. */
const ALL = "all";
/** These are never taken for a misspelling of another name. */
const USUAL_NAMES = ["test", "lint", "typecheck", "build"];

export function lowerChecks({ value, ref }: Located<RawConfig>, report: Report): Checks {
  const entries = Object.entries(value.checks ?? {});
  for (const [name, command] of entries) {
    const where = ref.key("checks", name);
    if (name === ALL) report.add("name-reserved", where, { name, owner: "`check: all`" });
    if (!CHECK_NAME.test(name))
      report.add("name-invalid", where, {
        name,
        kind: "check",
        allowed: "letters, digits, - and _, starting with a letter",
      });
    if (command.includes("${{")) report.add("run-interpolated", ref.at("checks", name).find("${{"), {});
  }
  // A command that was copied from a page may hold no-break spaces, at which no shell splits words.
  return Object.fromEntries(entries.map(([name, command]) => [name, command.replaceAll("\u00a0", " ").trim()]));
}

/** Returns the declared checks that a step's `check` names. */
export function checksNamed(name: string, checks: Checks, ref: SourceRef, report: Report): string[] {
  const declared = Object.keys(checks);
  if (name === ALL) return declared;
  if (declared.includes(name)) return [name];
  // A shared pack may name a check that this project lacks, but a misspelt name must not switch a check off.
  const meant = USUAL_NAMES.includes(name) ? undefined : nearest(name, [...declared, ALL]);
  if (meant) report.add("check-unknown", ref, { name, hint: `Did you mean \`${meant}\`?` });
  else if (declared.length > 0) report.add("check-undeclared", ref, { name });
  return [];
}

/** Joins commands so that the first failure ends the line, and none changes the folder or the status of another. */
export function chainOf(commands: string[]): string {
  if (commands.length < 2) return commands[0] ?? "";
  const isolated = (command: string): string => {
    if (/[#\n]/.test(command)) return `sh -c ${shellQuote(command)}`;
    return /[;&|]/.test(command) ? `( ${command} )` : command;
  };
  return commands.map(isolated).join(" && ");
}
