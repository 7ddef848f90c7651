import type { Command as CommandNode } from "unbash";
import type { Command } from "./command.ts";
import type { Access, FileRead, FileWrite, Word } from "./types.ts";

export interface Invocation {
  command: Command;
  /** The text that it is given on standard input, where the line shows it. */
  input: Word[];
  /**
   * `carrier`: it only runs another command, which is listed too.
   * `implied`: a launcher such as `npx` or `sudo` would run it, and the launcher is what a role must be allowed.
   */
  layer: "plain" | "carrier" | "implied";
  access?: Access;
  /** For a cmdlet: the POSIX command that does the same, by which a role may be allowed it too. */
  sameAs?: Command[];
  /** The command as it was parsed, if it stands in the line by itself and not behind a launcher. */
  syntax?: CommandNode;
  /** The next command of its pipeline. */
  reader?: Invocation;
  /** It runs here, and what it prints is neither captured nor sent to a file. */
  isShown?: boolean;
}

/** All that the text of a command line shows of what it would do. */
export interface Analysis {
  invocations: Invocation[];
  writes: FileWrite[];
  /** What it deletes or writes over, also from a package's script or an inline program. */
  removals: FileWrite[];
  /** Worked out on demand, since a pattern may take a walk through the project. */
  reads: { cwd: string; list(): FileRead[] }[];
  urls: Word[];
  /** The commits that git would fill the work tree from. No `commit` stands for an empty work tree. */
  checkouts: { commit?: Word; cwds: string[] }[];
  /** What could not be worked out. A narrowed shell refuses a command that has any. */
  unresolved: string[];
  /** Programs in other languages that the command hands to an interpreter. */
  inlineCode: string[];
  /** The bodies of its here-documents, which are file contents and must stay out of the journal. */
  documents: string[];
  /** What in it would run commands that are typed in later. */
  interactive?: string;
  parseError?: string;
}

export function emptyAnalysis(): Analysis {
  return {
    invocations: [],
    writes: [],
    removals: [],
    reads: [],
    urls: [],
    checkouts: [],
    unresolved: [],
    inlineCode: [],
    documents: [],
  };
}
