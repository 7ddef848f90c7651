/** The small notations of a pack: lists, globs, command prefixes and times. */

import { domainToASCII } from "node:url";
import { wordsOfPattern } from "../../core/command-pattern.ts";
import { unicodePattern } from "../../core/unicode-pattern.ts";
import { isExclusion } from "../../core/wildcards.ts";
import type { Report, Where } from "../diagnostics/report.ts";
import { LIMITS } from "../limits.ts";
import type { Texts } from "../schema/values.ts";

/** What a word processor puts in: an invisible character, a curly quote, a long dash. */
const TYPOGRAPHIC_MARK = unicodePattern(String.raw`(?!-)[\p{Cf}\p{Pi}\p{Pf}\p{Pd}]`);
const DOMAIN = unicodePattern(String.raw`^[\p{L}\p{N}*_.-]+$`);

/** Gives the position of each item of a list. */
type ListRef = { at(index: number): Where };

/** Reads a list of sentences. A single text is one item, whatever commas it holds. */
export function listOf(given: Texts | undefined): string[] {
  return (typeof given === "string" ? [given] : (given ?? [])).map((text) => text.trim());
}

/** Splits a text, but not inside these brackets, which are given as pairs such as `()`. */
export function splitOutside(text: string, separator: RegExp, brackets: string[]): string[] {
  const items = [""];
  const beforeOpening = new RegExp(`(?=[${brackets.map(([opening]) => opening).join("")}])`);
  for (const part of text.split(beforeOpening)) {
    const closed = 1 + Math.max(...brackets.map((pair) => part.lastIndexOf(pair.charAt(1))));
    const [continued, ...others] = part.slice(closed).split(separator);
    items[items.length - 1] += part.slice(0, closed) + continued;
    for (const item of others) items.push(item);
  }
  return items;
}

/** Reads a list of names. A single text is split at its commas, except those inside brackets. */
export function itemsOf(given: Texts | undefined): string[] {
  if (given === undefined) return [];
  const items = typeof given === "string" ? splitOutside(given, /[,，]/, ["{}", "()"]) : given;
  return listOf(items).filter(Boolean);
}

/** A name or a pattern never holds a wide comma or stands in curly quotes, though YAML takes both for plain text. */
export function splitItems(given: Texts | undefined): string[] {
  return itemsOf(given)
    .flatMap((item) => item.split(/[，、；]/))
    .map((item) =>
      item
        .trim()
        .replace(/^[“”‘’„「«`](.*)[“”‘’」»`]$/s, "$1")
        .trim(),
    )
    .filter(Boolean);
}

function countAlternatives(pattern: string): number {
  return (pattern.match(/\{[^{}]*/g) ?? []).reduce(
    (count, part) => count * (part.includes("..") ? 64 : part.split(",").length),
    1,
  );
}

/** With `anywhere`, a glob may start in the home folder or at the root. */
export function globsOf(given: Texts | undefined, ref: ListRef, report: Report, { anywhere = false } = {}): string[] {
  return (anywhere ? splitItems(given) : itemsOf(given)).map((written, index) => {
    const glob = written
      .normalize("NFC")
      .replace(/\\(?![[\](){}])/g, "/")
      .replace(/^(!?)(?:\.\/)+/, "$1")
      .replace(/^(!?)\$(?:HOME|\{HOME\})\//, "$1~/")
      .replace(/\/$/, "/**");
    if (
      (anywhere ? /^!?(?:~(?!\/)|[$%][A-Z{]|[a-zA-Z]:\/|$)|.\/\.?\// : /^!?(?:\/|~\/|[a-z]:\/|$)/i).test(glob) ||
      glob.split("/").includes("..")
    )
      report.add("glob-invalid", ref.at(index), { glob: written });
    if (glob.length > LIMITS.globChars || countAlternatives(glob) > LIMITS.globAlternatives)
      report.add("limit-exceeded", ref.at(index), {
        what: "The glob",
        limit: `${LIMITS.globChars} characters and ${LIMITS.globAlternatives} alternatives`,
      });
    return glob === "." ? "**" : glob.slice(0, LIMITS.globChars);
  });
}

export function commandsOf(given: Texts | undefined, ref: ListRef, report: Report): string[] {
  return itemsOf(given).flatMap((item, index) =>
    splitItems([item]).map((written) => {
      if (written.length > LIMITS.commandChars) {
        report.add("limit-exceeded", ref.at(index), {
          what: "The command",
          limit: `${LIMITS.commandChars} characters`,
        });
        return "too-long";
      }
      // `git push:*` and `git push *` are how hosts spell a prefix.
      const prefix = written
        .normalize("NFKC")
        .replace(/^([^*]+)[: ]\*$/, "$1")
        .replace(/^!\s+/, "!")
        .replace(/\s+/g, " ")
        .trim();
      const words = wordsOfPattern(prefix.replace(/^!/, ""));
      const unquoted = prefix.replace(/(?<= )(?:"[^"]+"|'[^']+')(?= |$)/g, "x");
      const hasStrayMark =
        /[?|&;<>()$`'"\\]|,(?: |$)/.test(unquoted) ||
        TYPOGRAPHIC_MARK.test(unquoted) ||
        /[{}]/.test(unquoted.replace(/\{[^{} ]*,[^{} ]*\}/g, ""));
      if (hasStrayMark || /^\w+=|^-|^$|[:,]$/.test(words[0] ?? ""))
        report.add("prefix-invalid", ref.at(index), { prefix: written });
      if (countAlternatives(prefix) > LIMITS.globAlternatives) {
        report.add("limit-exceeded", ref.at(index), {
          what: "The command",
          limit: `${LIMITS.globAlternatives} alternatives`,
        });
        return words[0]?.replace(/[{}]/g, "") ?? "";
      }
      return prefix;
    }),
  );
}

/** An address stands for its host, if it has no path. */
export function domainsOf(given: Texts | undefined, ref: ListRef, report: Report): string[] {
  const indexes = new Map(
    itemsOf(given)
      .map((item, index) => [item, index] as const)
      .reverse(),
  );
  return splitItems(given).map((written) => {
    const [, sign = "", host = ""] =
      /^(!?)\s*(?:[a-z]+:\/\/)?(.*?)\.?(?:\/\**)?$/i.exec(written.normalize("NFKC")) ?? [];
    const domain = DOMAIN.test(host) ? domainToASCII(host) || host.toLowerCase() : undefined;
    if (domain === undefined) report.add("domain-invalid", ref.at(indexes.get(written) ?? -1), { domain: written });
    return sign + (domain ?? host);
  });
}

/** A list of nothing but exceptions means everything else. */
export function orEverything(list: string[], everything: string): string[] {
  return list.length > 0 && list.every(isExclusion) ? [everything, ...list] : list;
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
