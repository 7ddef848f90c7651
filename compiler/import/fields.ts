/** Reads values out of other programs' files, where any key may hold anything. */
import type { Json, JsonObject } from "../../core/json.ts";

export function textIn(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}

export function mapIn(value: Json | undefined): JsonObject {
  return value !== null && typeof value === "object" && !Array.isArray(value) ? value : {};
}

export function listIn(value: Json | undefined): string[] {
  return [value ?? []].flat().flatMap((item) => textIn(item) ?? []);
}
