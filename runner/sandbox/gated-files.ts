/** Finds the files that a gate's `reads` names. A sandbox on Linux takes paths, and no globs. */
import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { baseOfGlob } from "../../core/globs.lazy.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { ancestors, relativeInside } from "../../core/paths.ts";
import { expandChoices } from "../../core/wildcards.ts";
import { matchesSpelling } from "../../runtime-shim/guard/path-globs.ts";

/** These are large, and hold other people's files or rolepack's own. */
const SKIPPED = [".git", ROLEPACK_DIR, "node_modules", "site-packages"];
/** Past this, a folder that is gated as a whole is hidden in one piece. Git then takes its files for deleted. */
const MOST_SINGLE_FILES = 100;
/** A gate that names a file of this name names the whole folder. */
const ANY_NAME = "\u0001";

export interface SearchScope {
  home: string;
  /** Each checkout of the project: its root, and the top of its repository. */
  checkouts: { root: string; top: string }[];
}

interface Found {
  paths: string[];
  /** Nothing at this path is left to read. */
  isWhole: boolean;
}

/** What cannot be looked at from here cannot be read from inside the sandbox either. */
function unlessClosed<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function search(path: string, entry: Dirent | Stats, depth: number, isGated: (path: string) => boolean): Found {
  const isLinkToFolder = entry.isSymbolicLink() && unlessClosed(() => statSync(path))?.isDirectory();
  const isFolder = entry.isDirectory() || (isLinkToFolder && isGated(join(path, ANY_NAME)));
  if (!isFolder)
    return !isLinkToFolder && isGated(path) ? { paths: [path], isWhole: true } : { paths: [], isWhole: false };
  if (isLinkToFolder) return { paths: [path], isWhole: true };
  if (depth === 0) return { paths: [], isWhole: false };
  const inner = (unlessClosed(() => readdirSync(path, { withFileTypes: true })) ?? []).map((each) =>
    search(join(path, each.name), each, SKIPPED.includes(each.name) ? 0 : depth - 1, isGated),
  );
  const paths = inner.flatMap((each) => each.paths);
  const isWhole = inner.every((each) => each.isWhole) && isGated(join(path, ANY_NAME));
  return { paths: isWhole && paths.length > MOST_SINGLE_FILES ? [path] : paths, isWhole };
}

/** Where a glob from `~/` or `/` starts, and how many folders down it reaches. */
function startOf(glob: string, home: string): { path: string; depth: number } {
  const base = baseOfGlob(glob);
  const rest = glob.slice(base.length).split("/").filter(Boolean);
  const depth = rest.length === 0 || glob.includes("**") ? Number.POSITIVE_INFINITY : rest.length;
  return { path: base.startsWith("~") ? join(home, base.slice(1)) : base, depth };
}

/** Returns real paths. A glob that starts anywhere is looked for in the checkouts, and directly in the folders above them. */
export function findGatedFiles(lists: string[][], { home, checkouts }: SearchScope): string[] {
  const gatedFrom = (root: string) => (path: string) => {
    const spelling = { absolute: path, inProject: relativeInside(root, path), inHome: relativeInside(home, path) };
    return lists.some((globs) => matchesSpelling(globs, spelling, true));
  };
  const above = new Set([home, ...checkouts.flatMap(({ top }) => [...ancestors(top)].slice(1))]);
  // The sandbox has its own list of processes.
  const anchored = lists.flat().filter((glob) => /^~?\//.test(glob) && !glob.startsWith("/proc/"));
  const starts: { path: string; depth: number; root?: string }[] = [
    ...checkouts.map(({ root, top }) => ({ path: top, depth: Number.POSITIVE_INFINITY, root })),
    ...[...above].map((path) => ({ path, depth: 1 })),
    ...anchored.flatMap(expandChoices).map((glob) => startOf(glob, home)),
  ];
  const found = starts.flatMap(({ path, depth, root = checkouts[0]?.root ?? home }) => {
    const entry = lists.length > 0 ? unlessClosed(() => statSync(path)) : undefined;
    return entry ? search(path, entry, depth, gatedFrom(root)).paths : [];
  });
  return [...new Set(found.flatMap((path) => unlessClosed(() => realpathSync(path)) ?? []))];
}
