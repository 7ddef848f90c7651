/** What a shell command would do, as far as its text shows. */

/** Stands in a word for the part whose value is not known. */
export const UNKNOWN = "\0";

export interface Word {
  /** The value. If it is not `known`, this is the best guess. */
  text: string;
  known: boolean;
}

export interface Invocation {
  /** The bare name of the program, in lower case. */
  program: string;
  /** The program as it was written, then its arguments. */
  words: Word[];
  /**
   * `carrier`: it only runs another command, which is listed too.
   * `implied`: a launcher such as `npx` or `sudo` would run it, and the launcher is what a role must be allowed.
   */
  layer: "plain" | "carrier" | "implied";
}

export interface FileEffect {
  path: Word;
  /** Everything below the path is changed too. */
  tree?: boolean;
  /** The entry itself is changed, not what it links to. */
  entry?: boolean;
  /** The path is a pattern that the command itself expands. */
  pattern?: boolean;
}

export interface FileWrite extends Omit<FileEffect, "pattern"> {
  cwd: string;
}

export interface Reading {
  invocations: Invocation[];
  writes: FileWrite[];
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

export function literal(text: string): Word {
  return { text, known: true };
}

export function showWords(words: Word[]): string {
  const text = words.map((word) => word.text.replaceAll(UNKNOWN, "…")).join(" ");
  // Later words can be file contents, and this text is journalled.
  return text.length > 80 || text.includes("\n") ? `${text.slice(0, 80).split("\n")[0]}…` : text;
}
