/** What leaves this machine names a command's program and verb, and none of its values or its output. */
import { redact } from "../../core/redact.ts";
import { readShell } from "../guard/shell/shell.lazy.ts";

/** A command stands in backticks, in a gate's request or in a refusal, and may hold backticks itself. */
const COMMAND = /(asks to run |\[[a-z-]+\] [^`]*)`([\s\S]*)`/;
const TOOL_INPUT = /(asks to \w+ \S+?)(?:\?\S*)? (?:\S+=[\s\S]* )?(?=\(gate)/;
const OUTPUT = / Its output ended:[\s\S]*/;

function verbsOf(command: string, isPowerShell: boolean): string {
  return [...new Set(readShell(command, "/", {}, isPowerShell).calls.map(({ verb }) => verb))].join(", ") || "…";
}

function withoutValues(text: string): string {
  return redact(
    text
      .replace(OUTPUT, "")
      .replace(
        COMMAND,
        (_whole, before: string, command: string) =>
          `${before}\`${verbsOf(command, text.includes("` in PowerShell"))}\``,
      )
      .replace(TOOL_INPUT, "$1 "),
  );
}

export function shareable<T>(value: T): T {
  return JSON.parse(
    JSON.stringify(value, (_key, each: unknown) =>
      typeof each === "string" && each.includes(" ") ? withoutValues(each) : each,
    ),
  );
}
