/** Runs git so that it reads the user's repository and settings, and writes only to rolepack's own store. */
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { errorCode, temporaryBeside } from "../../core/disk.ts";

/** This is well under the time after which a host gives up on a hook. */
const TIMEOUT_MS = 12_000;

/**
 * These keep git from running the user's hooks and monitors, from leaving files in their repository, and from
 * guarding against a crash what the next snapshot would make again.
 */
const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.safecrlf=false",
  "core.fsync=none",
  "core.quotePath=false",
  "core.bigFileThreshold=1m",
  "index.skipHash=true",
  "index.sparse=false",
  "protocol.allow=never",
].flatMap((setting) => ["-c", setting]);

/** A hook may have been started by git itself, or by a shell that points git somewhere else. */
const INHERITED = /^GIT_(?!CONFIG|EXEC_PATH|SSH|ATTR_NOSYSTEM)/;

/** Where one worktree's snapshots are taken and kept. */
export interface Store {
  /** The project's root in that worktree. */
  root: string;
  /** The top of the repository's worktree, and the way from there to `root`, with a slash at its end. */
  top: string;
  prefix: string;
  /** The git folder of this worktree, and the one that all worktrees share. */
  gitDir: string;
  commonDir: string;
  /** False for a folder that is no repository, for which `gitDir` is rolepack's own. */
  isRepository: boolean;
  /** Holds the kept indexes and temporary files. */
  folder: string;
  /** New objects go here. */
  objects: string;
  /** Earlier snapshots, and the user's own objects. */
  borrowed: string[];
}

export interface GitOptions {
  index?: string;
  input?: string;
  cwd?: string;
  /**
   * Git does not store what it can borrow, and touches the borrowed file in its place. So a command that stores is
   * kept from seeing other objects.
   */
  isolated?: boolean;
  env?: Record<string, string>;
}

export class GitError extends Error {
  override readonly name = "GitError";
}

export function gitBytes(store: Store | string, args: string[], options: GitOptions = {}): Buffer {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
  Object.assign(env, { LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_NO_REPLACE_OBJECTS: "1" });
  if (typeof store !== "string") {
    Object.assign(env, {
      GIT_OBJECT_DIRECTORY: store.objects,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: options.isolated
        ? ""
        : store.borrowed.map((path) => JSON.stringify(path)).join(delimiter),
      GIT_INDEX_FILE: options.index ?? join(store.folder, "no-index"),
      ...(!store.isRepository && { GIT_DIR: store.gitDir, GIT_WORK_TREE: store.root }),
    });
  }
  const { status, stdout, stderr, error } = spawnSync("git", [...SETTINGS, ...args], {
    cwd: options.cwd ?? (typeof store === "string" ? store : store.top),
    env: { ...env, ...options.env },
    input: options.input,
    maxBuffer: 1 << 29,
    timeout: TIMEOUT_MS,
  });
  if (errorCode(error) === "ENOENT") throw new GitError("git is not installed");
  if (errorCode(error) === "ETIMEDOUT")
    throw new GitError(`git took more than ${TIMEOUT_MS / 1000} s`, { cause: error });
  if (status === 0) return stdout;
  throw new GitError(
    `git ${args[0]} failed: ${
      String(stderr ?? error)
        .trim()
        .split("\n")[0]
    }`,
  );
}

/** Given a folder in place of a store, git runs there on the user's repository as it is, so it must only read. */
export function git(store: Store | string, args: string[], options?: GitOptions): string {
  return gitBytes(store, args, options).toString();
}

/** For a question to which git's failure is the answer "no". */
export function tryGit(store: Store | string, args: string[], options?: GitOptions): string | undefined {
  try {
    return git(store, args, options).trim();
  } catch (error) {
    if (isGitError(error) && !error.cause) return undefined;
    throw error;
  }
}

/** It goes by name, because the command line and the shim each bundle their own copy of the class. */
export function isGitError(error: unknown): error is GitError {
  return error instanceof Error && error.name === "GitError";
}

/** Splits the output of a command that was given `-z`. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

export function asInput(lines: string[]): string {
  return lines.map((line) => `${line}\0`).join("");
}

export function withTemporaryIndex<T>(store: Store, use: (index: string) => T): T {
  const index = temporaryBeside(join(store.folder, "index"));
  try {
    return use(index);
  } finally {
    for (const path of [index, `${index}.lock`]) rmSync(path, { force: true });
  }
}
