/** Reads the flag lists of the table of programs. */
import { itemsOf } from "../../../core/items.ts";
import type { Word } from "./types.ts";

export interface Flag {
  /** The first is its name. */
  spellings: string[];
  /** What its value is, or the empty text if that is not said. Absent if it takes none. */
  value?: string;
}

const parsedLists = new Map<string, Flag[]>();

export function flagsIn(list = ""): Flag[] {
  const flags =
    parsedLists.get(list) ??
    itemsOf(list).map((item): Flag => {
      const [spellings = "", value] = item.split("=");
      return { spellings: spellings.split("|"), value };
    });
  parsedLists.set(list, flags);
  return flags;
}

/** Most programs take the start of a long flag for the whole. */
export function findFlag(flags: Flag[], spelling: string): Flag | undefined {
  const exact = flags.find(({ spellings }) => spellings.includes(spelling));
  if (exact || !spelling.startsWith("--")) return exact;
  return flags.find(({ spellings }) => spellings.some((each) => each.startsWith(spelling)));
}

export function isOption({ text }: Word): boolean {
  return text.startsWith("-") && text !== "-";
}

/** Whether an argument could be this flag: alone, in a cluster, with a value, or shortened. */
export function couldBeFlag(text: string, flag: string, singleDash = false): boolean {
  const [name = ""] = text.split("=");
  if (singleDash && name.replace(/^--/, "-") === flag) return true;
  if (flag.startsWith("--")) return name.startsWith("--") && name.length > 2 && flag.startsWith(name);
  return !singleDash && /^-[^-]/.test(text) && (/^-\w*/.exec(text)?.[0] ?? "").includes(flag.slice(1), 1);
}
