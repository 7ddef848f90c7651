/** Reads a branch from the user's repository. It needs no build and no snapshot, and writes nothing. */
import { lstatSync, readlinkSync } from "node:fs";
import { join, posix } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { sha256 } from "../../core/hash.ts";
import { refuse } from "../../core/refusal.ts";
import type { FileChange, Version } from "../kernel/files.ts";
import { diffTrees, parseRawDiff } from "./compare.ts";
import { contentsOf } from "./contents.ts";
import { fingerprintsOf } from "./fingerprint.ts";
import { git, records, tryGit } from "./git.ts";

const HISTORY_SEARCHED = 200;
const HASHED_BYTES = 2 ** 25;

export interface Branch {
  /** The commit at which the branch left its base. */
  fork: string;
  /** Their paths are from the project's root, so one outside the project starts with `../`. */
  changes: FileChange[];
  /** The files below `folder` that were there at the fork. */
  inherited: string[];
}

export function compareBranch(root: string, base: string, folder: string): Branch {
  const top =
    tryGit(root, ["rev-parse", "--show-toplevel"]) ??
    refuse("input-invalid", `${root} is not in a git repository, or git is not installed.`, "run this in a clone.");
  const commit =
    tryGit(root, ["rev-parse", "--verify", "-q", "--end-of-options", `${base}^{commit}`]) ??
    refuse(
      "input-invalid",
      `This clone has no commit "${base}".`,
      "fetch that branch, and name it as in `--base origin/main`.",
    );
  const fork =
    tryGit(root, ["merge-base", commit, "HEAD"]) ??
    refuse(
      "input-invalid",
      `HEAD shares no history with ${base} in this clone.`,
      "fetch the whole history (`fetch-depth: 0` in GitHub Actions).",
    );
  const prefix = git(root, ["rev-parse", "--show-prefix"]).replace(/\n$/, "");
  const changes = diffTrees(top, fork, "HEAD").map((change) => ({
    ...change,
    path: posix.relative(`/${prefix}`, `/${change.path}`),
  }));
  return { fork, changes, inherited: records(git(root, ["ls-tree", "-r", "-z", "--name-only", fork, "--", folder])) };
}

/** The versions that a file has had up to `commit`. */
export function versionsInHistory(root: string, commit: string, path: string): Version[] {
  const args = [
    "log",
    `-${HISTORY_SEARCHED}`,
    "--format=",
    "--no-show-signature",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "-z",
    commit,
    "--",
    path,
  ];
  return parseRawDiff(git(root, args, { env: { GIT_LITERAL_PATHSPECS: "1" } })).flatMap(({ before, after }) => [
    before,
    after,
  ]);
}

export function fingerprintsInBranch(root: string, changes: FileChange[]): (string | undefined)[] {
  return fingerprintsOf(root, changes);
}

/** The SHA-256 of each version, by which a receipt of format 1 knows a file. */
export function hashesInBranch(root: string, versions: Version[]): Map<string, string> {
  return new Map([...contentsOf(root, versions, HASHED_BYTES)].map(([version, content]) => [version, sha256(content)]));
}

/** Git's id for each file as it is checked out, so line ends that git converts make no difference. */
export function checkedOutVersions(root: string, paths: string[]): Record<string, string | null> {
  const entries = new Map(paths.map((path) => [path, unlessMissing(() => lstatSync(join(root, path)))]));
  const files = paths.filter((path) => entries.get(path)?.isFile());
  const quoted = (path: string): string => `"${join(root, path).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`;
  const ids =
    files.length > 0
      ? git(root, ["hash-object", "--stdin-paths"], { input: files.map(quoted).join("") }).split("\n")
      : [];
  const known = new Map(files.map((path, index) => [path, ids[index]]));
  const idOfOther = (path: string): string | undefined => {
    const entry = entries.get(path);
    if (entry?.isSymbolicLink())
      return tryGit(root, ["hash-object", "--stdin"], { input: readlinkSync(join(root, path)) });
    return entry?.isDirectory() ? tryGit(root, ["rev-parse", "-q", "--verify", `:./${path}`]) : undefined;
  };
  return Object.fromEntries(paths.map((path) => [path, known.get(path) ?? idOfOther(path) ?? null]));
}
