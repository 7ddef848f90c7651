/** The part of the denying gates that a host's own rules can say. Those hold even if the hook does not run. */
import { wordsOfPattern } from "../../core/command-pattern.ts";
import type { GateRule } from "../../core/gates.ts";
import { expandChoices, isExclusion } from "../../core/wildcards.ts";
import { mayOverlap } from "../globs.ts";
import type { Ir } from "../ir.ts";

export interface Denials {
  /** The first words of each command. */
  commands: string[][];
  /** Globs with no choice in them, from the project's root, `~/` or `/`. */
  reads: string[];
  writes: string[];
  domains: string[];
  /** `SERVER` or `SERVER/TOOL`. */
  tools: string[];
}

/** A host's rule has no exceptions, so an entry is left out if one of them could apply to it. */
function unexcepted(list: string[] = [], overlap: (entry: string, exception: string) => boolean): string[] {
  const exceptions = list.filter(isExclusion).flatMap((each) => expandChoices(each.slice(1)));
  return list
    .filter((each) => !isExclusion(each))
    .flatMap(expandChoices)
    .filter((entry) => !exceptions.some((exception) => overlap(entry, exception)));
}

function commandsOf({ commands = [], except = [] }: GateRule): string[][] {
  const excepted = except.flatMap(expandChoices).map(wordsOfPattern);
  const mayMeet = (words: string[], other: string[]): boolean =>
    words
      .slice(0, 2)
      .every(
        (word, index) =>
          [undefined, word].includes(other[index]) || /^-|\*/.test(word) || /^-|\*/.test(other[index] ?? ""),
      );
  return commands
    .flatMap(expandChoices)
    .map(wordsOfPattern)
    .filter(
      (words) =>
        words.every((word) => /^[\w@%+=:,./-]+$/.test(word)) && !excepted.some((other) => mayMeet(words, other)),
    );
}

/** `~/x` and a glob that starts anywhere can meet, but two globs with different starts cannot. */
export function globsMeet(glob: string, exception: string): boolean {
  const nameOf = (each: string): string => each.split("/").at(-1) as string;
  if (nameOf(exception) === "**" || !glob.startsWith("**/")) return mayOverlap(glob, exception);
  const [name, other] = [nameOf(glob), nameOf(exception)];
  return name === "**" || mayOverlap(name, other);
}

export function denialsOf({ governance, enforce }: Ir): Denials {
  const gates = enforce === "block" ? Object.values(governance.gates) : [];
  const rules = gates.flatMap((gate) => (gate.decision === "deny" ? gate.rules.filter(({ when }) => !when) : []));
  const gather = (pick: (rule: GateRule) => string[]): string[] => [...new Set(rules.flatMap(pick))];
  const isPlain = (entry: string): boolean => !entry.includes("*");
  return {
    commands: gather((rule) => commandsOf(rule).map((words) => words.join(" "))).map((each) => each.split(" ")),
    reads: gather(({ reads }) => unexcepted(reads, globsMeet)),
    writes: gather(({ writes }) => unexcepted(writes, globsMeet)),
    domains: gather(({ web }) =>
      unexcepted(web, (entry, other) => !isPlain(other) || entry.endsWith(other)).filter(isPlain),
    ),
    tools: gather(({ tools }) =>
      unexcepted(tools, () => true).flatMap((entry) => (isPlain(entry) && /^mcp:(.+)/.exec(entry)?.[1]) || []),
    ),
  };
}
