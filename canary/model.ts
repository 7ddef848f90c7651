/** A scripted model on loopback. Each agent follows a generator, which yields its moves and is told their results. */
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import type { Driver, ModelRequest, Move, ToolCall } from "../targets/shared/driver.ts";
import { anthropic } from "./wire/anthropic.ts";
import { gemini } from "./wire/gemini.ts";
import { chatCompletions, responses } from "./wire/openai.ts";
import { SUBSETS, type Subset, subsetProblems } from "./wire/subsets.ts";
import type { Call, Line, Wire } from "./wire/wire.ts";

export interface Turn {
  /** The result of the move, or of all of them joined. After a stop, what the agent was told next. */
  text: string;
  failed: boolean;
  request: ModelRequest;
}

/** Yield a move, several to make at once, or nothing to end the turn. */
export type ScriptSteps<Result = void> = Generator<Move | Move[] | undefined, Result, Turn>;
export type Script = (request: ModelRequest) => ScriptSteps;

const WIRES: [Wire, Subset][] = [
  [anthropic, SUBSETS.anthropic],
  [chatCompletions, SUBSETS.openai],
  [responses, SUBSETS.openai],
  [gemini, SUBSETS.gemini],
];
const MARKER = /\[\[script (\d+)\]\]/;
const CHILD_TIMEOUT_MS = 100_000;

class ScriptedAgent {
  steps?: ScriptSteps;
  awaited: { id: string; child?: ScriptedAgent }[] = [];
  hasEnded = false;
  readonly script: Script;

  constructor(script: Script) {
    this.script = script;
  }
}

function withId(call: ToolCall): Call {
  return { ...call, id: `call${crypto.randomUUID().replaceAll("-", "")}` };
}

function requestFrom(lines: Line[], tools: string[], model: string, raw: string): ModelRequest {
  const userText = (from: number, to?: number): string =>
    lines
      .slice(from, to)
      .flatMap(({ by, text }) => (by === "user" ? text : []))
      .join("\n");
  const firstAnswer = lines.findIndex(({ by }) => by === "model");
  return {
    model,
    tools,
    raw,
    prompt: userText(0, firstAnswer < 0 ? undefined : firstAnswer),
    news: userText(lines.findLastIndex(({ by }) => by === "model") + 1),
    results: Object.assign({}, ...lines.map(({ results }) => results)),
  };
}

export class ScriptedModel {
  /** What a script threw. It is kept here, because it cannot be thrown to the host. */
  failure?: unknown;
  /** What an agent says when it ends its turn. */
  lastWords = "Done.";
  /** Tool schemas that a real API would have refused. */
  readonly rejected: string[] = [];
  /** Every tool that an agent has been offered. */
  readonly offered = new Set<string>();
  private readonly driver: Pick<
    Driver,
    "spell" | "finish" | "detached" | "strictSchemas" | "toolsIn" | "sideAnswer" | "sideCall"
  >;
  private readonly children: ScriptedAgent[] = [];
  private main?: ScriptedAgent;
  private readonly server = createServer((incoming, outgoing) => {
    this.answer(incoming, outgoing).catch((error) => {
      this.failure ??= error;
      outgoing.writeHead(400).end();
    });
  });

  constructor(driver: ScriptedModel["driver"]) {
    this.driver = driver;
  }

  /** Sets what the next main agent does. */
  lead(script: Script): void {
    this.main = new ScriptedAgent(script);
  }

  /** A delegation whose child, if it ever starts, follows `script`. */
  delegate(agent: string, script: Script, prompt = ""): Move & { kind: "delegate" } {
    return {
      kind: "delegate",
      agent,
      prompt: `${prompt} [[script ${this.children.push(new ScriptedAgent(script)) - 1}]]`.trim(),
    };
  }

  private childFor(prompt: string): ScriptedAgent | undefined {
    return this.children[Number(MARKER.exec(prompt)?.[1])];
  }

  private async answer(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { url = "" } = incoming;
    const raw = await text(incoming);
    const [wire, subset] = WIRES.find(([{ path }]) => path.test(url)) ?? [];
    if (!wire || !subset || !raw) return void outgoing.writeHead(404).end();
    const body = JSON.parse(raw);
    const { lines, tools } = wire.read(body as never);
    const problems = this.driver.strictSchemas ? subsetProblems(tools, subset) : [];
    this.rejected.push(...problems.map((problem) => `${url}: ${problem}`));
    if (problems.length > 0)
      return void outgoing.writeHead(400).end(JSON.stringify({ error: { message: problems.join("; ") } }));

    const request = requestFrom(
      lines,
      tools.map(({ name }) => name),
      body.model ?? /models\/([^:]+)/.exec(url)?.[1],
      raw,
    );
    const isSideRequest = tools.length === 0 || lines.length === 0;
    const calls = isSideRequest ? [] : await this.nextCalls(request);
    const words = (isSideRequest && this.driver.sideAnswer) || this.lastWords;
    const reply = wire.respond(calls, request.model, body.stream === true || url.includes(":stream"), words);
    if (!Array.isArray(reply))
      return void outgoing.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply));
    const events = reply.map(
      (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
    );
    outgoing
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(events.join("") + (wire === chatCompletions ? "data: [DONE]\n\n" : ""));
  }

  /** Delays the parent's next move until its children end, so that a script runs in order on hosts whose delegations return at once. */
  private async awaitChildren({ awaited }: ScriptedAgent, { results }: ModelRequest): Promise<void> {
    const working = awaited.flatMap(({ id, child }) =>
      child && this.driver.detached?.test(results[id]?.text ?? "") ? child : [],
    );
    const deadline = Date.now() + CHILD_TIMEOUT_MS;
    while (working.some(({ hasEnded }) => !hasEnded) && this.server.listening && !this.failure && Date.now() < deadline)
      await setTimeout(20);
  }

  private async nextCalls(request: ModelRequest): Promise<Call[]> {
    const { sideCall } = this.driver;
    if (sideCall && request.tools.includes(sideCall.name)) return [withId(sideCall)];
    for (const tool of this.driver.toolsIn?.(request) ?? request.tools) this.offered.add(tool);
    const agent = this.childFor(request.prompt) ?? this.main;
    if (!agent) return [];
    await this.awaitChildren(agent, request);
    const results = agent.awaited.map(({ id }) => request.results[id] ?? { text: "", failed: true });
    const userText = results.length > 0 ? results.map((result) => result.text).join("\n") : request.news;
    agent.steps ??= agent.script(request);
    const { value, done = false } = agent.steps.next({
      text: userText,
      failed: results.some(({ failed }) => failed),
      request,
    });
    agent.hasEnded = done;
    const moves = [value ?? []].flat();
    const toolCalls = moves.map((move) => (move.kind === "raw" ? move : this.driver.spell(move, request)));
    const calls = (toolCalls.length > 0 ? toolCalls : [this.driver.finish?.(request, this.lastWords) ?? []].flat()).map(
      withId,
    );
    agent.awaited = calls.map(({ id }, index) => {
      const move = moves[index];
      return { id, child: move?.kind === "delegate" ? this.childFor(move.prompt) : undefined };
    });
    return calls;
  }

  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}
