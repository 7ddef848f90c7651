import JSON5 from "json5";
import type { Json } from "../../core/json.ts";

export function parseJson5(text: string): Json {
  return JSON5.parse(text);
}
