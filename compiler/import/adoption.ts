/** Decides which of the project's own files a build may take over, once the pack holds what they say. */
import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { relativeInside } from "../../core/paths.ts";
import type { Target } from "../target.ts";
import type { AdoptedFiles } from "../write/adopted.ts";
import { contentHash } from "../write/content.ts";
import { listSource } from "./listing.ts";
import { foldersOf, hostPlaceOf } from "./places.ts";
import type { Entry } from "./source.ts";

/** The host whose build replaces the file. In a subfolder only rules are replaced, since a built rule has its scope. */
export function adopterOf({ shown }: Pick<Entry, "shown">, targets: Target[]): Target | undefined {
  const { host, part, within = "" } = hostPlaceOf(shown, targets) ?? {};
  return part && (within === "" || part === "rule") ? host : undefined;
}

/** The first link on the way from the root to a file. */
function firstLinkTo(root: string, shown: string): string | undefined {
  const segments = shown.split("/");
  return segments
    .map((_segment, index) => segments.slice(0, index + 1).join("/"))
    .find((path) => lstatSync(join(root, path)).isSymbolicLink());
}

/**
 * A link in a host's folder is replaced, and never written through. A file that any link leads to stays as it is, and so
 * does every file of a host whose whole folder is a link.
 */
export function adopt(root: string, taken: (Entry & { adopter: Target })[], targets: Target[]): AdoptedFiles {
  const adopted: AdoptedFiles = { files: {}, links: {}, kept: [] };
  if (taken.length === 0) return adopted;
  const { links } = listSource(root, { within: [root], excluded: [], hostFolders: targets.flatMap(foldersOf) });
  const linked = links.map(({ real }) => real).filter((real) => relativeInside(real, root) === undefined);
  for (const { shown, real, adopter } of taken) {
    const link = firstLinkTo(root, shown);
    const target = adopter.name;
    if (link && hostPlaceOf(`${link}/`, targets)?.part)
      adopted.links[link] = { target, to: readlinkSync(join(root, link)) };
    else if (link || linked.some((each) => relativeInside(each, real) !== undefined)) adopted.kept.push(shown);
    else adopted.files[shown] = { target, hash: contentHash(readFileSync(real)) };
  }
  return adopted;
}
