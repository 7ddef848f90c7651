/** What passes between a host's adapter and the pipeline, in terms that belong to no host. */
import type { Action } from "../../core/action.ts";
import type { Agent } from "../../core/caller.ts";
import type { Policy } from "../../core/policy.ts";
import type { Refusal } from "../../core/refusal.ts";
import type { Reply } from "../operations/reply.ts";

export type ToolInput = Record<string, unknown>;

export interface ToolCall {
  name: string | undefined;
  input?: ToolInput;
  /** The host's id for the call. Without one, a result is matched to its call by what the call does. */
  id?: string;
  /** Set by a host that says outright which MCP server a tool belongs to. */
  mcp?: { server: string; tool: string };
}

/** Says what a call of one of the host's tools would do. */
export type ToolReader = (input: ToolInput, tool: string, policy: Policy) => Action;

export interface ToolTable {
  known: Record<string, ToolReader>;
  /** This describes every tool that is not listed by name. */
  other: ToolReader;
}

/** What a payload says about who calls. */
export type Identity =
  /**
   * The host names the agent. With no `instance` it is the conversation's own, and with no `name` the ordinary one.
   * A child's payload may not name its conversation. `link` is then the key under which a `child-link` event kept it.
   */
  | { kind: "named"; session?: string; link?: string; name?: string; instance?: string; startedBy?: string }
  /** The agent was set up as a role, so any other name is a mistake and not an outsider. */
  | { kind: "role"; session?: string; link?: string; name: string; instance?: string; ifUnknown: string }
  /** The host names a child only as it starts. `instance` is that name, a hyphen, and the id of the call that started it. */
  | { kind: "announced"; session?: string; name?: string; instance: string }
  /** The host names nobody but runs one child at a time. Some of its events come from the main agent alone. */
  | { kind: "sequential"; session?: string; from: "main" | "current" }
  /** The host names nobody, so a task binds the whole project. */
  | { kind: "unnamed" }
  /** Rolepack started the agent itself. */
  | { kind: "known"; agent: Agent };

export interface ToolResult {
  kind: "tool-result";
  tool: ToolCall;
  /** What a shell printed. It is a function because long output has to be read from a file. */
  output?: () => string | undefined;
  /** How a command ended, on a host that says so. It is absent while the command still runs, or if it was killed. */
  exitCode?: number;
  /** The call waited for children that work in the background, so the task may have moved on meanwhile. */
  hasWaited?: boolean;
  /**
   * The child that the call started. `alias` is a name by which later events may know it. If the call has no id, the
   * child is found by its packet or, with `name`, as the only one of that agent.
   */
  child?: { instance?: string; running: boolean; alias?: string; name?: string };
}

export type HookEvent =
  /** With `dialog`, the host can put a question to a person who is present. */
  | { kind: "tool-call"; tool: ToolCall; dialog?: boolean }
  | ToolResult
  /** One of rolepack's operations, on a host that runs them in its own process. */
  | { kind: "operation"; name: string; args: unknown }
  /** The adapter vouches that a human typed this. */
  | { kind: "chat-command"; name: string; args: string }
  /**
   * With `restarted` the host's process is new, so none of the conversation's children are left. `typed` is the first
   * prompt, on a host that reports both as one event.
   */
  | { kind: "session-start"; restarted: boolean; typed?: string }
  /**
   * A prompt has reached the agent. `typed` is its text if it may be the user's, and not a notice of the host's.
   * With `greets`, a host that has no session start is told of open tasks here.
   */
  | { kind: "turn-start"; prompt?: string; typed?: string; greets?: boolean }
  | { kind: "child-start"; prompt?: string }
  /** Later payloads will know the caller's conversation only by this key. */
  | { kind: "child-link"; key: string }
  /** With none of the fields, the caller itself has ended. */
  | { kind: "child-end"; instance?: string; name?: string; alias?: string }
  /** Any start that the caller asked for, and that the host has not confirmed by now, has failed. */
  | { kind: "starts-settled" }
  /** The agent wants to end its turn. `running` lists the background children that the host still has, and `message` is what it said last. */
  | { kind: "stop"; id?: string; running?: string[]; message?: string }
  /** A child wants to return to the agent that started it, with the report `message`. */
  | { kind: "hand-back"; message?: string }
  | { kind: "hooks-off" }
  | { kind: "ignored" };

/** One request to a model, as its host recorded it. `input` includes what was read from a cache. */
export interface ModelRequest {
  at: number;
  input?: number;
  output?: number;
}

export interface Decoded {
  event: HookEvent;
  /** What the payload shows to have happened before its own event. */
  earlier?: HookEvent[];
  identity: Identity;
  cwd?: string;
  /** The caller's requests so far, on a host that reports them. It is a function because they are read from a file. */
  requests?: () => ModelRequest[];
}

/** How a call that may go ahead has to be changed first. */
export interface Rewrite {
  /** For a delegation to a role of the pack: the name of its agent, with the pack's prefix. */
  agent?: string;
  /** For a delegation: the prompt and the model that the child must get. */
  prompt?: string;
  model?: string;
  /** For a `run` step's line: how long the host should wait for it. */
  timeoutMs?: number;
}

export type Outcome =
  /** Rolepack has no objection, which leaves a call to the host's own permissions. */
  | ({ kind: "pass" } & Rewrite)
  /** The call needs no permission from the user. Only rolepack's own operations are ever granted. */
  | { kind: "grant" }
  /** The host is to ask the person who is present. */
  | ({ kind: "ask"; question: string } & Rewrite)
  | { kind: "refuse"; refusal: Refusal }
  /** Text for the model. */
  | { kind: "tell"; text: string }
  /** The agent may not stop yet, or the settings may not change. */
  | { kind: "hold"; reason: string }
  /** The answer to an operation or a chat command. `summary` leaves out the advice that is meant for a model. */
  | { kind: "reply"; reply: Reply; text: string; summary: string }
  /** An event that is only observed could not be dealt with. It blocks nothing. */
  | { kind: "fault"; refusal: Refusal };

export interface Adapter<Payload, Answer> {
  host: string;
  tools: ToolTable;
  /** If this throws, the call is refused. */
  decode(payload: Payload, source: PayloadSource): Decoded;
  encode(outcome: Outcome, payload: Payload, source: PayloadSource): Answer;
}

export interface PayloadSource {
  /** The project whose hook was called. */
  root: string;
  /** What follows the host's name in the hook's command. */
  argument?: string;
}

/** What a hook that runs as a command prints. */
export interface CommandAnswer {
  /** This is printed as JSON. */
  output?: object;
  /** This goes to standard error, with exit status 2. */
  error?: string;
}

export interface CommandAdapter<Payload> extends Adapter<Payload, CommandAnswer> {
  /** Names the host that really sent this payload, if another host runs this one's hooks too. */
  borrowerOf?(payload: Payload): string | undefined;
}
