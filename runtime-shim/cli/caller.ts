import { refuse } from "../../core/refusal.ts";
import type { Caller } from "../journal/execute.ts";
import { findProject } from "../project.ts";
import type { Terminal } from "./terminal.ts";

/** Variables that hosts set in the shells of their agents. */
const AGENT_MARKERS = [
  "AI_AGENT",
  "CLAUDECODE",
  "CLAUDE_CODE_SESSION_ID",
  "CODEX_SESSION_ID",
  "CODEX_THREAD_ID",
  "COPILOT_CLI",
  "COPILOT_AGENT_SESSION_ID",
  "CURSOR_AGENT",
  "GEMINI_CLI",
  "OPENCLAW_SHELL",
  "OPENCODE",
];

/** For commands that only look, which anyone may give. */
export function onlooker({ cwd, root }: Terminal): Caller {
  return { project: findProject(root ?? cwd), actor: { kind: "system" }, cwd };
}

/** The human, or the role that `--as` claims. */
export function callerAt(terminal: Terminal, claimed?: string): Caller {
  const caller = onlooker(terminal);
  if (claimed !== undefined) {
    return {
      ...caller,
      actor: { kind: "agent", role: claimed, evidence: "claimed", main: claimed === caller.project.policy.lead },
    };
  }
  requireOwnTerminal(terminal);
  return { ...caller, actor: { kind: "human", channel: "terminal" } };
}

export function requireOwnTerminal(terminal: Terminal): void {
  const marker = AGENT_MARKERS.find((name) => terminal.env[name]);
  if (marker) {
    refuse(
      "human-only",
      `This shell belongs to an agent (${marker} is set), so it cannot act as the human.`,
      "the user gives this command in a terminal of their own.",
    );
  }
}
