import type { Report } from "../diagnostics/report.ts";
import { ID, toId } from "../lower/names.ts";
import type { Imported } from "./documents.ts";

const SYMBOLS: [RegExp, string][] = [
  [/(?<=\w)\+\+/g, "pp"],
  [/(?<=\p{L})#/gu, "sharp"],
  [/(?<![\w.])\.(?=net\b)/gi, "dot"],
];

/** An id that keeps apart the names that only a symbol tells apart, such as `C#` and `C++`. */
export function tellingId(name: string): string {
  return toId(SYMBOLS.reduce((text, [symbol, word]) => text.replace(symbol, word), name));
}

export interface Claim {
  /** The id to try first. Default: one made of the name. */
  wanted?: string;
  /** Ids that say where the thing came from, for when another has the wanted one. */
  otherwise?: string[];
  /** Nothing refers to it by name, so `find` does not know it. */
  isHidden?: boolean;
}

/** Gives out ids. A name that is taken gets a word or a number, so that no file is lost. */
export class Names {
  private readonly reserved: Set<string>;
  private readonly taken = new Set<string>();
  private readonly known = new Map<string, string>();
  private readonly report: Report;

  constructor(reserved: string[], report: Report) {
    this.reserved = new Set([...reserved, "readme"].map(toId));
    this.report = report;
  }

  isFree(id: string): boolean {
    return !this.reserved.has(toId(id)) && !this.taken.has(toId(id));
  }

  claim(name: string, document: Imported, { wanted = tellingId(name), otherwise = [], isHidden }: Claim = {}): string {
    const telling = this.taken.has(toId(wanted)) ? otherwise.filter((each) => ID.test(each.replace(/[./]/g, "-"))) : [];
    let id = [wanted, ...telling].find((each) => this.isFree(each)) ?? wanted;
    for (let number = 2; !this.isFree(id); number++) id = `${wanted.replace(/([^/]{42})[^/]*$/, "$1")}-${number}`;
    if (id !== wanted) this.report.add("import-renamed", document.at("name"), { name, id });
    this.taken.add(toId(id));
    if (!isHidden) this.alias(name, id);
    return id;
  }

  /** Takes over an id that the pack has already. */
  assume(id: string): void {
    this.taken.add(toId(id));
    this.alias(id, id);
  }

  alias(name: string, id: string): void {
    if (!this.known.has(tellingId(name))) this.known.set(tellingId(name), id);
  }

  /** The id that the first thing of this name was given. */
  find(name: string): string | undefined {
    return this.known.get(tellingId(name));
  }
}
