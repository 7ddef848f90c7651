/** The JSON Schemas as files, for editors. A project has its own copy, so that a teammate needs no install. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROLEPACK_DIR } from "../../core/names.ts";
import type { FileOutput } from "../target.ts";

export function schemaFiles(folder: string): FileOutput[] {
  return readdirSync(folder)
    .sort()
    .map((name) => ({ path: `${ROLEPACK_DIR}/schemas/${name}`, content: readFileSync(join(folder, name)) }));
}

/** Starts a scaffolded YAML file with the line by which an editor finds its schema. */
export function withSchemaLine(file: FileOutput): FileOutput {
  const name = /^(?:rolepack\.|[^/]+\/)(config|pack|governance|workflow(?=s\/))[^.]*\.yaml$/.exec(file.path)?.[1];
  const up = "../".repeat(file.path.split("/").length - 1) || "./";
  return name
    ? { ...file, content: `# yaml-language-server: $schema=${up}${ROLEPACK_DIR}/schemas/${name}.json\n${file.content}` }
    : file;
}
