/** The JSON Schemas as files, for editors. A project has its own copy, so that a teammate needs no install. */
import { ROLEPACK_DIR } from "../../core/names.ts";
import { editorSchemas } from "../schema/json-schemas.ts";
import type { FileOutput } from "../target.ts";
import { jsonFile } from "./formats.ts";

export function schemaFiles(): FileOutput[] {
  return Object.entries(editorSchemas()).map(([name, schema]) =>
    jsonFile(`${ROLEPACK_DIR}/schemas/${name}.json`, schema),
  );
}

/** Starts a scaffolded YAML file with the line by which an editor finds its schema. */
export function withSchemaLine(file: FileOutput): FileOutput {
  const name = /^(?:rolepack\.|[^/]+\/)(config|pack|governance|workflow(?=s\/))[^.]*\.yaml$/.exec(file.path)?.[1];
  const up = "../".repeat(file.path.split("/").length - 1) || "./";
  return name
    ? { ...file, content: `# yaml-language-server: $schema=${up}${ROLEPACK_DIR}/schemas/${name}.json\n${file.content}` }
    : file;
}
