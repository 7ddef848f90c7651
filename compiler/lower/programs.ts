/** What packs add to the table of programs. */
import type { Program, Programs } from "../../core/program.ts";
import type { Report } from "../diagnostics/report.ts";
import type { Located, SourceRef } from "../load/source.ts";
import type { RawProgram } from "../schema/gate.ts";
import type { RawGovernance } from "../schema/governance.ts";
import { itemsOf } from "./values.ts";

const FLAG = /^-[\w.-]+(?:\|-[\w.-]+)*$/;
/** What each item of a list must look like, and how to say so. */
const LISTS = {
  flags: [/^-[\w.-]+(?:\|-[\w.-]+)*(?:=(?:read|write|url|cwd|script)?)?$/, "Write it as in `-e|--env=`."],
  unless: [FLAG, "Give a flag, as in `--fix`."],
  dryRun: [FLAG, "Give a flag, as in `--dry-run`."],
  needs: [/^[^|=]+$/, "Give a flag or an operand."],
  operands: [/^(?:text|read|write|remove|url)$/, "Use text, read, write, remove or url."],
} as const;

function lowerProgram(raw: RawProgram, ref: SourceRef, report: Report): Program {
  const lists = Object.entries(LISTS).map(([key, [form, hint]]) => {
    const items = itemsOf(raw[key as keyof typeof LISTS]).flatMap((item) => item.split(/\s+/));
    for (const item of items.filter((each) => !form.test(each)))
      report.add("value-invalid", ref.at(key).find(item), { key, problem: `cannot hold \`${item}\``, hint });
    return [key, items.join(" ") || undefined];
  });
  return {
    ...Object.fromEntries(lists),
    singleDash: raw.singleDash,
    access: raw.access,
    runs: raw.runsAfter === undefined ? undefined : { skip: raw.runsAfter },
    subcommands: raw.subcommands && lowerTable(raw.subcommands, ref.at("subcommands"), report),
  };
}

function lowerTable(raw: Record<string, RawProgram>, ref: SourceRef, report: Report): Programs {
  return Object.fromEntries(
    Object.entries(raw).map(([name, program]) => {
      if (!/^[\w.:@+-]+(?:\|[\w.:@+-]+)*$/.test(name))
        report.add("name-invalid", ref.key(name), {
          name,
          kind: "program or subcommand",
          allowed: "one word, or several spellings with `|` between them",
        });
      return [name, lowerProgram(program, ref.at(name), report)];
    }),
  );
}

/** A program is described once, so that no pack can change what the gates of another mean. */
export function lowerPrograms(sources: Located<RawGovernance>[], report: Report): Programs {
  const owners = new Map<string, string>();
  return Object.fromEntries(
    sources.flatMap(({ value, ref }) =>
      Object.entries(lowerTable(value.programs ?? {}, ref.at("programs"), report)).map(([key, program]) => {
        for (const name of key.toLowerCase().split("|")) {
          const other = owners.get(name);
          if (other !== undefined) report.add("name-duplicate", ref.key("programs", key), { name, other });
          owners.set(name, ref.file);
        }
        return [key.toLowerCase(), program];
      }),
    ),
  );
}
