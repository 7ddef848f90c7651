/** From agents to one tree of roles under a lead. */
import type { Report } from "../diagnostics/report.ts";
import { frontMatter } from "../emit/formats.ts";
import type { FileOutput } from "../target.ts";
import type { Agent } from "./agents.ts";
import { Names } from "./names.ts";

const LEAD = "lead";
const DEFAULT_LEAD_BODY =
  "You coordinate the team. Split the request into steps, give each to the role that fits it best, and have another role review what matters. Tell the user what was done and what is still open.\n";
/** What OPC Team requires of each of its roles. */
const OPC_SECTIONS = ["身份与记忆", "核心使命", "关键规则", "交付物", "工作流"];

export interface Team {
  lead: string;
  roles: string[];
  files: FileOutput[];
  sections?: string[];
}

interface TeamInput {
  agents: Agent[];
  reserved: string[];
  skills: Names;
  /** Imported workflows give their steps to the lead, so one that is added needs its tools. */
  leadWorks: boolean;
}

export function assembleTeam({ agents, reserved, skills, leadWorks }: TeamInput, report: Report): Team {
  const names = new Names(reserved, report);
  const ids = new Map(agents.map((agent) => [agent, names.claim(agent.name, agent.document)]));
  for (const [{ aliases, title }, id] of ids) for (const alias of [...aliases, title ?? id]) names.alias(alias, id);
  const main = agents.find(({ isMain }) => isMain);
  const lead = (main && ids.get(main)) ?? LEAD;
  const managers = new Map<string, string>();
  const isAbove = (id: string, other: string | undefined): boolean =>
    other !== undefined && (other === id || isAbove(id, managers.get(other)));

  const files = [...ids].map(([agent, id]): FileOutput => {
    const { document, title, description, tools, writes, commands, targets } = agent;
    const found = (key: string, name: string, id: string | undefined): string[] => {
      if (id === undefined) report.add("import-dropped", document.at(key), { what: `The reference to \`${name}\`` });
      return id === undefined ? [] : [id];
    };
    const above = agent.manager && names.find(agent.manager);
    const [manager] = agent.manager
      ? found("parent_agent_id", agent.manager, id === lead || isAbove(id, above) ? undefined : above)
      : [];
    if (manager) managers.set(id, manager);
    if (agent.isMain && id !== lead)
      report.add("import-dropped", document.at("agent_type"), { what: `Being a second main agent beside \`${lead}\`` });
    const delegates = agent.delegates
      ?.flatMap((name) => found("permission", name, names.find(name)))
      .filter((each) => each !== id && each !== lead);
    const own = [...new Set(agent.skills.flatMap((name) => found("skills", name, skills.find(name))))];
    const fields = {
      title: title === id ? undefined : title,
      description,
      tools,
      writes,
      commands,
      reportsTo: manager === lead ? undefined : manager,
      delegates: delegates?.length || (delegates && id === lead) ? delegates : undefined,
      skills: own.length > 0 ? own : undefined,
      targets,
    };
    return { path: `roles/${id}.md`, content: frontMatter(fields) + agent.body };
  });

  const roles = [...ids.values()];
  if (roles.includes(lead)) {
    const hasSections = agents.every(({ body }) => OPC_SECTIONS.every((heading) => body.includes(`## ${heading}`)));
    return { lead, roles, files, sections: hasSections ? OPC_SECTIONS : undefined };
  }
  const fields = {
    description: "Coordinates the team and reports to the user.",
    tools: leadWorks ? undefined : ["read"],
  };
  return {
    lead,
    roles: [...roles, lead],
    files: [...files, { path: `roles/${lead}.md`, content: frontMatter(fields) + DEFAULT_LEAD_BODY }],
  };
}
