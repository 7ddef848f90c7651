import type { Json, JsonObject } from "../../core/json.ts";
import type { Host } from "./host.ts";

/** `owned` keys say what the role's limits say. Of the rest, only those with a fitting value in `passed` reach the host. */
export function vetting(owned: string[], passed: Record<string, (value: Json) => boolean>): Host["vetField"] {
  return (key, value) => {
    if (["name", "description", ...owned].includes(key)) return "owned";
    return Object.hasOwn(passed, key) && passed[key]?.(value) ? "passed" : "dropped";
  };
}

export const isNumber = (value: Json): boolean => typeof value === "number";
export const isMap = (value: Json | undefined): value is JsonObject =>
  value !== null && typeof value === "object" && !Array.isArray(value);
export const isFlag = (value: Json): boolean => typeof value === "boolean";
export const isLike =
  (pattern: RegExp) =>
  (value: Json): boolean =>
    typeof value === "string" && pattern.test(value);

/** Claude Code's short names, which people write for every host and which no other knows. */
export const NO_ALIAS = /^(?!(?:haiku|sonnet|opus|fable|inherit)$)\S/;
export const VENDOR_AND_MODEL = /^[\w.-]+\/\S+$/;
