/** Reads the transcripts that hosts keep as one JSON object a line. */
import { tryParseJson } from "../../core/json.ts";
import { readText } from "../../runtime-shim/adapter-api.ts";

function linesOf(path: string | null | undefined): string[] {
  try {
    return (path && readText(path)?.split("\n")) || [];
  } catch {
    // The tokens then stay unknown, which is no reason to refuse a call.
    return [];
  }
}

/** Only the lines that hold `marker` are parsed. The last line may be half written. */
export function recordsIn<Line>(path: string | null | undefined, marker: string): Line[] {
  return linesOf(path).flatMap((line) => (line.includes(marker) && tryParseJson<Line>(line)) || []);
}
