/** What the kernel knows of the project's files. A worktree is named by its path from the main one. */

/** A file's mode and git's id for its content, as in `100644 e69de2…`. Null is a file that does not exist. */
export type Version = string | null;

export interface FileChange {
  path: string;
  /** This is absent for the main worktree. */
  worktree?: string;
  /** No snapshot holds the file, so it was looked at on its own. */
  ignored?: true;
  before: Version;
  after: Version;
}

/** Where a worktree's branch stands. */
export interface Position {
  head?: string;
  /** The commit that an unfinished merge, rebase or cherry-pick is applying. */
  merging?: string;
  /** How many entries the reflog of HEAD has. */
  moves: number;
}

/** The project's files at one moment, as git would see them. */
export interface Snapshot {
  tree: string;
  position: Position;
}

/** A snapshot can fail, and a worktree can have been removed. */
export type SnapshotResult = ({ kind: "taken" } & Snapshot) | { kind: "failed"; problem: string } | { kind: "gone" };

/** Path to SHA-256, or to null for a file that does not exist. */
export type Hashes = Record<string, string | null>;

/** One worktree's files. Every answer that matters is copied into an event, so a replay needs none. */
export interface Files {
  /** Files on disk, ignored ones too. */
  match(globs: string[]): string[];
  hash(paths: string[]): Hashes;
  touchedSince(paths: string[], time: number): string[];
  /** A very large file is hashed only if it changed after `since`. */
  snapshot(since?: number): SnapshotResult;
  /** The tree of the last commit. */
  committedTree(): string;
  /** The tree that the branch's upstream has, if it has one. */
  pushedTree(): string | undefined;
  /** Returns undefined if one of the trees is no longer stored. */
  diff(from: string, to: string): FileChange[] | undefined;
  versionsIn(tree: string, paths: string[]): Record<string, Version>;
  /** The present version of a file that no snapshot holds. */
  ignoredVersion(path: string): Version;
  /** The tree that results from making the changes in `tree`. */
  withChanges(tree: string, changes: Pick<FileChange, "path" | "after">[]): string;
  /** The files whose present content a pull, a merge or a checkout has brought in. */
  incoming(from: Position, to: Snapshot): string[];
  /** For each change, a value that stays the same when the same edit is made to another version of the file. */
  fingerprints(changes: FileChange[]): (string | undefined)[];
}
