/** The rules that have to look inside a folder: what a search would show, and what a removal would lose. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { runInNewContext } from "node:vm";
import type { Search } from "../../core/action.ts";
import { errorCode, unlessMissing } from "../../core/disk.ts";
import { matchesGlobs } from "../../core/globs.lazy.ts";
import { askGit } from "./ask-git.ts";
import { below, matchesSpelling, type Spelling, spellingsOf } from "./path-globs.ts";
import type { Place } from "./paths.ts";

/** Other people's files, which a walk does not enter. */
const NOT_ENTERED = [".git", "node_modules", ".venv", "__pycache__"];
const MAX_ENTRIES = 50_000;
const MAX_SEARCHED_BYTES = 1 << 20;
const MAX_SEARCH_MS = 200;
/** Folders and files that a build or a test run makes again. */
const REMADE =
  /(?:^|\/)(?:node_modules|dist|build|_build|out|target|coverage|htmlcov|te?mp|__pycache__|\.?venv|[^/]*\.egg-info|\.[\w-]*cache|\.(?:next|nuxt|turbo|svelte-kit|tox|nox|gradle|eggs|nyc_output|coverage|te?mp|DS_Store))(?:\/|$)|\.(?:py[co]|o|class|log|tmp|bak|orig|rej|swp|tsbuildinfo)$/;

/** The paths of the files below a folder, nearest first. `isWhole` is false if there are too many to look at. */
function filesBelow(folder: string): { files: string[]; isWhole: boolean } {
  const files: string[] = [];
  const waiting = [""];
  for (const prefix of waiting) {
    if (files.length + waiting.length > MAX_ENTRIES) return { files, isWhole: false };
    for (const entry of entriesIn(join(folder, prefix))) {
      if (!entry.isDirectory()) files.push(prefix + entry.name);
      else if (!NOT_ENTERED.includes(entry.name)) waiting.push(`${prefix}${entry.name}/`);
    }
  }
  return { files, isWhole: true };
}

/** Several rules ask about the same place in one call. */
const listings = new WeakMap<Place, ReturnType<typeof filesBelow>>();

function filesIn(place: Place): ReturnType<typeof filesBelow> {
  const listing = listings.get(place) ?? filesBelow(place.real);
  listings.set(place, listing);
  return listing;
}

function entriesIn(folder: string): { name: string; isDirectory(): boolean }[] {
  try {
    return unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  } catch (error) {
    // What the guard may not list, the command may not list either.
    if (errorCode(error) === "EACCES" || errorCode(error) === "EPERM") return [];
    throw error;
  }
}

/** Whether a file below the folder matches. A folder with too many files to look at is taken to hold one. */
export function holdsMatch(place: Place, globs: string[]): boolean {
  const spellings = spellingsOf(place);
  const { files, isWhole } = filesIn(place);
  return !isWhole || files.some((file) => spellings.some((each) => matchesSpelling(globs, below(each, file), false)));
}

function isLookedAt(file: string, { globs = [], skipsHidden }: Search): boolean {
  if (skipsHidden && /(?:^|\/)\./.test(file)) return false;
  const anywhere = globs.flatMap((glob) => {
    const [, not = "", rest = ""] = /^(!?)(?:\.\/)?(.*)$/s.exec(glob) ?? [];
    return rest === "" ? [] : [`${not}**/${rest}`, `${not}**/${rest}/**`];
  });
  return matchesGlobs(globs.some((glob) => !glob.startsWith("!")) ? anywhere : ["**", ...anywhere], file, false);
}

/** A pattern that JavaScript would read differently, or too slowly, is taken to match. */
function hasMatchingLine(path: string, { patterns, matchesCase }: Search): boolean {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry?.isFile()) return false;
  if (!patterns || entry.size > MAX_SEARCHED_BYTES || patterns.some((each) => /\[:|\\[<>AzZKQphx]/.test(each)))
    return true;
  try {
    const scope = {
      patterns,
      flags: matchesCase && !patterns.some((each) => each.includes("(?")) ? "m" : "im",
      text: readFileSync(path, "utf8"),
    };
    return runInNewContext("patterns.some((each) => new RegExp(each, flags).test(text))", scope, {
      timeout: MAX_SEARCH_MS,
    });
  } catch {
    return true;
  }
}

/** Whether a search of a folder would print a line of a file that the globs match. */
export function searchShowsMatch(place: Place, search: Search, globs: string[]): boolean {
  const spellings = spellingsOf(place);
  const isGated = (file: string): boolean =>
    spellings.some((each: Spelling) => matchesSpelling(globs, below(each, file), true));
  // A search that asks for such files by name means to read them.
  if (search.globs?.some((glob) => !glob.startsWith("!") && isGated(glob.replace(/\*\*\/|\*/g, "")))) return true;
  if (search.namesOnly) return false;
  for (const file of filesIn(place).files) {
    if (!isGated(file) || !isLookedAt(file, search) || !hasMatchingLine(join(place.real, file), search)) continue;
    if (!search.skipsIgnored || askGit(place.real, ["check-ignore", "--", file]) === undefined) return true;
  }
  return false;
}

/** Whether removing these places would lose a file that git could not give back, and that no build makes again. */
export function holdUncommittedWork(places: Place[]): boolean {
  return places.some(({ path = "", real }) => {
    if (REMADE.test(path) || !unlessMissing(() => statSync(real, { throwIfNoEntry: false }))) return false;
    const status = ["--literal-pathspecs", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
    const listed = askGit(dirname(real), [...status, "--", basename(real)]);
    // With no repository, nothing is committed.
    if (listed === undefined)
      return !statSync(real).isDirectory() || filesBelow(real).files.some((file) => !REMADE.test(file));
    return listed
      .split("\0")
      .some((line) => line !== "" && !line.slice(0, 2).includes("D") && !REMADE.test(line.slice(3)));
  });
}
