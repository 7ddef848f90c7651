/** The one HTML document, live or exported. */

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { printable } from "../runtime-shim/cli/terminal.ts";
import { toolchain } from "../toolchain.ts";

/** A control or direction character from an agent could make a command read as another, so each is spelt out. */
export function toJson(value: unknown): string {
  const visible = (_key: string, each: unknown): unknown =>
    typeof each === "string" ? printable(each.replaceAll("\r\n", "\n")) : each;
  return JSON.stringify(value, visible).replaceAll("<", "\\u003c");
}

/** With `views`, the page holds its own data and asks no server. */
export function renderDocument(views?: Record<string, unknown>): string {
  const [script, style] = ["js", "css"].map((ending) =>
    readFileSync(join(toolchain.runtime, `../page.${ending}`), "utf8"),
  ) as [string, string];
  const only = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = `default-src 'none'; script-src ${only(script)}; style-src ${only(style)}; img-src data:; connect-src ${views ? "'none'" : "'self'"}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:,">
<title>rolepack</title>
<style>${style}</style>
<body>
<div id="page"></div>
<script id="views" type="application/json">${toJson(views ?? null)}</script>
<script>${script}</script>
</html>
`;
}
