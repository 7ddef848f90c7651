/** One answer from a model API. An outage is waited out, and any other failure is tried three times at most. */
import { setTimeout } from "node:timers/promises";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { type FinishReason, jsonSchema, type LanguageModel, type ModelMessage, streamText } from "ai";
import type { JsonObject } from "../../core/json.ts";
import { deadline } from "../processes.ts";
import type { Route } from "../routes.ts";
import { describeFailure, isRejection, kindOf, retryDelayOf } from "./api-errors.ts";
import type { RoleRun } from "./role-run.ts";

const MAX_TRIES = { limited: 10, outage: 8, broken: 3, final: 1 };
const LONGEST_BACK_OFF_MS = 30_000;
/** The SDK would give 4,096 to a model on Anthropic's protocol that is not a Claude, which is too few to write a file. */
const UNKNOWN_MODEL_OUTPUT = 16_384;
const CACHE_POINT = { anthropic: { cacheControl: { type: "ephemeral" } } };

export type ToolDefinitions = Record<string, { description: string; schema: JsonObject }>;

interface Request {
  system: string;
  messages: ModelMessage[];
  tools: ToolDefinitions;
}

export interface Call {
  toolCallId: string;
  toolName: string;
  input: unknown;
  /** The tool does not exist, or the input is not JSON. */
  invalid?: boolean;
}

export interface Answer {
  kind: "answer";
  messages: ModelMessage[];
  calls: Call[];
  text: string;
  finish: FinishReason;
  /** The finish reason in the provider's own word. */
  rawFinish?: string;
  inputTokens?: number;
}

/** The request was too long for the model. */
export interface Overflow {
  kind: "overflow";
  cause: string;
}

// The SDK would otherwise print to standard output, which may have to be one JSON object.
globalThis.AI_SDK_LOG_WARNINGS = false;

export function outputLimitOf({ api, model = "", maxOutputTokens }: Route): number | undefined {
  return maxOutputTokens ?? (api === "anthropic" && !model.includes("claude-") ? UNKNOWN_MODEL_OUTPUT : undefined);
}

function modelOf({ setup, route }: RoleRun, onBytes: () => void): LanguageModel {
  const { api, baseUrl: baseURL = "", keyEnv, model = "" } = route;
  const watched: typeof fetch = async (url, init) => {
    // A redirect would carry the key to an address that nobody trusted.
    const response = await fetch(url, { ...init, redirect: "manual" });
    const counting = new TransformStream({
      transform(chunk, stream) {
        onBytes();
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counting), response);
  };
  const settings = { baseURL, fetch: watched, apiKey: (keyEnv && setup.env[keyEnv]?.trim()) || "" };
  if (api === "anthropic") return createAnthropic(settings)(model);
  if (api === "gemini") return createGoogleGenerativeAI(settings)(model);
  // OpenAI's own newer models reject `max_tokens`, which is the only name that many compatible servers know.
  const limitKey = /\.openai\.(?:azure\.)?com$/.test(new URL(baseURL).hostname)
    ? "max_completion_tokens"
    : "max_tokens";
  return createOpenAICompatible({
    ...settings,
    name: "openai",
    includeUsage: true,
    transformRequestBody: ({ max_tokens: limit, ...body }) => ({ ...body, [limitKey]: limit }),
  })(model);
}

/**
 * Anthropic caches only up to a marked point, and the other protocols cache by themselves. The points are the role's
 * prompt, which all its steps share, the packet, which outlasts a trim, and the ends of this request and the last.
 */
function withCachePoints({ system, messages, tools }: Request): Pick<
  Parameters<typeof streamText>[0],
  "system" | "tools"
> & {
  messages: ModelMessage[];
} {
  const lastAnswer = messages.findLastIndex(({ role }) => role === "assistant");
  const points = [0, lastAnswer - 1, messages.length - 1];
  return {
    tools: Object.fromEntries(
      Object.entries(tools).map(([name, { description, schema }]) => [
        name,
        { description, inputSchema: jsonSchema(schema) },
      ]),
    ),
    system: { role: "system", content: system, providerOptions: CACHE_POINT },
    messages: messages.map((message, index) =>
      points.includes(index)
        ? { ...message, providerOptions: { ...message.providerOptions, ...CACHE_POINT } }
        : message,
    ),
  };
}

async function askOnce(roleRun: RoleRun, request: Request): Promise<Answer> {
  const { silenceMs } = roleRun.setup.ir.unattended;
  const silence = deadline(roleRun.signal, silenceMs, `nothing came for ${silenceMs / 1000} s (\`timeouts.silence\`)`);
  try {
    const result = streamText({
      ...withCachePoints(request),
      model: modelOf(roleRun, silence.renew),
      maxOutputTokens: outputLimitOf(roleRun.route),
      abortSignal: silence.signal,
      maxRetries: 0,
      onError: () => {},
    });
    for await (const event of result.fullStream) if (event.type === "error") throw event.error;
    silence.signal.throwIfAborted();
    const [finish, rawFinish] = [await result.finishReason, await result.rawFinishReason];
    if (finish === "other" && rawFinish === undefined) throw new Error("the reply broke off before its end");
    const { inputTokens, outputTokens } = await result.usage;
    // Every request uses tokens, so a zero means that the provider left the count out.
    roleRun.usage.push({ input: inputTokens || undefined, output: outputTokens || undefined });
    return {
      kind: "answer",
      messages: (await result.response).messages.filter(({ role }) => role === "assistant"),
      calls: await result.toolCalls,
      text: await result.text,
      finish,
      rawFinish,
      inputTokens,
    };
  } catch (error) {
    if (!isRejection(error)) roleRun.usage.push({});
    throw silence.signal.reason ?? error;
  } finally {
    silence.end();
  }
}

/** It doubles from a second. The spread keeps parallel steps from coming back all at once. */
function backOff(tries: number): number {
  return Math.min(500 * 2 ** tries, LONGEST_BACK_OFF_MS) * (1 + Math.random() / 5);
}

export async function askModel(roleRun: RoleRun, request: Request): Promise<Answer | Overflow> {
  const { signal, route, endsAt } = roleRun;
  for (let tries = 1; ; tries++) {
    try {
      return await askOnce(roleRun, request);
    } catch (error) {
      signal.throwIfAborted();
      const kind = kindOf(error);
      const cause = `${route.name} failed${tries > 1 ? ` ${tries} times` : ""}${describeFailure(error)}`;
      if (kind === "overflow") return { kind, cause };
      const wait = retryDelayOf(error) ?? backOff(tries);
      // A step that ran out of time while it waited would not say what it had waited for.
      if (tries >= MAX_TRIES[kind] || Date.now() + wait >= endsAt) throw new Error(cause);
      await setTimeout(Math.max(0, wait), undefined, { signal });
    }
  }
}
