/** Model APIs as they behave: failures, limits and long histories. */
import { describe, expect, test } from "vitest";
import { History } from "../../runner/steps/history.ts";
import { bench, ending, failing, READ, rewritten } from "../support/model-api.ts";
import { submit } from "../support/unattended.ts";

const WRITE = ["write", { path: "half.txt", content: "half" }];

describe("a failure ends the step within ten requests, and names its cause", () => {
  const halved = rewritten(WRITE, (key, value) => (key === "arguments" ? value.slice(0, 20) : value));
  const brokenOff = (_response, stream) => stream(WRITE, (events) => events.slice(0, -2));
  test.each([
    ["openai", "a cut-off call", ending("length", WRITE), 3, /cut off at the output token limit.*maxOutputTokens/],
    ["anthropic", "a cut-off call", ending("max_tokens", WRITE), 3, /cut off at the output token limit of 16,384/],
    ["gemini", "a cut-off reply", ending("MAX_TOKENS"), 3, /cut off.*MAX_TOKENS/],
    ["openai", "a filter", ending("content_filter", WRITE), 1, /refused.*content_filter/],
    ["anthropic", "a refusal", ending("refusal"), 1, /refused.*refusal/],
    ["gemini", "a refusal", ending("SAFETY"), 1, /refused.*SAFETY/],
    ["gemini", "a malformed call", ending("MALFORMED_FUNCTION_CALL"), 3, /MALFORMED_FUNCTION_CALL/],
    ["anthropic", "endless pauses", ending("pause_turn"), 3, /pause_turn/],
    ["anthropic", "a full window", ending("model_context_window_exceeded"), 1, /context window.*contextTokens/],
    ["anthropic", "a stream with no end", brokenOff, 3, /broke off/],
    ["openai", "an unknown reason", ending("sulking"), 3, /without handing the step in.*sulking/],
    ["openai", "broken arguments", halved, 3, /not valid JSON/],
    ["openai", "an unknown tool", ["teleport", {}], 3, /no tool of that name/],
    ["openai", "a refused call", ["write", { path: ".rolepack/x", content: "" }], 3, /same failure.*was refused/],
    ["openai", "a refused hand-in", ["step_submit", { step: "other", summary: "x" }], 3, /same failure.*step_submit/],
    ["openai", "a failing command", ["shell", { command: "exit 7" }], 3, /same failure.*Exit status 7/],
    ["anthropic", "a long outage", failing(529, { message: "Overloaded" }), 8, /8 times with status 529: Overloaded/],
    ["openai", "a lasting rate limit", failing(429, { message: "Slow down" }), 10, /status 429: Slow down/],
    ["openai", "no credit", failing(429, { message: "Pay", code: "insufficient_quota" }), 1, /status 429: Pay/],
    ["anthropic", "a packet too long", failing(400, { message: "prompt is too long" }), 1, /overflows.*too long/],
  ])("%s: %s", async (api, _what, answer, requests, cause) => {
    const { site, turns, run } = await bench(() => answer, { api });
    expect(await run()).toMatch(cause);
    expect([turns.length, site.has("half.txt")]).toEqual([requests, false]);
  });
});

test("failures that differ, or that have progress between them, do not end a step", async () => {
  const cut = ending("length", WRITE);
  const misses = ["a", "b", "c"].map((old) => ["edit", { path: "notes.txt", old, new: "" }]);
  const script = [cut, cut, READ, cut, ...misses];
  const { turns, run } = await bench((turn) => script[turns.length - 1] ?? submit(turn), {
    files: { "notes.txt": "x" },
  });
  expect(await run()).toBe("completed");
  expect(turns[1].heard).toContain("none of its calls was made");
});

test("an outage is waited out, for longer each time", async () => {
  const down = failing(529, { message: "Overloaded" }, {});
  const { site, turns, run } = await bench((turn) => (turns.length <= 3 ? down : submit(turn)), { api: "anthropic" });
  expect(await run()).toBe("completed");
  expect(turns[3].at - turns[0].at).toBeGreaterThan(6900);
  expect(site.receipt.usage).toMatchObject([{ input: 1, output: 1 }]);
});

test.each([
  ["openai", { max_tokens: 777 }],
  ["anthropic", { max_tokens: 777 }],
  ["gemini", { generationConfig: { maxOutputTokens: 777 } }],
])("%s: the provider's output limit is sent, and only Anthropic gets cache points", async (api, sent) => {
  const { turns, run } = await bench((turn) => (turn.n < 4 ? READ : submit(turn)), {
    api,
    provider: { maxOutputTokens: 777 },
  });
  expect(await run()).toBe("completed");
  const body = JSON.parse(turns[4].raw);
  expect(body).toMatchObject(sent);
  expect(turns[4].raw.split("cache_control").length - 1).toBe(api === "anthropic" ? 4 : 0);
  if (api === "anthropic")
    for (const block of [body.system[0], body.messages.at(-1).content.at(-1)])
      expect(block.cache_control).toEqual({ type: "ephemeral" });
});

describe("history", () => {
  const files = { "big.txt": "word ".repeat(4000) };
  const reading = (turn) => (turn.n < 12 ? ["read", { path: "big.txt" }] : submit(turn));

  test("is trimmed before it overflows, and keeps the packet and the latest result", async () => {
    const { turns, run } = await bench(reading, { files, provider: { contextTokens: 30_000 } });
    expect(await run()).toBe("completed");
    expect(Math.max(...turns.map(({ raw }) => raw.length))).toBeLessThan(30_000 * 3.5);
    expect(turns.at(-1)).toMatchObject({ step: "work", n: 12, heard: files["big.txt"] });
  });

  test("fits itself to a window that is smaller than was thought", async () => {
    const full = failing(400, { message: "Too much.", code: "context_length_exceeded" });
    const { turns, run } = await bench((turn) => (turn.raw.length > 100_000 ? full : reading(turn)), { files });
    expect(await run()).toBe("completed");
    expect(turns.filter(({ raw }) => raw.length > 100_000)).toHaveLength(1);
  });

  test("drops whole turns when the calls themselves are large, by the provider's own count", () => {
    const history = new History("The packet.", "", 10_000);
    for (let id = 0; id < 5; id++)
      history.add(
        { role: "assistant", content: [{ type: "tool-call", toolCallId: id, input: "x".repeat(3500) }] },
        { role: "tool", content: [{ toolCallId: id, output: { type: "text", value: "Written." } }] },
      );
    expect(history.toSend()).toHaveLength(11);
    history.calibrate(9000);
    const [packet, ...rest] = history.toSend();
    expect(packet.content).toMatch(/^The packet\..*removed/s);
    expect(rest.map(({ content }) => content[0].toolCallId)).toEqual([3, 3, 4, 4]);
  });
});
