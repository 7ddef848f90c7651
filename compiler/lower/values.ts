/** The small notations of a pack: lists, globs, command prefixes and times. */

import type { Report, Where } from "../diagnostics/report.ts";
import { LIMITS } from "../limits.ts";
import type { Texts } from "../schema/values.ts";

/** Gives the position of each item of a list. */
type ListRef = { at(index: number): Where };

/** Reads a list of sentences. A single text is one item, whatever commas it holds. */
export function listOf(given: Texts | undefined): string[] {
  return (typeof given === "string" ? [given] : (given ?? [])).map((text) => text.trim());
}

/** Reads a list of names. A single text is split at its commas, except those inside brackets. */
export function itemsOf(given: Texts | undefined): string[] {
  if (given === undefined) return [];
  const items = typeof given === "string" ? given.split(/[,，](?![^{(]*[})])/) : given;
  return listOf(items).filter(Boolean);
}

export function globsOf(given: Texts | undefined, ref: ListRef, report: Report): string[] {
  return itemsOf(given).map((written, index) => {
    const glob = written
      .normalize("NFC")
      .replace(/\\(?![[\](){}])/g, "/")
      .replace(/^(!?)(?:\.\/)+/, "$1")
      .replace(/\/$/, "/**");
    if (/^!?(?:\/|~\/|[a-z]:\/|$)/i.test(glob) || glob.split("/").includes(".."))
      report.add("glob-invalid", ref.at(index), { glob: written });
    const alternatives = (glob.match(/\{[^{}]*/g) ?? []).reduce(
      (count, part) => count * (part.includes("..") ? 64 : part.split(",").length),
      1,
    );
    if (glob.length > LIMITS.globChars || alternatives > LIMITS.globAlternatives)
      report.add("limit-exceeded", ref.at(index), {
        what: "The glob",
        limit: `${LIMITS.globChars} characters and ${LIMITS.globAlternatives} alternatives`,
      });
    return glob === "." ? "**" : glob;
  });
}

export function prefixesOf(given: Texts | undefined, ref: ListRef, report: Report): string[] {
  return itemsOf(given).map((written, index) => {
    // `git push:*` and `git push *` are how hosts spell a prefix.
    const prefix = written
      .replace(/[: ]\*$/, "")
      .trim()
      .replace(/\s+/g, " ");
    if (/[*?|&;<>()$`'"\\]|^\w+=|^$/.test(prefix)) report.add("prefix-invalid", ref.at(index), { prefix: written });
    return prefix;
  });
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000, d: 86_400_000 };

/** A bare number counts seconds. */
export function millisecondsOf(time: string | number): number {
  if (typeof time === "number") return Math.ceil(time * 1000);
  return Math.ceil(
    [...time.matchAll(/([\d.]+) ?([a-z]+)/g)].reduce(
      (sum, [, amount, unit]) => sum + Number(amount) * (UNIT_MS[unit as string] ?? 0),
      0,
    ),
  );
}

/** An expression may also be written inside `${{ }}`, as other workflow languages have it. */
export function expressionOf(given: unknown): string {
  return typeof given === "string"
    ? given
        .trim()
        .replace(/^\$\{\{(.*)\}\}$/s, "$1")
        .trim()
    : JSON.stringify(given ?? true);
}
