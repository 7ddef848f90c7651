/** Who asks for something: a human, an agent, or rolepack itself. */

export type Channel = "terminal" | "chat" | "dialog" | "dashboard" | "temporal";

/** How an agent's role is known: the host named it, it follows from the order of events, or the caller said so. */
export type Evidence = "observed" | "inferred" | "claimed";

export interface Human {
  kind: "human";
  channel: Channel;
  conversation?: string;
}

interface AgentBase {
  kind: "agent";
  /** A role of the pack or, for an outsider, the name that `outsiderName` gives. */
  role: string;
  evidence: Evidence;
  conversation?: string;
}

/** An agent that no other agent started. */
export interface TopAgent extends AgentBase {
  /**
   * - `main` is the host's ordinary main agent. It takes on the lead's limits only during a task.
   * - `lead` was started as the pack's lead, so it always has that role's limits.
   * - `member` was started as another role of the pack. It keeps that role's limits and leads nothing.
   * - `unnamed` is whoever calls on a host that does not say. It stands for the lead and for every running step.
   */
  position: "main" | "lead" | "member" | "unnamed";
}

/** An agent that another one started: a role of the pack, or an outsider. */
export interface ChildAgent extends AgentBase {
  position: "child" | "outsider";
  /** The host's id for this child. */
  instance: string;
  /** The host's id for the call that started it. */
  startedBy?: string;
}

export type Agent = TopAgent | ChildAgent;
export type Caller = Human | Agent | { kind: "system" };

export const SYSTEM: Caller = { kind: "system" };

export function isChild(agent: Agent): agent is ChildAgent {
  return agent.position === "child" || agent.position === "outsider";
}

export function instanceOf(agent: Agent): string | undefined {
  return isChild(agent) ? agent.instance : undefined;
}

/** Whether the agent leads the task of its conversation. */
export function isLeading({ position }: Agent): boolean {
  return position === "main" || position === "lead" || position === "unnamed";
}

/** Whether the caller is an agent that reports to the lead, and so has neither the lead's operations nor the user's ear. */
export function isLed(caller: Caller): boolean {
  return caller.kind === "agent" && !isLeading(caller);
}

/** Whether the agent is no role of the pack while no task is open. */
export function isOrdinary({ position }: Agent): boolean {
  return position === "main" || position === "unnamed";
}

/** An agent that acts in a role because it says so, or because its program does. */
export function agentInRole(role: string, lead: string, evidence: Evidence, conversation?: string): TopAgent {
  return { kind: "agent", position: role === lead ? "lead" : "member", role, evidence, conversation };
}

/** No role's name holds a colon, so an outsider cannot be mistaken for a role. */
export function outsiderName(name: string): string {
  return `host:${name}`;
}

export function nameOf(caller: Pick<Agent, "kind" | "role"> | Exclude<Caller, Agent>): string {
  return caller.kind === "agent" ? caller.role : caller.kind;
}
