/** The files that are nobody's limit: a host's own notes, and the temporary folder. */
import { join } from "node:path";
import { memoize } from "../../core/memoize.ts";
import { contains, expandHome, homedir, relativeInside } from "../../core/paths.ts";
import { followLinks } from "../../core/real-paths.ts";
import { matchesWildcard } from "../../core/wildcards.ts";
import type { Project } from "../project.ts";

const parseNote = memoize((pattern) => {
  const [, start = "", rest = ""] = /^(~|\$\w+|)\/?(.*)$/.exec(pattern) ?? [];
  const [fixed = "", ...open] = rest.split("*");
  return { start, fixed, lastFolder: fixed.split("/").at(-2) ?? "", wildcard: ["", ...open].join("*") };
});

/** Returns the test for the plans and memories that a host has its agents write. `real` has no links left in it. */
export function hostNoteTest({ policy, root }: Project): (real: string) => boolean {
  const patterns = Object.values(policy.hosts).flatMap(({ notes = [] }) => notes);
  return (real) =>
    patterns.some((pattern) => {
      const { start, fixed, lastFolder, wildcard } = parseNote(pattern);
      if (!real.includes(lastFolder)) return false;
      const folder = start.startsWith("$") ? process.env[start.slice(1)] : expandHome(start) || root;
      if (!folder) return false;
      // A link inside the project could lead anywhere, so only the user's own folders are followed.
      const path = relativeInside(start ? followLinks(join(folder, fixed)) : join(folder, fixed), real);
      return path !== undefined && matchesWildcard(wildcard, path);
    });
}

/** The temporary folder itself does not count, and nor does a part of it that holds the project or the home folder. */
export function temporaryFolderTest({ root }: Project): (real: string) => boolean {
  const kept = [root, followLinks(homedir())];
  const folders = new Set([process.getBuiltinModule("node:os").tmpdir(), "/tmp", "/var/tmp"].map(followLinks));
  return (real) =>
    [...folders].some((folder) => {
      const [top] = relativeInside(folder, real)?.split("/") ?? [];
      return !!top && top !== "*" && !kept.includes(folder) && !kept.some((each) => contains(join(folder, top), each));
    });
}
