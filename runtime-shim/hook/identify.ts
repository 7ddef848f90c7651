/** Works out who calls from what the host's payload says. */
import { type Agent, outsiderName } from "../../core/caller.ts";
import { refuse } from "../../core/refusal.ts";
import type { Project } from "../project.ts";
import { childAgent, conversationId, roleNamed, topAgent } from "./agents.ts";
import type { Identity } from "./events.ts";
import { Notes } from "./notes.ts";
import { identifyInSequence } from "./sequential.ts";

function identifyByName(project: Project, host: string, identity: Identity & { kind: "named" | "role" }): Agent {
  const { policy } = project;
  const { name = "", link, session, instance } = identity;
  const conversation = (link && new Notes(project, host).get(link)) || conversationId(host, session);
  let role = roleNamed(policy, name);
  if (identity.kind === "role") {
    // Taken for an outsider or an ordinary main agent, a misspelt role would have no limits at all.
    role ??= roleNamed(policy, policy.prefix + name);
    if (!role) refuse("role-unknown", `The pack has no role "${name}".`, identity.ifUnknown);
  }
  if (!instance) return topAgent(policy, conversation, role);
  const startedBy = identity.kind === "named" ? identity.startedBy : undefined;
  return childAgent(policy, conversation, role ?? outsiderName(name), instance, startedBy);
}

export function identify(project: Project, host: string, identity: Identity): Agent {
  switch (identity.kind) {
    case "named":
    case "role":
      return identifyByName(project, host, identity);
    case "sequential":
      return identifyInSequence(project, host, identity);
    case "unnamed": {
      const conversation = conversationId(host, "project");
      return { kind: "agent", position: "unnamed", role: project.policy.lead, evidence: "inferred", conversation };
    }
    case "known":
      return identity.agent;
  }
}
