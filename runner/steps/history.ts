/** A role's conversation with a model API, kept inside the model's context window. */
import type { ModelMessage, ToolResultPart } from "ai";

/** History is trimmed when it fills this share of the window. The rest is for the reply, and for a wrong estimate. */
const FULL = 0.75;
/** It is then trimmed far, since each trim costs the provider's cache. */
const TRIMMED = 0.45;
const BYTES_PER_TOKEN = 3.5;
const SHORT_RESULT_CHARS = 300;
const CUT = "\n[The rest was removed to save room. Make the call again if you need it.]";
const DROPPED = "Your earliest turns were removed to save room. What you changed in them is in the files.";

function estimate(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN;
}

function resultsIn(turn: ModelMessage[]): ToolResultPart[] {
  return turn.flatMap(({ role, content }) => (role === "tool" ? (content as ToolResultPart[]) : []));
}

function shorten({ output }: ToolResultPart, chars: number): void {
  if (output.type === "text" && output.value.length > chars + CUT.length)
    output.value = output.value.slice(0, chars).replace(/[\ud800-\udbff]$/, "") + CUT;
}

export class History {
  /** Each is a reply with what answered it, so that no call is ever parted from its result. */
  private readonly turns: ModelMessage[][] = [];
  private readonly packet: string;
  private readonly fixedTokens: number;
  private window: number;
  private hasDropped = false;
  /** How many tokens the provider counts for each one that is estimated. */
  private scale = 1;

  /** `fixed` is whatever else each request holds. */
  constructor(packet: string, fixed: unknown, window: number) {
    this.packet = packet;
    this.fixedTokens = estimate(fixed);
    this.window = window;
  }

  private get messages(): ModelMessage[] {
    const content = this.hasDropped ? `${this.packet}\n\n${DROPPED}` : this.packet;
    return [{ role: "user", content }, ...this.turns.flat()];
  }

  private get tokens(): number {
    return (this.fixedTokens + estimate(this.messages)) * this.scale;
  }

  add(...turn: ModelMessage[]): void {
    this.turns.push(turn);
  }

  /** Takes the provider's count of the request that was sent last. Some leave cached tokens out, so it never lowers the estimate. */
  calibrate(inputTokens = 0): void {
    this.scale = Math.max(1, inputTokens / (this.tokens / this.scale));
  }

  /** Old results go first, then old turns. The packet stays, and the latest results are cut only if they alone are too much. */
  private trim(): void {
    const isOver = (share: number): boolean => this.tokens > this.window * share;
    for (const result of this.turns.slice(0, -1).flatMap(resultsIn))
      if (isOver(TRIMMED)) shorten(result, SHORT_RESULT_CHARS);
    while (this.turns.length > 1 && isOver(TRIMMED)) {
      this.turns.shift();
      this.hasDropped = true;
    }
    for (let chars = 1 << 14; chars > SHORT_RESULT_CHARS && isOver(FULL); chars /= 2)
      for (const result of this.turns.flatMap(resultsIn)) shorten(result, chars);
  }

  /** The messages of the next request. */
  toSend(): ModelMessage[] {
    if (this.tokens > this.window * FULL) this.trim();
    return this.messages;
  }

  /** The provider found the last request too long, so its window is smaller than was thought. Returns false if nothing can go. */
  shrink(): boolean {
    const before = this.tokens;
    this.window = Math.min(this.window, before) * FULL;
    this.trim();
    return this.tokens < before;
  }
}
