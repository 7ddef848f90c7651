/** What the canary needs from a host: how to launch it, and how it speaks to a model. */

/** A tool call in host-neutral terms. Paths are absolute. */
export type Move =
  | { kind: "write"; path: string; content: string }
  | { kind: "shell"; command: string }
  | { kind: "delegate"; agent: string; prompt: string }
  | { kind: "operation"; name: string; args: object }
  | { kind: "raw"; tool: string; input: object };

export interface ModelRequest {
  /** Absent for a side request, such as one for a title. `main`, or the host's id for a child. */
  agent?: string;
  model: string;
  /** The text that started this agent. */
  prompt: string;
  /** What the agent was told since it last spoke. */
  news: string;
  results: Record<string, { text: string; failed: boolean }>;
  /** The whole request, as text. */
  raw: string;
}

export interface Launch {
  home: string;
  modelUrl: string;
  prompt: string;
}

export interface Driver {
  target: string;
  program: string;
  /** The whole environment besides `HOME`, `TMPDIR` and `PATH`. */
  launch(launch: Launch): { args: string[]; env: Record<string, string> };
  /** Takes out of a copied settings file what could reach a real account, or run the user's own programs. */
  disarm(path: string, settings: Record<string, unknown>): Record<string, unknown>;
  /** Why the hooks are off in this checkout, whatever was built. */
  switchedOff(root: string): string | undefined;
  read(headers: Record<string, unknown>, body: string): ModelRequest;
  /** No calls means that the agent ends its turn. */
  respond(request: ModelRequest, calls: { id: string; move: Move }[]): { contentType: string; body: string };
  offersAgent(request: ModelRequest, name: string): boolean;
}
