/** OpenClaw's agents are workspaces. Their limits, and whom each may start, stand in its config. */
import { listIn, mapIn, textIn } from "../../compiler/import/fields.ts";
import { type Drop, type Importer, type Limits, type Member, narrowest } from "../../compiler/import/limits.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { matchesWildcard } from "../../core/wildcards.ts";

/** The names by which a list gives each right. */
const NAMES: Record<string, string[]> = {
  read: ["read", "group:fs"],
  write: ["write", "edit", "apply_patch", "group:fs"],
  shell: ["exec", "bash", "group:runtime"],
  web: ["web_fetch", "web_search", "group:web"],
};
const RIGHTS = Object.keys(NAMES);
const PROFILES: Record<string, string[]> = { minimal: [], messaging: [], coding: RIGHTS };

/** Denying any part of a right takes all of it, since other hosts could not keep the rest apart. */
function limitsOf(policy: Json | undefined, drop: Drop): Limits {
  const { allow, deny, profile, exec } = mapIn(policy);
  const names = (list: Json | undefined, right: string): boolean =>
    listIn(list).some((entry) => NAMES[right]?.some((name) => matchesWildcard(entry.toLowerCase(), name)));
  const isShellNarrowed = /^(?:deny|allowlist)$/.test(String(mapIn(exec).security));
  if (isShellNarrowed) drop("tools", "The shell, which `exec.security` narrows,");
  const kept = RIGHTS.filter((right) => !names(deny, right) && !(right === "shell" && isShellNarrowed));
  return narrowest([
    { tools: PROFILES[String(profile)] },
    { tools: listIn(allow).length > 0 ? RIGHTS.filter((right) => names(allow, right)) : undefined },
    { tools: listIn(deny).length > 0 || isShellNarrowed ? kept : undefined },
  ]);
}

function members({ agents, tools }: JsonObject, drop: Drop): Member[] {
  const { list, entries, defaults } = mapIn(agents);
  const given = [
    ...[list ?? []].flat().map(mapIn),
    ...Object.entries(mapIn(entries)).map(([id, entry]) => ({ ...mapIn(entry), id })),
  ];
  return (given.length > 0 ? given : [{ id: "main" }]).map((agent: JsonObject): Member => {
    const allowed = listIn(mapIn(agent.subagents).allowAgents ?? mapIn(mapIn(defaults).subagents).allowAgents);
    if (agent.sandbox) drop("sandbox", "An agent's `sandbox`");
    return {
      ...narrowest([limitsOf(tools, drop), limitsOf(agent.tools, drop)]),
      id: String(agent.id),
      folder: textIn(agent.workspace),
      title: textIn(mapIn(agent.identity).name) ?? textIn(agent.name),
      description: textIn(agent.description),
      delegates: allowed.length === 0 || allowed.includes("*") ? undefined : allowed,
      isMain: agent.default === true || undefined,
    };
  });
}

export const importer: Importer = {
  folder: ".openclaw",
  endings: /(?:^|\/)soul\.md$/i,
  members,
  recognises: () => false,
  keys: [],
  convert: () => ({}),
};
