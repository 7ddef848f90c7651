/**
 * For a host that names no caller, but in which a delegation returns only when its child ends. One delegation is
 * allowed at a time, and every call in between is taken for that child's.
 */
import type { Action } from "../../core/action.ts";
import { type Agent, isLeading } from "../../core/caller.ts";
import { randomToken } from "../../core/hash.ts";
import { own } from "../../core/json.ts";
import { refusal } from "../../core/refusal.ts";
import type { Project } from "../project.ts";
import { childAgent, conversationId, topAgent } from "./agents.ts";
import { type HookContext, taskOf } from "./context.ts";
import type { Identity, Outcome } from "./events.ts";
import { judge } from "./judge.ts";
import { Notes } from "./notes.ts";

type Sequential = Identity & { kind: "sequential" };

interface Delegation {
  role: string;
  call: string;
}

class Session {
  readonly main: Agent;
  private readonly notes: Notes;
  private readonly key: string;

  constructor(project: Project, host: string, { session }: Sequential) {
    this.key = conversationId(host, session);
    this.notes = new Notes(project, host);
    const top = topAgent(project.policy, this.key);
    this.main = isLeading(top) ? { ...top, evidence: "inferred" } : top;
  }

  get delegation(): Delegation | undefined {
    return JSON.parse(this.notes.get(this.key) ?? "null") ?? undefined;
  }

  /** Returns false if another delegation is open. */
  open(delegation: Delegation): boolean {
    return this.notes.claim(this.key, JSON.stringify(delegation));
  }

  close(): void {
    this.notes.drop(this.key);
  }
}

export function identifyInSequence(project: Project, host: string, identity: Sequential): Agent {
  const session = new Session(project, host, identity);
  // Once the main agent acts again, every child has ended.
  if (identity.from === "main") session.close();
  const { delegation, main } = session;
  if (!delegation) return main;
  const { role, call } = delegation;
  return { ...childAgent(project.policy, main.conversation as string, role, call, call), evidence: "inferred" };
}

export function judgeDelegation(
  context: HookContext,
  identity: Sequential,
  action: Action & { kind: "delegate" },
): Outcome {
  const { project, host } = context;
  const session = new Session(project, host, identity);
  const main = { ...context, caller: session.main };
  const delegation = { role: action.role ?? "", call: randomToken() };
  const hasLimits = own(project.policy.roles, action.role) !== undefined || taskOf(main) !== undefined;
  if (hasLimits ? !session.open(delegation) : session.delegation) {
    const problem = "This host does not say which agent makes a call, so only one may work at a time.";
    return {
      kind: "refuse",
      refusal: refusal("too-many-running", problem, "start this one when the other has returned."),
    };
  }
  let outcome: Outcome | undefined;
  try {
    outcome = judge(main, action, { id: delegation.call });
    return outcome;
  } finally {
    const isRefused = outcome === undefined || outcome.kind === "refuse";
    if (isRefused && project.policy.enforce === "block") session.close();
  }
}

/** Closes the delegation that has returned. Returns undefined if it was not the open one. */
export function endDelegation(
  context: HookContext,
  identity: Sequential,
  action: Action,
): { main: HookContext; call: string } | undefined {
  const session = new Session(context.project, context.host, identity);
  const { delegation } = session;
  if (action.kind !== "delegate" || !delegation || delegation.role !== action.role) return undefined;
  session.close();
  return { main: { ...context, caller: session.main }, call: delegation.call };
}
