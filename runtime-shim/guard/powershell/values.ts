/** What PowerShell's expressions and pipelines stand for, and the files that cmdlets take them to mean. */
import { basename, dirname, resolve } from "node:path";
import { expandHome } from "../../../core/paths.ts";
import { expandPattern } from "../../workspace.lazy.ts";
import type { WordScope } from "../shell/expansions.ts";
import { isFolder } from "../shell/folders.ts";
import { literal, UNKNOWN, type Word } from "../shell/types.ts";
import { outsideSubset } from "./syntax.ts";

/** The entries of a folder whose names match one of the wildcards. */
export interface Listing {
  folder: string;
  names: string[];
  isRecursive: boolean;
}

export interface Value extends Word {
  /** It is a file or a folder, and not just the text of its name. */
  isItem?: boolean;
  /** It was looked up, which may have yielded nothing. */
  mayBeAbsent?: boolean;
  /** It is where the shell stands, so it surely has a `Path`. */
  isLocation?: boolean;
  listing?: Listing;
}

export const SOMETHING: Value = { text: UNKNOWN, known: false };
export const WILDCARD = /[*?[]/;
/** These drives hold no files, or hold them under another name. */
const OTHER_DRIVE = /^[a-z]\w+:(?!\/\/)/i;

export function locationOf(scope: WordScope): Value[] {
  return (scope.variable("PWD") ?? []).map((value) => ({ ...value, isLocation: true }));
}

export function guess(value: Value): Value {
  return { ...value, known: false, isName: value.isName || (value.known && !value.text.startsWith("-")) };
}

/** The text of several values in a row. One that may be many things yields a guess for each. */
export function concatenate(parts: Value[][]): Value[] {
  const choices = parts.reduce((count, values) => count * values.length, 1);
  const isName = ([first]: Value[]): boolean => first?.isName === true || /^[\w./\\]/.test(first?.text ?? "");
  const rows = parts
    .map((values) => (values.length === 1 || (choices > 0 && choices <= 64) ? values : [SOMETHING]))
    .reduce<Value[][]>((heads, values) => heads.flatMap((head) => values.map((value) => [...head, value])), [[]]);
  return rows.map((row) => {
    const known = choices === 1 && row.every((value) => value.known && !value.mayBeAbsent);
    const text = row.map((value) => value.text).join("");
    return known ? literal(text) : { text, known, isSingle: true, isName: isName(row) };
  });
}

/** PowerShell's wildcards ignore letter case on every system, and know no braces or groups. */
function globOf(wildcard: string): string {
  const eitherCase = (name: string): string =>
    name.replace(/\[[^\]]*\]|[a-z]/gi, (text) =>
      text.length > 1 ? "?" : `[${text.toLowerCase()}${text.toUpperCase()}]`,
    );
  const names = wildcard
    .replace(/[{}()!|+@]/g, "\\$&")
    .replace(/\*+/g, "*")
    .split("/");
  return names.map((name) => (WILDCARD.test(name) ? eitherCase(name) : name)).join("/");
}

export function listed(listing: Listing): Value {
  const folder = listing.folder.replaceAll("\\", "/").replace(/[*?[\]{}()!|+@]/g, "\\$&");
  const patterns = listing.names.map((name) => `${folder}/${listing.isRecursive ? "**/" : ""}${globOf(name)}`);
  return { ...SOMETHING, isName: true, isItem: true, listing, patterns };
}

/** A cmdlet takes either slash on every system, and `~` even in quotes. */
export function asPath(value: Value): Value {
  const text = value.text.replaceAll("\\", "/").replace(/^(?:[\w.]+\/)?FileSystem::/i, "");
  if (OTHER_DRIVE.test(text)) outsideSubset(`the drive \`${OTHER_DRIVE.exec(text)?.[0]}\``);
  return { ...value, text: expandHome(text) };
}

/** The files that a path stands for. One that matches nothing stands for itself, since it may be made first. */
export function filesOf(path: Value, cwds: string[], takesWildcards: boolean): Value[] {
  const isPattern = takesWildcards && WILDCARD.test(path.text) && !path.text.includes(UNKNOWN);
  const patterns = path.patterns ?? (isPattern ? [globOf(path.text)] : undefined);
  if (!patterns) return [path];
  const matches = cwds.flatMap((cwd) => patterns.flatMap((pattern) => expandPattern(cwd, pattern, true)));
  const known = path.known || path.patterns !== undefined;
  return matches.length > 0 || path.patterns ? matches.map((text) => ({ text, known })) : [path];
}

/** What `Get-ChildItem` finds at a path. */
export function childrenOf(path: Value, cwds: string[], filters: Value[], isRecursive: boolean): Value[] {
  if (!path.known && !path.patterns && path.text.includes(UNKNOWN))
    return [{ ...SOMETHING, isName: true, isItem: true }];
  const isFiltered = filters.length > 0 && filters.every(({ known }) => known);
  const names = isFiltered ? filters.map(({ text }) => text) : ["*"];
  return cwds.flatMap((cwd) => {
    const foldersAt = (value: Value): string[] =>
      filesOf(value, [cwd], true)
        .map(({ text }) => resolve(cwd, text))
        .filter(isFolder);
    const inside = (): Value[] => foldersAt(path).map((folder) => listed({ folder, names, isRecursive }));
    const name = basename(path.text);
    if (path.patterns || (!WILDCARD.test(name) && foldersAt(path).length > 0)) return inside();
    // The last part of any other path is a filter.
    const own = name === "*" ? names : [name];
    const beside = foldersAt({ ...path, text: dirname(path.text) }).map((folder) =>
      listed({ folder, names: own, isRecursive }),
    );
    if (beside.length === 0) return [{ ...path, isItem: true, mayBeAbsent: true }];
    return isRecursive && name !== "*" ? [...beside, ...inside()] : beside;
  });
}
