/** One model API, as far as a scripted model needs it. */
import type { ModelRequest, ToolCall } from "../../targets/shared/driver.ts";

export type Call = ToolCall & { id: string };

/** One turn of a conversation. */
export interface Line {
  by: "system" | "user" | "model";
  text: string;
  results?: ModelRequest["results"];
}

export interface Declared {
  name: string;
  schema?: unknown;
  strict?: boolean;
}

export interface Wire<Body = never> {
  path: RegExp;
  read(body: Body): { lines: Line[]; tools: Declared[] };
  /** No calls means that the agent ends its turn, with `words`. A list is a stream of events. */
  respond(calls: Call[], model: string, stream: boolean, words: string): object | object[];
}

export function textOf(content: unknown): string {
  if (Array.isArray(content)) return content.map(textOf).filter(Boolean).join("\n");
  if (content === null || typeof content !== "object") return String(content ?? "");
  const { text, content: inner, encrypted_content: sealed } = content as Record<string, unknown>;
  return textOf(text ?? inner ?? sealed);
}
