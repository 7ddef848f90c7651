/** Whether reading or writing at a place reaches a file that a gate's globs name. */
import type { Search } from "../../core/action.ts";
import type { Project } from "../project.ts";
import { holdsMatch, searchShowsMatch } from "./folders.lazy.ts";
import { holdsStartOf, matchesSpelling, spellingsOf } from "./path-globs.ts";
import type { Place } from "./paths.ts";
import { isFolder } from "./shell/folders.ts";

export function writesInto(place: Place, globs: string[]): boolean {
  const spellings = spellingsOf(place);
  if (spellings.some((each) => matchesSpelling(globs, each, false) || (place.tree && holdsStartOf(globs, each))))
    return true;
  const mayHoldMatch =
    place.tree && place.path !== undefined && globs.some((glob) => /^[^/!]*[*?[{]|^[^!~/].*[*?[{].*[^*]$/.test(glob));
  return mayHoldMatch && isFolder(place.real) && holdsMatch(place, globs);
}

export function readsAt(place: Place, search: Search | undefined, globs: string[]): boolean {
  const spellings = spellingsOf(place);
  if (spellings.some((each) => matchesSpelling(globs, each, true))) return true;
  if (!place.tree) return false;
  // Outside the project, a folder is too large to walk, and what holds a gated folder is stopped as a whole.
  const takesAll = !search || (place.path === undefined && !search.globs?.some((glob) => !glob.startsWith("!")));
  if (takesAll && spellings.some((each) => holdsStartOf(globs, each))) return true;
  return search !== undefined && isFolder(place.real) && searchShowsMatch(place, search, globs);
}

/** Whether a gate stands between an agent and the file's content. */
export function isReadGated(project: Project, path: string): boolean {
  const spelling = { inProject: path, absolute: `${project.root}/${path}` };
  return Object.values(project.policy.gates).some(({ rules }) =>
    rules.some(({ reads }) => reads && matchesSpelling(reads, spelling, true)),
  );
}
