/** What `find` selects, and the commands that it runs on it. */
import { isOption } from "../flags.ts";
import { literal, UNKNOWN, type Word } from "../types.ts";

const RUNS = ["-exec", "-execdir", "-ok", "-okdir"];

function valuesAfter(args: Word[], flag: RegExp): Word[] {
  return args.filter((_word, index) => flag.test(args[index - 1]?.text ?? ""));
}

function startsOfFind(args: Word[]): Word[] {
  const firstTest = args.findIndex(
    (word) => (isOption(word) && !/^-[HLP]$/.test(word.text)) || /^[(!]$/.test(word.text),
  );
  const starts = args.slice(0, firstTest < 0 ? undefined : firstTest).filter((word) => !isOption(word));
  return starts.length > 0 ? starts : [literal(".")];
}

/** One word for each start folder: the folder itself, or the names below it that the tests select. */
export function selectionOfFind(args: Word[]): Word[] {
  const isNegated = args.some(
    ({ text }, index) => /^(?:!|-not)$/.test(text) && !/^-i?path$/.test(args[index + 1]?.text ?? ""),
  );
  const names = isNegated ? [] : valuesAfter(args, /^-i?name$/);
  return startsOfFind(args).map((start) => {
    if (names.length === 0 || ![start, ...names].every(({ known }) => known)) return start;
    return { text: UNKNOWN, known: false, isName: true, patterns: names.map(({ text }) => `${start.text}/**/${text}`) };
  });
}

export function outputsOfFind(args: Word[]): Word[] {
  return valuesAfter(args, /^-f(?:print[0f]?|ls)$/);
}

/** The word that stands for what `find` hands to another command. */
export function foundWord(args: Word[]): Word {
  const patterns = selectionOfFind(args).flatMap((word) => word.patterns ?? []);
  return { text: UNKNOWN, known: false, isName: true, ...(patterns.length > 0 && { patterns }) };
}

export function commandsOfFind(args: Word[]): Word[][] {
  return args.flatMap(({ text }, index) => {
    if (!RUNS.includes(text)) return [];
    const rest = args.slice(index + 1);
    const end = rest.findIndex((word, at) => word.text === ";" || (word.text === "+" && rest[at - 1]?.text === "{}"));
    const fill = (word: Word): Word => {
      if (word.text === "{}") return foundWord(args);
      return word.text.includes("{}") ? { text: word.text.replaceAll("{}", UNKNOWN), known: false } : word;
    };
    return [rest.slice(0, end < 0 ? undefined : end).map(fill)];
  });
}
