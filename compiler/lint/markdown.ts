/** Lint rules that need a body parsed. That is slow, so a body is parsed only if a rule could apply. */
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { toString as textOf } from "mdast-util-to-string";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { visit } from "unist-util-visit";
import { relativeInside } from "../../core/paths.ts";
import type { Report } from "../diagnostics/report.ts";
import type { SourceFile } from "../load/source.ts";
import { whereAt } from "./text.ts";

const parser = unified().use(remarkParse);
const RELATIVE_LINK = /\](?:\(|: *)\s*<?(?![a-z][\w+.-]*:|[#/])/i;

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
  const headings: string[] = [];
  // An agent works from the project's root, so a path from there is as good as one from the file.
  const exists = (path: string): boolean =>
    [resolve(dirname(join(root, file.name)), path), resolve(root, path)].some(
      (each) => [root, pack].some((folder) => relativeInside(folder, each) !== undefined) && existsSync(each),
    );
  visit(parser.parse(body), (node) => {
    if (node.type === "heading") headings.push(textOf(node).toLowerCase());
    const path = "url" in node ? pathIn(node.url) : undefined;
    if (path && !exists(path))
      report.add("link-broken", whereAt(file, start + (node.position?.start.offset ?? 0)), { path });
  });
  for (const heading of sections) {
    const wanted = heading.replace(/^#+\s*/, "").toLowerCase();
    if (!headings.some((each) => each.includes(wanted)))
      report.add("section-missing", whereAt(file, start), { heading });
  }
}
