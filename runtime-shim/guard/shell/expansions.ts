/** Turns a parsed word into the arguments that the shell would make of it. */
import type { Word as WordNode, WordPart } from "unbash";
import { expandHome } from "../../../core/paths.ts";
import { expandPattern } from "../../workspace.lazy.ts";
import { literal, UNKNOWN, type Word } from "./types.ts";

const MAX_ALTERNATIVES = 256;

export interface WordScope {
  cwds: string[];
  /** The values that a variable may hold. Only those the shell itself sets are certain. */
  variable(name: string): Word[] | undefined;
}

interface Piece extends Word {
  /** The same text as a glob pattern, in which only unquoted wildcards are active. */
  pattern: string;
  isGlob?: boolean;
  /** An unquoted variable's value falls apart at its spaces. */
  splits?: boolean;
}

/** Commands whose output is a name or a number, and never a flag. */
const PRINTS_A_NAME =
  /^\$\((?:git (?:merge-base|rev-parse(?: --(?:show-toplevel|short|abbrev-ref|verify))?|describe(?: --tags| --abbrev=0)*|branch --show-current)(?: \w[\w./^~-]*)*|git (?:log|rev-list)(?: -\d+| -n ?\d+| --max-(?:count|parents)=\d+)*(?: --(?:format|pretty)=(?:format:)?%[Hh])(?: \w[\w./^~-]*)*|git rev-list(?: -\d+| -n ?\d+| --max-(?:count|parents)=\d+| --count| --tags)*(?: \w[\w./^~-]*)*|seq(?: \d+){1,3}|date \+[%\w-]+|(?:which|command -v) \w+|whoami|nproc|wc -[lcw] < [\w./-]+)\)$/;

function plain(text: string, known = true): Piece {
  return { text, known, pattern: text.replace(/[\\*?[\]{}()!|+@]/g, "\\$&") };
}

const UNKNOWN_PIECES = [plain(UNKNOWN, false)];

function combine(lists: Piece[][]): Piece[] {
  return lists.reduce(
    (heads, tails) =>
      heads.length * tails.length > MAX_ALTERNATIVES
        ? UNKNOWN_PIECES
        : heads.flatMap((head) =>
            tails.map((tail) => ({
              text: head.text + tail.text,
              pattern: head.pattern + tail.pattern,
              known: head.known && tail.known,
              isGlob: head.isGlob || tail.isGlob,
              splits: head.splits || tail.splits,
              isName:
                [head, tail].every((each) => each.known || each.isName) &&
                !(head.text + tail.text).startsWith("-") &&
                !(head.isName && tail.text.startsWith("-")),
            })),
          ),
    [plain("")],
  );
}

function alternativesOf(part: WordPart, scope: WordScope, quoted: boolean): Piece[] {
  const variable = (name: string): Piece[] =>
    scope.variable(name)?.map(({ text, known, isName }) => ({ ...plain(text, known), isName, splits: !quoted })) ??
    UNKNOWN_PIECES;
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [plain(part.value, !part.value.includes(UNKNOWN))];
    case "DoubleQuoted":
    case "LocaleString":
      return combine(part.parts.map((inner) => alternativesOf(inner, scope, true)));
    case "Glob":
      return /[$`'"\\]/.test(part.text)
        ? UNKNOWN_PIECES
        : [{ text: part.text, pattern: part.text, known: true, isGlob: true }];
    case "BraceExpansion": {
      const list = /^\{([\w./@%+=:,*?-]*,[\w./@%+=:,*?-]*)\}$/.exec(part.text)?.[1];
      return (
        list?.split(",").map((text) => ({ text, pattern: text, known: true, isGlob: /[*?]/.test(text) })) ??
        UNKNOWN_PIECES
      );
    }
    case "SimpleExpansion":
      return variable(part.text.slice(1));
    case "ParameterExpansion":
      if (/^\$\{TMPDIR:?-\/tmp\/?\}$/.test(part.text)) return variable("TMPDIR");
      return part.operation || part.prefix || part.index ? UNKNOWN_PIECES : variable(part.parameter);
    case "CommandExpansion":
      if (part.text === "$(pwd)") return variable("PWD");
      if (
        /^\$\(mktemp(?: -[dqtu]+| --directory| -p \/tmp| --suffix[= ][\w.-]+)*(?: "?(?:\/tmp\/|\$\{?TMPDIR(?::-\/tmp)?\}?\/)?[\w.-]+"?)?\)$/.test(
          part.text,
        )
      )
        return [plain(`/tmp/tmp.${UNKNOWN}`, false)];
      return PRINTS_A_NAME.test(part.text) ? [{ ...plain(UNKNOWN, false), isName: true }] : UNKNOWN_PIECES;
    case "ProcessSubstitution":
      return [plain("/dev/fd/63")];
    default:
      return UNKNOWN_PIECES;
  }
}

function expandPiece(piece: Piece, scope: WordScope, atHome: boolean): Word[] {
  const home = (text: string): string => (atHome ? expandHome(text) : text);
  const text = home(piece.text);
  const known = piece.known && !(atHome && text.startsWith("~"));
  if (piece.splits && /\s/.test(text))
    return text
      .trim()
      .split(/\s+/)
      .map((each) => ({ text: each, known: false }));
  if (!piece.isGlob) return [{ text, known, isName: piece.isName }];
  if (text.includes(UNKNOWN)) return [{ text, known }];
  // Without `globstar`, two stars are one.
  const pattern = home(piece.pattern).replace(/\*{2,}/g, "*");
  const matches = scope.cwds.flatMap((cwd) => expandPattern(cwd, pattern, false));
  return (matches.length > 0 ? matches : [text]).map((each) => ({ text: each, known }));
}

/** What a variable is set to. It may later be split at any space, so its quotes say nothing about it. */
export function expandValue(node: WordNode, scope: WordScope): Word[] {
  const pieces = node.parts
    ? combine(node.parts.map((part) => alternativesOf(part, scope, false)))
    : [plain(node.value)];
  const words = pieces.flatMap((piece) => expandPiece(piece, scope, node.text.startsWith("~")));
  return words.map((word) => (word.known ? literal(word.text) : word));
}

export function expandArgument(node: WordNode, scope: WordScope): Word[] {
  const isSingle =
    node.parts?.every((part) => /^(?:Literal|SingleQuoted|DoubleQuoted)$/.test(part.type)) && !node.text.includes("@");
  // Quoted text that starts with a plain character is no flag, whatever follows.
  const isName = isSingle && /^["']?[\w./]/.test(node.text);
  return expandValue(node, scope).map((word) =>
    word.known ? word : { ...word, isSingle, isName: word.isName || isName },
  );
}
