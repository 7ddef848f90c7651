import type { Report } from "../diagnostics/report.ts";
import { toId } from "../lower/names.ts";
import type { Imported } from "./documents.ts";

/** Gives out ids. A name that is taken gets a number, so that no file is lost. */
export class Names {
  private readonly taken: Set<string>;
  private readonly known = new Map<string, string>();
  private readonly report: Report;

  constructor(reserved: string[], report: Report) {
    this.taken = new Set([...reserved, "readme"]);
    this.report = report;
  }

  claim(name: string, document: Imported): string {
    const wanted = toId(name);
    let id = wanted;
    for (let number = 2; this.taken.has(id); number++) id = `${wanted.slice(0, 42)}-${number}`;
    if (id !== wanted) this.report.add("import-renamed", document.at("name"), { name, id });
    this.taken.add(id);
    this.alias(name, id);
    return id;
  }

  alias(name: string, id: string): void {
    if (!this.known.has(toId(name))) this.known.set(toId(name), id);
  }

  /** The id that the first thing of this name was given. */
  find(name: string): string | undefined {
    return this.known.get(toId(name));
  }
}
