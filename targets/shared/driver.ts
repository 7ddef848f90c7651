/** What the canary needs from a host: how to launch it, and how a move is spelt there. */
import type { Ir } from "../../compiler/ir.ts";

/** A tool call in host-neutral terms. Paths are absolute. */
export type Move =
  | { kind: "write"; path: string; content: string }
  | { kind: "read"; path: string }
  | { kind: "shell"; command: string }
  | { kind: "delegate"; agent: string; prompt: string }
  | { kind: "operation"; name: string; args: object }
  | ({ kind: "raw" } & ToolCall);

export interface ToolCall {
  name: string;
  /** Text is for a free-form tool. */
  input: object | string;
  namespace?: string;
}

export interface ModelRequest {
  model: string;
  /** What this agent was told before it first spoke, its system prompt aside. */
  prompt: string;
  /** What it was told since it last spoke. */
  news: string;
  results: Record<string, { text: string; failed: boolean }>;
  /** The names of its tools. A side request, such as one for a title, has none. */
  tools: string[];
  /** The whole request, as text. */
  raw: string;
}

export interface Launch {
  ir: Ir;
  root: string;
  home: string;
  modelUrl: string;
  /** A free port on loopback. */
  port: number;
}

export interface Driver {
  /** Its name on `PATH`, or the name of a script that ships with rolepack. */
  program: string;
  isBundled?: true;
  /** The version that the host tests run. */
  testedVersion?: string;
  /** Its permission modes, whose tools are compared with the adapter's table. The canary plays in the first. */
  modes?: string[];
  /** The whole environment besides `HOME`, `TMPDIR` and `PATH`, and the files of the throw-away home. */
  prepare(launch: Launch): { env: Record<string, string>; files?: Record<string, string> };
  /** A process that must be running for the host to work. */
  server?: { args: string[]; ready: RegExp };
  /** The arguments for one new conversation, by default in the first of `modes`. */
  chat(prompt: string, launch: Launch, mode?: string): string[];
  /** The main agent is the lead, with the lead's limits, even while no task is open. */
  leadsAlways?: true;
  spell(move: Exclude<Move, { kind: "raw" }>, request: ModelRequest): ToolCall;
  /** The call with which an agent must end its turn, if there is one. `words` are its report. */
  finish?(request: ModelRequest, words: string): ToolCall | undefined;
  /** Matches the result of a delegation that has returned while its child still works. */
  detached?: RegExp;
  /** A command that lists the agents, where requests do not. */
  roster?: string[];
  /** Whether the main agent's first request, or the roster, has this agent. */
  offersAgent(text: string, name: string): boolean;
  /** The tools that a request offers, deferred ones too, by the names that the hook is told. Default: those it declares. */
  toolsIn?(request: ModelRequest): string[];
  /** A call whose result names the tools that no request does. */
  listTools?: ToolCall;
  /** What the model answers to a request that has no tools. */
  sideAnswer?: string;
  /** What it answers to a request that offers this tool, which is the host's own question and no agent's turn. */
  sideCall?: ToolCall;
  /**
   * What differs when the host loads the plugin `name` from `folder`. A host that takes no folder has `installedIn`, the
   * place in its home where the plugin has to be.
   */
  plugin?(name: string, folder: string): Partial<Driver> & { installedIn?: string };
  /** The model server holds tool schemas to each API's documented subset. */
  strictSchemas?: true;
}

/** How to put a documented payload to the built hook of a host that cannot be driven. */
export interface Replay {
  /** Why it cannot. */
  reason: string;
  /** The hook's command as built in `root`, if it is there. */
  command(root: string, agent: string): string | undefined;
  payload(move: Move & { kind: "write" | "shell" }, root: string): object;
}

/** Every model that the pack names for a target. */
export function modelsFor(ir: Ir, target: string): string[] {
  const named = [
    ...Object.values(ir.models).map((routes) => routes[target]),
    ...ir.roles.map(({ targets }) => targets[target]?.model),
  ];
  return [...new Set(named.filter((model) => typeof model === "string"))];
}

/** `vendor/model` names, grouped by vendor. */
export function byProvider(models: string[]): [string, string[]][] {
  const providers = [...new Set(models.map((model) => model.split("/")[0] as string))];
  return providers.map((name) => [
    name,
    models.flatMap((model) => (model.startsWith(`${name}/`) ? model.slice(name.length + 1) : [])),
  ]);
}

/** The first group of each match. */
export function namesMatching(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, name]) => name as string);
}

export function patchFor({ path, content }: Move & { kind: "write" }): string {
  return `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, "+")}\n*** End Patch\n`;
}
