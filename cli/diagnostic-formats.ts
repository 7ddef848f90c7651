/** Diagnostics for machines. Paths are from the repository's root, which is where code scanning and annotations look. */
import { join, relative, sep } from "node:path";
import { MESSAGES } from "../compiler/diagnostics/messages.ts";
import type { Diagnostic } from "../index.ts";
import { version } from "../package.json";
import { findCheckout } from "../runtime-shim/project.ts";

function fromRepository(root: string, diagnostics: Diagnostic[]): Diagnostic[] {
  const top = findCheckout(root)?.top ?? root;
  return diagnostics.map((each) => ({ ...each, file: relative(top, join(root, each.file)).replaceAll(sep, "/") }));
}

export function asSarif(root: string, diagnostics: Diagnostic[]): string {
  const codes = [...new Set(diagnostics.map(({ code }) => code))];
  const rules = codes.map((id) => ({
    id,
    shortDescription: { text: id },
    defaultConfiguration: { level: MESSAGES[id].severity },
  }));
  const results = fromRepository(root, diagnostics).map(({ code, severity, message, fix, file, line, column }) => ({
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: severity,
    message: { text: `${message} ${fix}` },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: file.split("/").map(encodeURIComponent).join("/") },
          region: { startLine: line, startColumn: column },
        },
      },
    ],
  }));
  const run = { tool: { driver: { name: "rolepack", version, rules } }, columnKind: "utf16CodeUnits", results };
  return JSON.stringify(
    { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
    null,
    2,
  );
}

export function asAnnotations(root: string, diagnostics: Diagnostic[]): string {
  const escaped = (text: string, characters: RegExp): string => text.replace(characters, encodeURIComponent);
  const lines = fromRepository(root, diagnostics).map(({ code, severity, message, fix, file, line, column }) => {
    return `::${severity} file=${escaped(file, /[%\r\n:,]/g)},line=${line},col=${column},title=${code}::${escaped(`${message} ${fix}`, /[%\r\n]/g)}`;
  });
  return lines.join("\n");
}
