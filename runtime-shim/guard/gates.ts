/** Which gates an action has to pass. */
import { basename } from "node:path";
import { namesAction } from "../../core/action.ts";
import { asksAboutTree, type Gate, type GateRule } from "../../core/gates.ts";
import { matchesList, matchesWildcard } from "../../core/wildcards.ts";
import type { Project } from "../project.ts";
import type { Effects } from "./effects.ts";
import { foldNames, mayLeadThrough, mayMatchPath } from "./path-hints.ts";
import type { Place } from "./paths.ts";
import { locator, readsAt, writesInto } from "./places.lazy.ts";
import { hostsOf, type Read, readsOf } from "./reads.ts";
import { removesAny } from "./removals.lazy.ts";

/** A gate that stops an action, with the first of its rules that does. */
export interface GateMatch {
  name: string;
  decision: Gate["decision"];
  rule: Pick<GateRule, "message" | "instead" | "when"> & Partial<GateRule>;
}

/** Its name is not one that a pack can give a gate. */
export const BUILD_GATE: GateMatch = { name: "rolepack build", decision: "ask", rule: {} };

/** Rules most paths out by their names. A plain file has nothing below it, but a folder may be put in its place. */
function mayConcern({ names, tree, file }: Pick<Read, "names" | "tree" | "file">, globs: string[]): boolean {
  return (tree && (file === undefined || mayLeadThrough(globs, file))) || mayMatchPath(globs, names);
}

/** A domain covers its subdomains. */
function matchesHost(pattern: string, host: string): boolean {
  return matchesWildcard(pattern, host) || host.endsWith(`.${pattern}`);
}

function usesTool(entry: string, { action, places, shell }: Effects): boolean {
  return (
    namesAction(entry, action) ||
    (entry === "write" && places.length > 0) ||
    (entry === "web" && shell?.calls.some(({ fetches }) => fetches) === true)
  );
}

/** Returns the test of whether a rule names this action. A rule's `when` is not looked at. */
export function matcherFor(project: Project, effects: Effects): (rule: GateRule) => boolean {
  const { places, shell } = effects;
  let allReads: Read[] | undefined;
  let written: (Pick<Read, "names" | "tree" | "file"> & { place: Place })[] | undefined;
  let locate: ReturnType<typeof locator> | undefined;
  // A folder's listing is kept with its place, and several rules ask for it.
  const placesRead = new Map<Read, Place[]>();
  const readsFrom = (globs: string[]): boolean => {
    allReads ??= readsOf(effects);
    return allReads.some((read) => {
      if (!mayConcern(read, globs)) return false;
      locate ??= locator(project, effects.isListed);
      if (!placesRead.has(read)) placesRead.set(read, locate(read.from, read.path, { tree: read.tree }));
      return placesRead.get(read)?.some((place) => readsAt(place, read.search, globs));
    });
  };
  const writesTo = (globs: string[]): boolean => {
    written ??= places.map((place) => {
      const { named, real, tree, isFile } = place;
      return { place, names: foldNames(named, real), tree, file: tree && isFile ? basename(real) : undefined };
    });
    return written.some((each) => mayConcern(each, globs) && writesInto(each.place, globs));
  };
  return ({ commands, except = [], reads, writes, removes, web, tools }) => {
    const isExcepted = (call: { surelyMatches(pattern: string): boolean }): boolean => except.some(call.surelyMatches);
    return (
      (!!commands && !!shell?.calls.some((call) => commands.some(call.mayMatch) && !isExcepted(call))) ||
      (!!tools && matchesList(tools, (entry) => usesTool(entry, effects))) ||
      (!!writes && writesTo(writes)) ||
      (!!reads && readsFrom(reads)) ||
      (!!removes && !!shell?.removals.length && removesAny(project, effects, removes)) ||
      (!!web && hostsOf(effects).some((host) => matchesList(web, (pattern) => matchesHost(pattern, host))))
    );
  };
}

/** `holds` says whether a rule's `when` is true. It is asked only about a rule that names the action. */
export function gatesFor(project: Project, effects: Effects, holds: (condition: string) => boolean): GateMatch[] {
  if (effects.action.kind === "inert") return [];
  const names = matcherFor(project, effects);
  // In `echo x > a && git push`, the files that a condition sees now are not those that will be pushed.
  const changesFilesFirst = effects.shell !== undefined && effects.places.some(({ path }) => path !== undefined);
  const applies = ({ when, writes }: GateRule): boolean =>
    when === undefined || (changesFilesFirst && !writes && asksAboutTree(when)) || holds(when);
  const matches = Object.entries(project.policy.gates).flatMap(([name, { decision, rules }]) => {
    const rule = rules.find((each) => names(each) && applies(each));
    return rule ? { name, decision, rule } : [];
  });
  return effects.shell?.calls.some(({ own }) => own === "build") ? [...matches, BUILD_GATE] : matches;
}
