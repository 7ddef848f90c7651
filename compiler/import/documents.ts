/** Reads one file to import. One that cannot be read is named, and the rest are still taken. */
import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { parse, TomlError } from "smol-toml";
import { unlessMissing } from "../../core/disk.ts";
import type { JsonObject } from "../../core/json.ts";
import { relativeInside } from "../../core/paths.ts";
import { Report, type Where } from "../diagnostics/report.ts";
import { GENERATED } from "../emit/formats.ts";
import { readSource, readUtf8 } from "../load/files.ts";
import { hasFrontMatter, readFrontMatter } from "../load/front-matter.ts";
import { parseYaml, positionIn, type SourceFile } from "../load/source.ts";

export interface Imported {
  /** The path from the project's root. */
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

const NAMED_BY_FOLDER = /^(?:AGENT|RULE)\.md$/;
const MAX_SENTENCE = 200;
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
  "argument-hint",
];

function readFields(file: SourceFile, problems: Report): Pick<Imported, "fields" | "body" | "at"> | undefined {
  if (/\.toml$/i.test(file.name)) {
    try {
      const table = JSON.parse(JSON.stringify(parse(file.text)));
      const key = "prompt" in table && !("developer_instructions" in table) ? "prompt" : "developer_instructions";
      const { [key]: body = "", ...fields } = table;
      const lineOf = (name: string): number =>
        file.text.split("\n").findIndex((line) => line.replace(/^\[+/, "").startsWith(name)) + 1 || 1;
      const at = (name: string): Where => ({ position: () => positionIn(file, lineOf(name), 1) });
      return typeof body === "string" ? { fields, body, at } : void problems.add("import-invalid", at(key), { key });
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
    const stem = basename(path).replace(/(?:\.(?:agent|chatmode|instructions|prompt))?\.\w+$/i, "");
    const body = read.body.replace(`<!-- ${GENERATED} -->\n`, "");
    return {
      ...read,
      body,
      stem: NAMED_BY_FOLDER.test(basename(path)) ? basename(dirname(path)) : stem || basename(path).slice(1),
      name: file.name,
      hasFields: Object.keys(read.fields).length > 0,
      isGenerated: file.text.includes(GENERATED),
    };
  }
  if (problems.diagnostics[0]?.code === "import-invalid") return void report.include(problems);
  for (const { code, message, file: name, line, column, frame } of problems.diagnostics.slice(0, 1)) {
    const reason = message
      .replace(code === "import-skipped" ? /^.*?: / : /^(?:The file|This) /, code === "import-skipped" ? "" : "it ")
      .replace(/\.$/, "");
    report.add("import-skipped", { position: () => ({ file: name, line, column, frame }) }, { reason });
  }
  return undefined;
}

/** The first sentence of a body's prose, to describe a file that has no description. */
export function firstSentenceOf(body: string): string | undefined {
  const line = /^[ \t>*_]*(\p{L}.{9,})$/mu.exec(body)?.[1]?.replace(/\*+|(?<!\w)_+|_+(?![^\W_])/g, "");
  return line && [...line.replace(/(?<=[.!?])\s.*|(?<=[。！？]).*/, "")].slice(0, MAX_SENTENCE).join("").trim();
}

/** The text of a prompt that another file names. Only a text file inside the source is read, also through a link. */
export function promptIn(base: string, path: string): string | undefined {
  const real = unlessMissing(() => realpathSync(path));
  const isReadable = real && /\.(?:md|txt)$/i.test(real) && relativeInside(realpathSync(base), real) !== undefined;
  const text = isReadable ? readUtf8(real) : undefined;
  return typeof text === "string" ? text : undefined;
}
