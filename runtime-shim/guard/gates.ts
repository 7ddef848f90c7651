/** Which gates an action has to pass. */
import { describeTool, namesAction, type Search } from "../../core/action.ts";
import { asksAboutTree, type Gate, type GateRule } from "../../core/gates.ts";
import { redact, redactCommand } from "../../core/redact.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import { matchesList, matchesWildcard } from "../../core/wildcards.ts";
import type { Project } from "../project.ts";
import type { Effects } from "./effects.ts";
import { holdsMatch, searchShowsMatch } from "./folders.lazy.ts";
import { holdsStartOf, matchesSpelling, mayMatchPath, spellingsOf } from "./path-globs.ts";
import { nameOfPlace, type Place } from "./paths.ts";
import { hostsOf, type Read, readsOf } from "./reads.ts";
import { removesAny } from "./removals.ts";
import { isFolder } from "./shell/folders.ts";

/** A gate that stops an action, with the first of its rules that does. */
export interface GateMatch {
  name: string;
  decision: Gate["decision"];
  rule: Pick<GateRule, "message" | "instead" | "when"> & Partial<GateRule>;
}

/** Its name is not one that a pack can give a gate. */
export const BUILD_GATE: GateMatch = { name: "rolepack build", decision: "ask", rule: {} };
const RUNS_INPUT =
  /^(?:\w{0,2}sh|eval|source|\.|xargs|python.*|node|perl|ruby|psql|mysql|mariadb|sqlite3|mongosh|redis-cli)$/;
const INPUT_SHOWN = 300;

function writesInto(place: Place, globs: string[]): boolean {
  if (!place.tree && !mayMatchPath(globs, `${place.real}\n${place.named}`)) return false;
  const spellings = spellingsOf(place);
  if (spellings.some((each) => matchesSpelling(globs, each, false) || (place.tree && holdsStartOf(globs, each))))
    return true;
  const mayHoldMatch =
    place.tree && place.path !== undefined && globs.some((glob) => /^[^/!]*[*?[{]|^[^!~/].*[*?[{].*[^*]$/.test(glob));
  return mayHoldMatch && isFolder(place.real) && holdsMatch(place, globs);
}

function readsFrom({ names, tree, places, search }: Read, globs: string[]): boolean {
  return (tree || mayMatchPath(globs, names)) && places().some((place) => readsAt(place, search, globs));
}

function readsAt(place: Place, search: Search | undefined, globs: string[]): boolean {
  const spellings = spellingsOf(place);
  if (spellings.some((each) => matchesSpelling(globs, each, true))) return true;
  if (!place.tree) return false;
  // Outside the project, a folder is too large to walk, and what holds a gated folder is stopped as a whole.
  const takesAll = !search || (place.path === undefined && !search.globs?.some((glob) => !glob.startsWith("!")));
  if (takesAll && spellings.some((each) => holdsStartOf(globs, each))) return true;
  return search !== undefined && isFolder(place.real) && searchShowsMatch(place, search, globs);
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
  let found: Read[] | undefined;
  const allReads = (): Read[] => {
    found ??= readsOf(project, effects);
    return found;
  };
  return ({ commands, except = [], reads, writes, removes, web, tools }) => {
    const isExcepted = (call: { surelyMatches(pattern: string): boolean }): boolean => except.some(call.surelyMatches);
    return (
      (!!commands && !!shell?.calls.some((call) => commands.some(call.mayMatch) && !isExcepted(call))) ||
      (!!tools && matchesList(tools, (entry) => usesTool(entry, effects))) ||
      (!!writes && places.some((place) => writesInto(place, writes))) ||
      (!!reads && allReads().some((read) => readsFrom(read, reads))) ||
      (!!removes && removesAny(project, effects, removes)) ||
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

/** The gates' own words on why, each after a space. */
export function reasonsOf(gates: GateMatch[]): string {
  return [...new Set(gates.flatMap(({ rule }) => rule.message ?? []))].map((message) => ` ${message}`).join("");
}

/** The refusal of an action that no approval can let through, if one of these gates denies it. */
export function denialBy(gates: GateMatch[], effects: Effects): Refusal | undefined {
  const gate = gates.find(({ decision }) => decision === "deny");
  if (!gate) return undefined;
  const { instead, when } = gate.rule;
  const problem = `The gate ${gate.name} lets no agent ${describeGated(effects)}${when ? ` while \`${when}\`` : ""}.${reasonsOf([gate])}`;
  const next =
    instead ??
    (when
      ? "see to what the condition asks for, then give this command by itself"
      : "go on without it, and tell the user");
  return { ...refusal("gate-denied", problem, `${next}. Nobody can approve a denial.`), rule: gate.name };
}

/**
 * A here-document is a file's content, and is left out. One is kept if it may be run as a script, or if its text also
 * stands elsewhere in the command, since the human must see all that they approve.
 */
function withoutDocuments(command: string, shell: Effects["shell"]): string {
  const mayRunInput = shell?.calls.some(({ program }) => RUNS_INPUT.test(program));
  const bodies = mayRunInput ? [] : (shell?.documents ?? []);
  return bodies.reduce((text, body) => {
    const pieces = text.split(`\n${body}`);
    return body && pieces.length === 2 ? pieces.join("\n[…]\n") : text;
  }, command);
}

/** What the human is shown and the journal keeps: no file contents, and no credentials. */
export function describeGated({ action, places, shell }: Effects): string {
  if (action.kind === "shell")
    return `run \`${redactCommand(withoutDocuments(action.command, shell))}\`${action.powershell ? " in PowerShell" : ""}`;
  if (action.kind === "read") return `${action.search ? "search" : "read"} ${action.paths?.join(", ") ?? "files"}`;
  if (action.kind === "write") return `write ${[...new Set(places.map(nameOfPlace))].join(", ")}`;
  const input = "input" in action && action.input !== null && typeof action.input === "object" ? action.input : {};
  const fields = Object.entries(input).map(([name, value]) => {
    const text = JSON.stringify(value) ?? "";
    return `${name}=${text.length > INPUT_SHOWN || text.includes("\\n") ? `[${text.length} characters]` : text}`;
  });
  return redact(["use", describeTool(action), ...fields].join(" "));
}

/** Whether a gate stands between an agent and the file's content. */
export function isReadGated(project: Project, path: string): boolean {
  const spelling = { inProject: path, absolute: `${project.root}/${path}` };
  return Object.values(project.policy.gates).some(({ rules }) =>
    rules.some(({ reads }) => reads && matchesSpelling(reads, spelling, true)),
  );
}
