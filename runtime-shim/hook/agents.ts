/** Maps a host's name for an agent to its role in the pack. */
import { type Agent, agentInRole, outsiderName } from "../../core/caller.ts";
import { own } from "../../core/json.ts";
import { STEP_VARIABLE } from "../../core/names.ts";
import { prefixesOf, withoutPrefix } from "../../core/plugin.ts";
import type { Policy } from "../../core/policy.ts";
import { refuse } from "../../core/refusal.ts";

/** The role of an agent that the host names exactly. Returns undefined for one from outside the pack. */
export function roleNamed(policy: Policy, name: string): string | undefined {
  const role = withoutPrefix(policy, name);
  return own(policy.roles, role) ? role : undefined;
}

/** Hosts start `planner` when a model asks for `Planner`, so a request is matched as loosely as they match it. */
export function roleAskedFor(policy: Policy, name: string): string {
  const loose = (text: string): string =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s_-]+/g, "");
  const spellings = (role: string): string[] => prefixesOf(policy).map((prefix) => loose(prefix + role));
  return (
    roleNamed(policy, name) ??
    Object.keys(policy.roles).find((role) => spellings(role).includes(loose(name))) ??
    outsiderName(name)
  );
}

/** In an unattended run, the engine says which role the host's main agent plays. */
function dispatchedAgent(): Agent | undefined {
  return JSON.parse(process.env[STEP_VARIABLE] || "null") ?? undefined;
}

/** The agent that the user talks to. A role that a human made the main agent keeps its limits. */
export function topAgent(policy: Policy, conversation: string, role?: string): Agent {
  const ordinary: Agent = { kind: "agent", position: "main", role: policy.lead, evidence: "observed", conversation };
  return dispatchedAgent() ?? (role ? agentInRole(role, policy.lead, "observed", conversation) : ordinary);
}

export function childAgent(
  { roles }: Policy,
  conversation: string,
  role: string,
  instance: string,
  startedBy?: string,
): Agent {
  return {
    kind: "agent",
    position: own(roles, role) ? "child" : "outsider",
    role,
    evidence: "observed",
    conversation: dispatchedAgent()?.conversation ?? conversation,
    instance,
    startedBy,
  };
}

export function conversationId(host: string, session: string | undefined): string {
  if (typeof session === "string") return `${host}:${session}`;
  return refuse(
    "cannot-decide",
    "It is not known which conversation this call belongs to.",
    "make the same call again.",
  );
}
