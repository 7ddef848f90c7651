/** Works out who calls from what the host's payload says. */
import { type Agent, outsiderName } from "../../core/caller.ts";
import { refuse } from "../../core/refusal.ts";
import type { Project } from "../project.ts";
import { childAgent, conversationId, roleNamed, topAgent } from "./agents.ts";
import type { Identity } from "./events.ts";
import { Notes } from "./notes.ts";
import { identifyInSequence } from "./sequential.lazy.ts";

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

function identifyAnnounced(project: Project, host: string, identity: Identity & { kind: "announced" }): Agent {
  const { policy } = project;
  const { session, instance } = identity;
  const [notes, key] = [new Notes(project, host), `${session}:${instance}`];
  if (identity.name) notes.set(key, identity.name);
  const name = identity.name ?? notes.get(key);
  // A name may hold hyphens, so the id alone cannot tell the role, and as an outsider it would have no limits.
  if (name === undefined && Object.keys(policy.roles).some((role) => instance.startsWith(`${policy.prefix}${role}-`)))
    refuse("cannot-decide", "The host did not say in which role you were started.", "stop, and say so in your report.");
  const startedBy = name && instance.slice(name.length + 1);
  return identifyByName(project, host, { kind: "named", session, name: name ?? instance, instance, startedBy });
}

export function identify(project: Project, host: string, identity: Identity): Agent {
  switch (identity.kind) {
    case "named":
    case "role":
      return identifyByName(project, host, identity);
    case "announced":
      return identifyAnnounced(project, host, identity);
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
