/** A scripted model on loopback. Each agent follows a generator, which yields its moves and is told their results. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Driver, ModelRequest, Move } from "../targets/driver.ts";

export interface Turn {
  /** The result of the move, or of all of them joined. After a stop, what the agent was told next. */
  text: string;
  failed: boolean;
  request: ModelRequest;
}

/** Yield a move, several to make at once, or nothing to end the turn. */
export type Play<Result = void> = Generator<Move | Move[] | undefined, Result, Turn>;
export type Script = (request: ModelRequest) => Play;

interface Player {
  play: Play;
  awaited: string[];
}

export class ScriptedModel {
  /** What a script threw. It cannot be thrown to the host, so it waits here. */
  failure?: unknown;
  private readonly driver: Driver;
  private readonly scripts: Script[] = [];
  private readonly players = new Map<string, Player>();
  private readonly server = createServer(async (incoming, outgoing) => {
    try {
      const request = this.driver.read(incoming.headers, await text(incoming));
      const { contentType, body } = this.driver.respond(request, this.nextCalls(request));
      outgoing.writeHead(200, { "content-type": contentType }).end(body);
    } catch (error) {
      this.failure ??= error;
      outgoing.writeHead(400).end();
    }
  });
  private main?: Script;

  constructor(driver: Driver) {
    this.driver = driver;
  }

  /** Sets what the next main agent does. */
  lead(script: Script): void {
    this.main = script;
    this.players.delete("main");
  }

  /** A delegation whose child, if it ever starts, follows `script`. */
  delegate(agent: string, script: Script, prompt = ""): Move & { kind: "delegate" } {
    return { kind: "delegate", agent, prompt: `${prompt} [[script ${this.scripts.push(script) - 1}]]`.trim() };
  }

  private playerFor(request: ModelRequest): Player | undefined {
    const { agent, prompt } = request;
    if (agent === undefined) return undefined;
    const script = agent === "main" ? this.main : this.scripts[Number(/\[\[script (\d+)\]\]/.exec(prompt)?.[1])];
    if (script && !this.players.has(agent)) this.players.set(agent, { play: script(request), awaited: [] });
    return this.players.get(agent);
  }

  private nextCalls(request: ModelRequest): { id: string; move: Move }[] {
    const player = this.playerFor(request);
    if (!player) return [];
    const results = player.awaited.map((id) => request.results[id] ?? { text: "", failed: true });
    const heard = results.length > 0 ? results.map((result) => result.text).join("\n") : request.news;
    const { value } = player.play.next({ text: heard, failed: results.some(({ failed }) => failed), request });
    const calls = [value ?? []]
      .flat()
      .map((move) => ({ id: `toolu_${crypto.randomUUID().replaceAll("-", "")}`, move }));
    player.awaited = calls.map(({ id }) => id);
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
