import type { Project } from "../project.ts";
import type { IsListed } from "./listed-files.ts";
import { hostNoteTest } from "./own-files.ts";
import { locator, type Place } from "./paths.ts";
import { bestGuess, type FileWrite, UNKNOWN } from "./shell/types.ts";

export function placesWritten(project: Project, writes: FileWrite[], isListed: IsListed): Place[] {
  const placesOf = locator(project, isListed);
  const isHostNote = hostNoteTest(project);
  const places: Place[] = [];
  for (const { path, cwd: from, tree, entry } of writes) {
    // A path that starts with an unknown part could be anywhere; only a protected name in the rest says anything.
    const start = path.text.startsWith(UNKNOWN) ? "/" : from;
    for (const place of placesOf(start, bestGuess(path), { tree, follow: !entry }))
      if (!isHostNote(place.real)) places.push(place);
  }
  return places;
}
