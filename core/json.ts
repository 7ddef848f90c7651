export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

/** Names come from users and models, so `constructor` must not find anything. */
export function own<T>(record: Record<string, T>, key: string | undefined): T | undefined {
  return key !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Returns undefined for text that is missing or is not JSON. */
export function tryParseJson<T>(text: string | undefined): T | undefined {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}
