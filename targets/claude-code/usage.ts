/** An Agent call's result counts only the child's last request, so tokens are taken from the transcript. */
import type { ModelRequest } from "../../runtime-shim/adapter-api.ts";
import { recordsIn } from "../shared/transcripts.ts";

type Usage = Partial<Record<`${"input" | "output" | "cache_creation_input" | "cache_read_input"}_tokens`, number>>;

interface Line {
  type?: string;
  timestamp: string;
  message?: { id: string; usage?: Usage };
}

export function requestsIn(transcript: string | undefined): ModelRequest[] {
  const requests = new Map<string, ModelRequest>();
  for (const { type, timestamp, message } of recordsIn<Line>(transcript, '"usage"')) {
    if (type !== "assistant" || !message?.usage) continue;
    const { usage } = message;
    const input =
      (usage.input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
    // Each block of a reply has a line, and the last has the final count. The host's own notices use nothing.
    if (input > 0) requests.set(message.id, { at: Date.parse(timestamp), input, output: usage.output_tokens });
  }
  return [...requests.values()];
}
