/** Whether a removal would lose work that git could not give back. */
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { memoize } from "../../core/memoize.ts";
import { ancestors, foldName, relativeInside } from "../../core/paths.ts";
import { askGit } from "./ask-git.ts";
import { filesBelow } from "./files-below.ts";
import type { Place } from "./paths.ts";

/** Folders and files that a build or a test run makes again. */
const REMADE =
  /(?:^|\/)(?:node_modules|dist|build|_build|out|target|coverage|htmlcov|te?mp|__pycache__|\.?venv|[^/]*\.egg-info|\.[\w-]*cache|\.(?:next|nuxt|turbo|svelte-kit|tox|nox|gradle|eggs|nyc_output|coverage|te?mp|DS_Store))(?:\/|$)|\.(?:py[co]|o|class|log|tmp|bak|orig|rej|swp|tsbuildinfo)$/;
const STATUS = ["--literal-pathspecs", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"];
/** Git tries each pathspec on each file, so beyond this many it is asked about their folders. */
const MAX_PATHSPECS = 64;

/** The folder from which git answers for all that is in `folder`. It answers for nothing inside `.git`. */
function repositoryAbove(folder: string): string {
  return [...ancestors(folder)].find((each) => basename(each) === ".git" || existsSync(join(each, ".git"))) ?? folder;
}

function pathspecsFor(paths: string[]): string[] {
  return paths.length <= MAX_PATHSPECS ? paths : pathspecsFor([...new Set(paths.map(posix.dirname))]);
}

function holdsOwnFile(path: string): boolean {
  if (!statSync(path).isDirectory()) return true;
  const { files, isWhole } = filesBelow(path);
  return !isWhole || files.some((file) => !REMADE.test(file));
}

/** `paths` start from `top`. */
function losesWork(top: string, paths: string[]): boolean {
  const listed = askGit(top, [...STATUS, ...pathspecsFor(paths)]);
  // With no repository, nothing is committed.
  if (listed === undefined) return paths.some((path) => holdsOwnFile(join(top, path)));
  const changed = listed
    .split("\0")
    .filter((line) => line !== "" && !line.slice(0, 2).includes("D") && !REMADE.test(line.slice(3)));
  if (changed.length === 0 || paths.length <= MAX_PATHSPECS) return changed.length > 0;
  // Git was asked about more than is removed. It names each file from the top of the repository that it found.
  const prefix = askGit(top, ["rev-parse", "--show-prefix"]) ?? "";
  const removed = new Set(paths.map((path) => foldName(prefix + path)));
  return changed.some((line) =>
    [...ancestors(foldName(line.slice(3)).replace(/\/$/, ""))].some((each) => removed.has(each)),
  );
}

/** Whether removing these places would lose a file that git could not give back, and that no build makes again. */
export function holdUncommittedWork(places: Place[]): boolean {
  const byRepository = new Map<string, string[]>();
  const groupOf = memoize((folder) => {
    const top = repositoryAbove(folder);
    const paths = byRepository.get(top) ?? [];
    byRepository.set(top, paths);
    const inner = relativeInside(top, folder);
    return { paths, prefix: inner ? `${inner}/` : "" };
  });
  for (const { path = "", real, isFile } of places) {
    if (REMADE.test(path) || !(isFile || unlessMissing(() => statSync(real, { throwIfNoEntry: false })))) continue;
    const { paths, prefix } = groupOf(dirname(real));
    paths.push(prefix + basename(real));
  }
  return [...byRepository].some(([top, paths]) => losesWork(top, paths));
}
