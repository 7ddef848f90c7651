/** The one table of programs. The read-only check, the write check and the gates all look here. */
import { itemsOf } from "../../../../core/items.ts";
import type { Program, Programs } from "../../../../core/program.ts";
import { builtinPrograms } from "./builtins.ts";
import { filePrograms } from "./files.ts";
import { gitPrograms } from "./git.ts";
import {
  archivePrograms,
  hostingPrograms,
  languagePrograms,
  launchers,
  servicePrograms,
  systemPrograms,
} from "./programs.lazy.ts";

export interface Entry {
  /** The first of its spellings. */
  name: string;
  spellings: string[];
  program: Program;
}

/** Each group is made when a name is first looked for in it, and the commonest come first. */
export const GROUPS = [
  gitPrograms,
  filePrograms,
  builtinPrograms,
  launchers,
  languagePrograms,
  hostingPrograms,
  archivePrograms,
  systemPrograms,
  servicePrograms,
];

const made: Programs[] = [];

/** A later key wins, so that a table can be spread and then amended. */
function findEntry(programs: Programs, spelling: string): Entry | undefined {
  for (const key of Object.keys(programs).reverse()) {
    if (!key.includes(spelling)) continue;
    const spellings = itemsOf(key)
      .find((item) => `|${item}|`.includes(`|${spelling}|`))
      ?.split("|");
    if (spellings?.includes(spelling))
      return { name: spellings[0] as string, spellings, program: programs[key] as Program };
  }
  return undefined;
}

export function findSubcommand({ subcommands = {}, abbreviates }: Program, spelling: string): Entry | undefined {
  const exact = findEntry(subcommands, spelling);
  if (exact || !abbreviates || spelling.length < 2) return exact;
  const names = Object.keys(subcommands).flatMap((key) => key.split(/[\s|]+/));
  const entries = names.flatMap((name) => (name.startsWith(spelling) && findEntry(subcommands, name)) || []);
  return new Set(entries.map(({ name }) => name)).size === 1 ? entries[0] : undefined;
}

/** The bare name of a program, however its path, version or extension is written. */
export function programName(text: string): string {
  const name = text.slice(Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\")) + 1).toLowerCase();
  if (!name.includes(".") && !name.includes("@")) return name;
  return name.replace(/(?<=.)@[\w.^~-]+$|\.(?:exe|cmd|bat)$|(?<=^(?:python|pip)\d)\.\d+$/, "");
}

/** To a built-in program a pack can only add subcommands, so that it cannot talk its way past a gate. */
export function findProgram(name: string, packPrograms: Programs): Entry | undefined {
  let builtIn: Entry | undefined;
  for (let index = 0; index < GROUPS.length && !builtIn; index++) {
    made[index] ??= (GROUPS[index] as () => Programs)();
    builtIn = findEntry(made[index] as Programs, name);
  }
  const added = findEntry(packPrograms, name);
  if (!added || !builtIn?.program.subcommands) return builtIn ?? added;
  const subcommands = { ...added.program.subcommands, ...builtIn.program.subcommands };
  return { ...builtIn, program: { ...builtIn.program, subcommands } };
}
