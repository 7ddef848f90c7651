/** Reads a host's settings file, without what this project's own build put there. */
import { type ParseError, parse as parseJson, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { digest } from "../../core/hash.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { messageOf } from "../../core/refusal.ts";
import { readUtf8 } from "../load/files.ts";
import type { Entry } from "../target.ts";
import { findBlock } from "../write/block-marks.ts";
import { mapIn } from "./fields.ts";
import type { SettingsReader } from "./host-settings.ts";

export type SettingsText = { settings: JsonObject; text: string } | { problem: string };

function parseText(path: string, text: string): JsonObject {
  if (path.endsWith(".toml")) {
    const { start, end } = findBlock(text) ?? { start: 0, end: 0 };
    return JSON.parse(JSON.stringify(parseToml(text.slice(0, start) + text.slice(end))));
  }
  const errors: ParseError[] = [];
  const value = parseJson(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first)
    throw new Error(`${printParseErrorCode(first.error)} in line ${text.slice(0, first.offset).split("\n").length}`);
  return mapIn(value);
}

function removeEntry(settings: JsonObject, { at, value, item }: Entry): void {
  const holder = at.slice(0, -1).reduce((inner, key) => mapIn(inner[key]), settings);
  const key = at.at(-1) as string;
  if (item && Array.isArray(holder[key]))
    holder[key] = holder[key].filter((each: Json) => digest(each) !== digest(value));
  else delete holder[key];
}

export function readSettingsFile(path: string, built: Entry[], parse?: SettingsReader["parse"]): SettingsText {
  const text = readUtf8(path);
  if (typeof text !== "string") return text;
  try {
    const settings = parse ? parse(text) : parseText(path, text);
    for (const entry of built) removeEntry(settings, entry);
    return { settings, text };
  } catch (error) {
    // Only the first line, since a parser goes on to quote the file, which may hold a secret.
    return { problem: `it does not parse (${messageOf(error).split("\n")[0]})` };
  }
}
