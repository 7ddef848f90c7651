/** Arranges the imported agents as one tree of roles under a lead. */
import type { Report } from "../diagnostics/report.ts";
import { frontMatter } from "../emit/formats.ts";
import { toId } from "../lower/names.ts";
import type { FileOutput } from "../target.ts";
import type { Agent } from "./agents.ts";
import { essenceOf, groupAlike, idsByOrigin } from "./drafts.ts";
import { narrowest } from "./limits.ts";
import { type Names, tellingId } from "./names.ts";
import type { Teammate } from "./review.ts";
import type { Source } from "./source.ts";

const LEAD = "lead";
const DEFAULT_LEAD_BODY =
  "You coordinate the team. Split the request into steps, give each to the role that fits it best, and have another role review what matters. Tell the user what was done and what is still open.\n";
/** What OPC Team requires of each of its roles. */
const OPC_SECTIONS = ["身份与记忆", "核心使命", "关键规则", "交付物", "工作流"];

export interface Team {
  lead: string;
  roles: (Teammate & { file: FileOutput; sources: Source[] })[];
  sections?: string[];
}

interface TeamInput {
  agents: Agent[];
  names: Names;
  skills: Names;
  /** The lead of the pack that the agents join. */
  lead?: string;
  /** A lead that is added needs its tools if imported workflows give it their steps. */
  leadWorks: boolean;
}

/** An agent that several hosts have becomes one role, which may do only what it could on all of them. */
export function withoutCopies(agents: Agent[]): Agent[] {
  const keyOf = ({ name, sources, document, body }: Agent): unknown[] => [
    sources[0]?.host ? tellingId(name) : name,
    document.isGenerated || essenceOf(body),
  ];
  return groupAlike(agents, keyOf).map((alike) => {
    const targets = Object.assign({}, ...alike.toReversed().map((agent) => agent.targets));
    return {
      ...alike[0],
      ...narrowest(alike),
      sources: alike.flatMap(({ sources }) => sources),
      targets: Object.keys(targets).length > 0 ? targets : undefined,
    };
  });
}

/** A name in another script gives only a hash, so the file's name says more. */
export function wantedId({ name, document }: Agent): string {
  const isHashed = (id: string): boolean => /(?:^id|[^-])-[0-9a-f]{6}$/.test(id) && !name.endsWith(id.slice(-6));
  const fromFile = toId(document.stem);
  return isHashed(tellingId(name)) && fromFile === document.stem ? fromFile : tellingId(name);
}

function managersOf(ids: Map<Agent, string>, names: Names, lead: string, report: Report): Map<string, string> {
  const managers = new Map<string, string>();
  const isAbove = (id: string, other: string | undefined): boolean =>
    other !== undefined && (other === id || isAbove(id, managers.get(other)));
  for (const [{ manager, document, isMain }, id] of ids) {
    const above = manager && names.find(manager);
    if (above && id !== lead && !isAbove(id, above)) managers.set(id, above);
    else if (manager)
      report.add("import-dropped", document.at("parent_agent_id"), { what: `The reference to \`${manager}\`` });
    if (isMain && id !== lead)
      report.add("import-dropped", document.at("agent_type"), { what: `Being a second main agent beside \`${lead}\`` });
  }
  return managers;
}

export function assembleTeam({ agents, names, skills, lead: given, leadWorks }: TeamInput, report: Report): Team {
  const claim = (agent: Agent): string => {
    const wanted = wantedId(agent);
    const byManager = agent.manager ? [`${toId(agent.manager)}-${wanted}`] : [];
    const otherwise = [...byManager, ...idsByOrigin(wanted, agent.sources[0] as Source)];
    return names.claim(agent.name, agent.document, { wanted, otherwise });
  };
  const ids = new Map(agents.map((agent) => [agent, claim(agent)]));
  for (const [{ aliases, title }, id] of ids) for (const alias of [...aliases, title ?? id]) names.alias(alias, id);
  const main = agents.find(({ isMain }) => isMain);
  const lead = given ?? (main && ids.get(main)) ?? LEAD;
  const managers = managersOf(ids, names, lead, report);
  // The lead's own list cannot name the agents of another source, and somebody has to start them.
  const strangers = [...ids].flatMap(([{ sources }, id]) =>
    !managers.has(id) && sources[0]?.kind !== main?.sources[0]?.kind ? id : [],
  );

  const roles = [...ids].map(([agent, id]): Team["roles"][number] => {
    const { document, title, description, doNotUseWhen, tools, writes, commands, targets, sources } = agent;
    const found =
      (key: string, known: Names) =>
      (name: string): string[] => {
        const other = known.find(name);
        if (other === undefined)
          report.add("import-dropped", document.at(key), { what: `The reference to \`${name}\`` });
        return other === undefined ? [] : [other];
      };
    const listed = agent.delegates?.flatMap(found("permission", names)).concat(id === lead ? strangers : []);
    const delegates = listed && [...new Set(listed)].filter((each) => each !== id && each !== lead);
    const hasReports = id === lead || [...managers.values()].includes(id);
    const own = [...new Set(agent.skills.flatMap(found("skills", skills)))];
    const reportsTo = managers.get(id) === lead ? undefined : managers.get(id);
    const fields = {
      title: title === id ? undefined : title,
      description,
      doNotUseWhen,
      tools,
      writes,
      commands,
      reportsTo,
      delegates: delegates?.length || hasReports ? delegates : undefined,
      skills: own.length > 0 ? own : undefined,
      targets,
    };
    const file = { path: `roles/${id}.md`, content: frontMatter(fields) + agent.body };
    return { name: id, tools, writes, reportsTo, sources, file };
  });

  if (given || roles.some(({ name }) => name === lead)) {
    const hasSections = agents.every(({ body }) => OPC_SECTIONS.every((heading) => body.includes(`## ${heading}`)));
    return { lead, roles, sections: hasSections ? OPC_SECTIONS : undefined };
  }
  const fields = {
    description: "Coordinates the team and reports to the user.",
    tools: leadWorks || agents.length === 0 ? undefined : ["read"],
  };
  const file = { path: `roles/${lead}.md`, content: frontMatter(fields) + DEFAULT_LEAD_BODY };
  return { lead, roles: [...roles, { name: lead, sources: [], file }] };
}
