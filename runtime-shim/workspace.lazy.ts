/** What the kernel and the guard need to know about the user's files. */

import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { isAbsolute, join, posix } from "node:path";
import { errorCode, unlessMissing } from "../core/disk.ts";
import { glob } from "../core/find-files.ts";
import { sha256 } from "../core/hash.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import type { Baseline, Hashes } from "./kernel/state.ts";

const NEVER_WORK = ["**/.git/**", "**/node_modules/**", `**/${ROLEPACK_DIR}/**`];
/** Under the time after which a host gives up on a hook. */
const GIT_TIMEOUT_MS = 15_000;
const GIT_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

export function hashFiles(root: string, paths: string[]): Hashes {
  const hashOf = (path: string): string | null =>
    unlessMissing(() => statSync(path))?.isFile() ? sha256(readFileSync(path)) : null;
  return Object.fromEntries([...new Set(paths)].sort().map((path) => [path, hashOf(join(root, path))]));
}

export function matchFiles(root: string, globs: string[]): string[] {
  const inside = globs.filter((each) => !isAbsolute(each) && !each.split("/").includes(".."));
  const options = { cwd: root, dot: true, ignore: NEVER_WORK, followSymbolicLinks: false, suppressErrors: true };
  return glob(inside, options).map((path) => posix.normalize(path));
}

/** Expands a pattern as a shell would: folders too, and dot files only when `dot` is set or the pattern names them. */
export function expandPattern(cwd: string, pattern: string, dot: boolean): string[] {
  const ignore = pattern.includes("**") ? ["**/node_modules/*/**"] : [];
  const options = { cwd, dot, ignore, onlyFiles: false, followSymbolicLinks: !pattern.includes("**") };
  return glob(pattern, { ...options, suppressErrors: true });
}

function git(root: string, args: string[]): string | undefined {
  try {
    return execFileSync("git", args, {
      cwd: root,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 28,
      timeout: GIT_TIMEOUT_MS,
    });
  } catch (error) {
    if (errorCode(error) === "ETIMEDOUT") throw error;
    return undefined;
  }
}

/** Paths that differ from `commit`, untracked ones included. Empty outside a git repository. */
export function differingFrom(root: string, commit: string): string[] {
  const tracked = git(root, ["diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--"]);
  const untracked = git(root, ["ls-files", "--others", "--exclude-standard", "-z"]);
  const paths = `${tracked ?? ""}${untracked ?? ""}`.split("\0");
  return paths.filter((path) => path && !/(^|\/)(\.rolepack|node_modules)\//.test(path));
}

export function baselineOf(root: string): Baseline {
  const commit = git(root, ["rev-parse", "--verify", "HEAD"])?.trim() ?? GIT_EMPTY_TREE;
  return { commit, hashes: hashFiles(root, differingFrom(root, commit)) };
}
