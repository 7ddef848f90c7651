/** Reads one file to import. One that cannot be read is named, and the rest are still taken. */
import { basename } from "node:path";
import { parse, TomlError } from "smol-toml";
import type { JsonObject } from "../../core/json.ts";
import { Report, type Where } from "../diagnostics/report.ts";
import { GENERATED } from "../emit/formats.ts";
import { readSource } from "../load/files.ts";
import { hasFrontMatter, readFrontMatter } from "../load/front-matter.ts";
import { parseYaml, positionIn, type SourceFile } from "../load/source.ts";

export interface Imported {
  /** From the project's root. */
  name: string;
  /** The file's name without its endings. */
  stem: string;
  fields: JsonObject;
  body: string;
  hasFields: boolean;
  /** An earlier build wrote it. */
  isGenerated: boolean;
  at(key: string): Where;
}

const KEYS = [
  "name",
  "description",
  "tools",
  "model",
  "globs",
  "readonly",
  "permission",
  "disallowedTools",
  "allowed-tools",
  "alwaysApply",
];

function readFields(file: SourceFile, problems: Report): Pick<Imported, "fields" | "body" | "at"> | undefined {
  if (/\.toml$/i.test(file.name)) {
    try {
      const { developer_instructions: body = "", ...fields } = JSON.parse(JSON.stringify(parse(file.text)));
      const lineOf = (key: string): number => file.text.split("\n").findIndex((line) => line.startsWith(key)) + 1 || 1;
      return { fields, body: String(body), at: (key) => ({ position: () => positionIn(file, lineOf(key), 1) }) };
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const reason = `it is not valid TOML (${error.message.split("\n")[0]})`;
      return void problems.add(
        "import-skipped",
        { position: () => positionIn(file, error.line, error.column) },
        { reason },
      );
    }
  }
  const isYaml = /\.ya?ml$/i.test(file.name);
  if (!isYaml && !hasFrontMatter(file.text)) return { fields: {}, body: file.text, at: () => file.name };
  const parsed = isYaml ? parseYaml(file, problems) : readFrontMatter(file, KEYS, problems);
  const fields = typeof parsed?.value === "object" && !Array.isArray(parsed.value) ? (parsed.value as JsonObject) : {};
  return (
    parsed && {
      fields,
      body: "body" in parsed ? String(parsed.body) : "",
      at: (key) => parsed.ref.at(...key.split(".")),
    }
  );
}

export function readDocument(root: string, path: string, report: Report): Imported | undefined {
  const problems = new Report();
  const file = readSource(root, path, problems);
  const read = file && readFields(file, problems);
  if (file && read) {
    const stem = basename(path).replace(/(?:\.(?:agent|chatmode|instructions))?\.\w+$/i, "");
    const body = read.body.replace(`<!-- ${GENERATED} -->\n`, "");
    return {
      ...read,
      body,
      stem,
      name: file.name,
      hasFields: Object.keys(read.fields).length > 0,
      isGenerated: file.text.includes(GENERATED),
    };
  }
  for (const { code, message, file: name, line, column, frame } of problems.diagnostics.slice(0, 1)) {
    const reason = message
      .replace(code === "import-skipped" ? /^.*?: / : /^(?:The file|This) /, code === "import-skipped" ? "" : "it ")
      .replace(/\.$/, "");
    report.add("import-skipped", { position: () => ({ file: name, line, column, frame }) }, { reason });
  }
  return undefined;
}

export function textIn(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}
