/** Lint rules that need a body parsed. That is slow, so a body is parsed only if a rule could apply. */
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { memoize } from "../../core/memoize.ts";
import { relativeInside } from "../../core/paths.ts";
import type { Report } from "../diagnostics/report.ts";
import type { SourceFile } from "../load/source.ts";
import { outlineOf } from "./outline.ts";
import { whereAt } from "./text.ts";

const RELATIVE_LINK = /\][(:]\s*<?(?![a-z][\w+.-]*:|[#/])/i;

export interface MarkdownFile {
  file: SourceFile;
  body: string;
  /** The folder of the pack that it belongs to. */
  pack: string;
  sections: string[];
}

function pathIn(url: string): string | undefined {
  if (/^(?:[a-z][\w+.-]*:|[#/]|$)|[{}$<>*]/i.test(url)) return undefined;
  const path = url.replace(/[#?].*/s, "");
  // A bare word in a link's place, as in [text](url), is a template for the model to fill.
  if (!/[./]/.test(path)) return undefined;
  return unescapeUrl(path);
}

export function lintMarkdown(root: string, { file, body, pack, sections }: MarkdownFile, report: Report): void {
  if (sections.length === 0 && !RELATIVE_LINK.test(body)) return;
  const start = file.text.length - body.length;
  const { headings, links } = outlineOf(body);
  // An agent works from the project's root, so a path from there is as good as one from the file.
  const exists = memoize((path) =>
    [resolve(dirname(join(root, file.name)), path), resolve(root, path)].some(
      (each) => [root, pack].some((folder) => relativeInside(folder, each) !== undefined) && existsSync(each),
    ),
  );
  for (const { url, offset } of links) {
    const path = pathIn(url);
    if (path && !exists(path)) report.add("link-broken", whereAt(file, start + offset), { path });
  }
  for (const heading of sections) {
    const wanted = heading.replace(/^#+\s*/, "").toLowerCase();
    if (!headings.some((each) => each.toLowerCase().includes(wanted)))
      report.add("section-missing", whereAt(file, start), { heading });
  }
}
