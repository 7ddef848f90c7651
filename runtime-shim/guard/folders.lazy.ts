/** The rules that have to look inside a folder: whether it holds a gated file, and what a search would show. */

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import type { Search } from "../../core/action.ts";
import { matchesGlobs } from "../../core/globs.lazy.ts";
import { memoizeFor } from "../../core/memoize.ts";
import { refuse } from "../../core/refusal.ts";
import { askGit } from "./ask-git.ts";
import { filesBelow, type Listing } from "./files-below.ts";
import { below, matchesSpelling, type Spelling, spellingsOf } from "./path-globs.ts";
import { nameOfPlace, type Place } from "./paths.ts";

const MAX_SEARCHED_BYTES = 1 << 20;
const MAX_SEARCH_MS = 200;
/** Well under the time that a hook may take. */
const MAX_WALK_MS = 5000;

/** Several rules ask about the same place in one call. */
const filesIn = memoizeFor(({ real }: Place): Listing => filesBelow(real));
const searched = new WeakMap<Place, string[]>();

function isIgnored(folder: string, path: string): boolean {
  return askGit(folder, ["check-ignore", "--", path]) !== undefined;
}

/** A search that is told to look in an ignored folder does look there. */
function heedsIgnoreFiles({ real }: Place, { skipsIgnored }: Search): boolean {
  return skipsIgnored === true && !isIgnored(real, real);
}

/** Every file that a search may look at. In a large folder, the walk keeps out of the folders that the search does. */
function filesSearched(place: Place, search: Search): string[] {
  const known = searched.get(place) ?? (filesIn(place).isWhole ? filesIn(place).files : undefined);
  if (known) return known;
  const deadline = Date.now() + MAX_WALK_MS;
  const listIgnored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const ignored = new Set(heedsIgnoreFiles(place, search) ? askGit(place.real, listIgnored)?.split("\0") : []);
  const { files, isWhole } = filesBelow(place.real, {
    mustStop: () => Date.now() > deadline,
    skips: (folder) => ignored.has(folder) || (search.skipsHidden === true && isHidden(folder)),
  });
  if (!isWhole)
    refuse("cannot-decide", `${nameOfPlace(place)} is too large to check for gated files.`, "search a smaller folder.");
  searched.set(place, files);
  return files;
}

function isHidden(path: string): boolean {
  return /(?:^|\/)\./.test(path);
}

/** Whether a file below the folder matches. A folder with too many files to look at is taken to hold one. */
export function holdsMatch(place: Place, globs: string[]): boolean {
  const spellings = spellingsOf(place);
  const { files, isWhole } = filesIn(place);
  return !isWhole || files.some((file) => spellings.some((each) => matchesSpelling(globs, below(each, file), false)));
}

function isLookedAt(file: string, { globs = [], skipsHidden }: Search): boolean {
  if (skipsHidden && isHidden(file)) return false;
  const anywhere = globs.flatMap((glob) => {
    const [, not = "", rest = ""] = /^(!?)(?:\.\/)?(.*)$/s.exec(glob) ?? [];
    return rest === "" ? [] : [`${not}**/${rest}`, `${not}**/${rest}/**`];
  });
  return matchesGlobs(globs.some((glob) => !glob.startsWith("!")) ? anywhere : ["**", ...anywhere], file, false);
}

/** A pattern that JavaScript would read differently, or too slowly, is taken to match. */
export function searchShows(text: string, { patterns, matchesCase }: Search): boolean {
  if (!patterns || patterns.some((each) => /\[:|\\[<>AzZKQphx]/.test(each))) return true;
  try {
    const scope = {
      patterns,
      flags: matchesCase && !patterns.some((each) => each.includes("(?")) ? "m" : "im",
      text,
    };
    return runInNewContext("patterns.some((each) => new RegExp(each, flags).test(text))", scope, {
      timeout: MAX_SEARCH_MS,
    });
  } catch {
    return true;
  }
}

function hasMatchingLine(path: string, search: Search): boolean {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry?.isFile()) return false;
  try {
    return !search.patterns || entry.size > MAX_SEARCHED_BYTES || searchShows(readFileSync(path, "utf8"), search);
  } catch {
    // The search may be run with more rights than the guard has.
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
  for (const file of filesSearched(place, search)) {
    if (!isGated(file) || !isLookedAt(file, search) || !hasMatchingLine(join(place.real, file), search)) continue;
    if (!heedsIgnoreFiles(place, search) || !isIgnored(place.real, file)) return true;
  }
  return false;
}
