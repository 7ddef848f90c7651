/** Codex notes each request's tokens in the thread's transcript, beside a running total. */
import type { ModelRequest } from "../../runtime-shim/adapter-api.ts";
import { recordsIn } from "../shared/transcripts.ts";

interface Usage {
  input_tokens?: number;
  output_tokens?: number;
}

interface Line {
  timestamp: string;
  payload?: { type?: string; info?: { total_token_usage?: Usage; last_token_usage?: Usage } | null };
}

export function requestsIn(transcript: string | null | undefined): ModelRequest[] {
  const requests = new Map<string, ModelRequest>();
  for (const { timestamp, payload } of recordsIn<Line>(transcript, '"token_count"')) {
    const { total_token_usage: total, last_token_usage: last } = payload?.info ?? {};
    // The same counts are written again whenever the rate limits change.
    const key = JSON.stringify(total);
    if (payload?.type === "token_count" && last?.input_tokens && !requests.has(key))
      requests.set(key, { at: Date.parse(timestamp), input: last.input_tokens, output: last.output_tokens });
  }
  return [...requests.values()];
}
