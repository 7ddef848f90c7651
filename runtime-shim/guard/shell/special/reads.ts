/** Which files a program shows or copies, where the table's roles cannot say it. */
import { own } from "../../../../core/json.ts";
import { type Command, hasOption, valuesOf } from "../command.ts";
import { readsAt } from "../reads.ts";
import type { FileRead, Word } from "../types.ts";
import { keyOf } from "./names.ts";
import { endsOfTransfer } from "./writes.ts";

type Reads = (command: Command) => FileRead[];

/** The part of each word that the pattern's group captures. */
function captured(words: Word[], pattern: RegExp): Word[] {
  return words.flatMap((word) => {
    const text = pattern.exec(word.text)?.[1];
    return text === undefined ? [] : { ...word, text };
  });
}

const copies: Reads = (command) => readsAt(endsOfTransfer(command).sources, { tree: true });
/** `HEAD:.env` names a file too. */
const gitShows: Reads = ({ operands }) => readsAt(captured(operands, /^[^:]*:(.+)$/));

export const SPECIAL_READS: Record<string, Reads> = {
  cp: copies,
  mv: copies,
  ln: copies,
  install: copies,
  rsync: copies,
  scp: copies,
  tar: (command) => (hasOption(command, "-c -r -u") ? readsAt(command.operands, { tree: true }) : []),
  zip: ({ operands }) => readsAt(operands.slice(1), { tree: true }),
  dd: ({ operands }) => readsAt(captured(operands, /^if=(.+)/)),
  curl: (command) =>
    readsAt([
      ...captured(valuesOf(command, "-d -F -H"), /^(?:[\w-]*=?)[@<]([^;]+)/),
      ...captured(command.operands, /^file:\/\/(.+)/),
    ]),
  "git show": gitShows,
  "git cat-file": gitShows,
  "git log": (command) => (hasOption(command, "-p") ? readsAt(command.operands) : []),
};

export function specialReadsOf(command: Command): FileRead[] | undefined {
  return own(SPECIAL_READS, keyOf(command))?.(command);
}
