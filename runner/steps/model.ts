/** One request to a model API, retried after transient failures. */
import { setTimeout } from "node:timers/promises";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, type LanguageModel, type ModelMessage, streamText, type ToolSet } from "ai";
import { messageOf } from "../../core/refusal.ts";
import { deadline } from "../processes.ts";
import type { RoleRun } from "./role-run.ts";

const MAX_TRIES = { limited: 10, failed: 3 };

interface Request {
  system: string;
  messages: ModelMessage[];
  tools: ToolSet;
}

interface Answer {
  messages: ModelMessage[];
  calls: { toolCallId: string; toolName: string; input: unknown }[];
}

// The SDK would otherwise print to standard output, which may have to be one JSON object.
globalThis.AI_SDK_LOG_WARNINGS = false;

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
  return createOpenAICompatible({ ...settings, name: "openai", includeUsage: true })(model);
}

async function askOnce(roleRun: RoleRun, request: Request): Promise<Answer> {
  const { silenceMs } = roleRun.setup.ir.unattended;
  const silence = deadline(roleRun.signal, silenceMs, `nothing came for ${silenceMs / 1000} s (\`timeouts.silence\`)`);
  try {
    const result = streamText({
      ...request,
      model: modelOf(roleRun, silence.renew),
      abortSignal: silence.signal,
      maxRetries: 0,
      onError: () => {},
    });
    for await (const event of result.fullStream) if (event.type === "error") throw event.error;
    silence.signal.throwIfAborted();
    const { inputTokens, outputTokens } = await result.usage;
    // Every request uses tokens, so a zero means that the provider left the count out.
    roleRun.usage.push({ input: inputTokens || undefined, output: outputTokens || undefined });
    return {
      messages: (await result.response).messages.filter(({ role }) => role === "assistant"),
      calls: await result.toolCalls,
    };
  } catch (error) {
    const wasRejected = APICallError.isInstance(error) && (error.statusCode ?? 0) >= 300;
    if (!wasRejected) roleRun.usage.push({});
    throw silence.signal.reason ?? error;
  } finally {
    silence.end();
  }
}

/** Gemini gives the delay in the body. The others give it in a header, as milliseconds, seconds or a date. */
function retryDelayOf({ responseHeaders: headers = {}, responseBody = "" }: APICallError): number | undefined {
  const after = headers["retry-after"] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1];
  return [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after ?? "") - Date.now()].find(
    Number.isFinite,
  );
}

export async function askModel(roleRun: RoleRun, request: Request): Promise<Answer> {
  const { signal, route, setup } = roleRun;
  for (let tries = 1; ; tries++) {
    try {
      return await askOnce(roleRun, request);
    } catch (error) {
      signal.throwIfAborted();
      const refusal = APICallError.isInstance(error) && (error.statusCode ?? 0) >= 300 ? error : undefined;
      const wait = (refusal && retryDelayOf(refusal)) ?? Math.min(500 * 2 ** tries, 60_000);
      const isLast =
        tries >= MAX_TRIES[refusal?.statusCode === 429 ? "limited" : "failed"] || wait > setup.ir.unattended.stepMs;
      if (isLast || refusal?.isRetryable === false) {
        const cause = error instanceof Error ? messageOf(error) : JSON.stringify(error);
        throw new Error(`${route.name} failed${refusal ? ` with status ${refusal.statusCode}` : ""}: ${cause}`);
      }
      await setTimeout(Math.max(0, wait), undefined, { signal });
    }
  }
}
