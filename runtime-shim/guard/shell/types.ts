/** What a shell command would do, as far as its text shows. */
import type { Search } from "../../../core/action.ts";

/** Stands in a word for the part whose value is not known. */
export const UNKNOWN = "\0";

export interface Word {
  /** The value. If it is not `known`, this is the best guess. */
  text: string;
  known: boolean;
  /** It is not known, but it cannot be a flag. */
  isName?: boolean;
  /** It is not known, but it is quoted, so it stays one argument. */
  isSingle?: boolean;
  /** It stands for each file that these patterns match, as `{}` does in `find`. */
  patterns?: string[];
}

/** `read` changes nothing. `fetch` changes nothing, but asks the network. */
export type Access = "read" | "fetch";

export interface FileEffect {
  path: Word;
  /** Everything below the path is changed too. */
  tree?: boolean;
  /** The entry itself is changed, not what it links to. */
  entry?: boolean;
  /** What is there is deleted, at any depth. */
  removes?: boolean;
  /** One file is lost: it is deleted, or what it held is written over. */
  discards?: "entry" | "content";
}

export interface FileWrite extends FileEffect {
  cwd: string;
}

export interface FileRead {
  path: Word;
  /** The program takes all that is in a folder. */
  tree?: boolean;
  /** Nothing says that this operand is a file, so it counts only if there is one. */
  isGuess?: boolean;
  search?: Search;
}

export function literal(text: string): Word {
  return { text, known: true };
}

/** A word as a path, with a plain name in place of each part that is not known. */
export function bestGuess({ text }: Word): string {
  return text.includes(UNKNOWN) ? text.replaceAll(UNKNOWN, "_") : text;
}

export function joinWords(words: Word[]): Word {
  return { text: words.map(({ text }) => text).join(" "), known: words.every(({ known }) => known) };
}

export function showWords(words: Word[]): string {
  const text = joinWords(words).text.replaceAll(UNKNOWN, "…");
  // Later words can be file contents, and this text is journalled.
  return text.length > 80 || text.includes("\n") ? `${text.slice(0, 80).split("\n")[0]}…` : text;
}
