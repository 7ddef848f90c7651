/** The generated texts that several hosts share. */

import { frontMatter, GENERATED } from "../../compiler/emit/formats.ts";
import { inlineRule, rulesText } from "../../compiler/emit/rules.ts";
import { leadOf, skillFiles, skillsHeldBy, skillsOf } from "../../compiler/emit/team.ts";
import type { Ir, Role, Skill } from "../../compiler/ir.ts";
import type { FileOutput } from "../../compiler/target.ts";
import { entriesOf, type Gate } from "../../core/gates.ts";
import { leadBriefPath } from "../../core/names.ts";
import type { Fields, Workflow } from "../../core/policy.ts";
import * as templates from "../../templates/index.ts";

export const NOTICE = `<!-- ${GENERATED} -->\n`;

const PRESET_ENTRIES_SHOWN = 2;

/** Most targets want the same one. */
const preambles = new WeakMap<Role, string>();

export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]+/g, " ").trim();
}

/** A model takes a field for text unless it is told otherwise. */
function describeInput(input: Fields): string {
  return Object.entries(input)
    .map(([name, { type }]) => (type === "string" ? `\`${name}\`` : `\`${name}\`: ${type ?? "any"}`))
    .join(", ");
}

function quoted(items: string[], none = "none"): string {
  return items.map((item) => `\`${item}\``).join(", ") || none;
}

function describeLimits({ prefix }: Ir, { tools, writes, commands, delegates }: Role): string {
  return [
    tools && `Tools: ${quoted(tools)}.`,
    writes && `Write only to: ${quoted(writes)}.`,
    commands && `Commands that change anything: ${quoted(commands)}.`,
    delegates.length <= 30 && `Agents you may start: ${quoted(delegates.map((name) => prefix + name))}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function skillNames(ir: Ir, role: Role): string {
  return skillsOf(ir, role)
    .map(({ name }) => `\`${ir.prefix}${name}\``)
    .join(", ");
}

/** How the team works. Hosts give this to every agent, so it holds nothing that is meant for one role. */
export function teamBrief(ir: Ir): string {
  return templates.team({
    name: oneLine(ir.name),
    requireTask: ir.governance.requireTask,
    byHand: ir.targets.includes("generic"),
    workflows: ir.workflows.map(({ name, description, input }) => ({
      name,
      description: oneLine(description),
      input: describeInput(input),
    })),
  });
}

function leadBrief(ir: Ir): string {
  const lead = leadOf(ir);
  return templates.lead({ limits: describeLimits(ir, lead), skills: skillNames(ir, lead), body: lead.body });
}

/** For a host whose main agent has no prompt of its own. The shim hands this over when that agent takes a task on. */
export function leadBriefFile(ir: Ir, host: string): FileOutput {
  return { path: leadBriefPath(host), content: NOTICE + leadBrief(ir) };
}

/** A role's prompt for a host that cannot be told its limits in any other way. */
export function rolePrompt(ir: Ir, role: Role): string[] {
  return role.name === ir.lead ? [teamBrief(ir), "\n", leadBrief(ir)] : memberPrompt(ir, role);
}

/** The lead's too, when it only does one step of an unattended run. */
export function memberPrompt(ir: Ir, role: Role): string[] {
  const preamble =
    preambles.get(role) ??
    templates.limits({ name: ir.prefix + role.name, limits: describeLimits(ir, role), skills: skillNames(ir, role) });
  preambles.set(role, preamble);
  return [preamble, role.body];
}

/** A bare API has no skills or rule files, so a role's prompt holds them. `folderOf` says where a skill's files are. */
export function barePrompt(
  ir: Ir,
  role: Role,
  folderOf: (skill: Skill) => string,
  brief = rolePrompt(ir, role),
): string[] {
  const skills = skillsHeldBy(ir, role).flatMap((skill) => {
    const note = skill.files.length > 0 ? `Its files are in ${folderOf(skill)}.\n\n` : "";
    return [`\n\n## Skill: ${ir.prefix}${skill.name}\n\n${note}`, skill.body];
  });
  return [...brief, ...skills, ...ir.rules.map(inlineRule)];
}

/** A preset's whole list would fill a page, so the first entries of each of its rules stand for the rest. */
function gatedActions({ governance }: Ir, decision: Gate["decision"]): string {
  const rules = Object.values(governance.gates).flatMap((gate) => (gate.decision === decision ? gate.rules : []));
  return quoted(
    rules.flatMap((rule) => entriesOf([rule]).slice(0, rule.preset ? PRESET_ENTRIES_SHOWN : undefined)),
    "",
  );
}

/** For AGENTS.md and its kin. It is the same for every host, since they read each other's files and people link them. */
export function sharedBrief(ir: Ir): string {
  const byHand =
    ir.targets.includes("generic") &&
    templates.commandLine({ lead: ir.lead, gates: gatedActions(ir, "ask"), denials: gatedActions(ir, "deny") });
  return [teamBrief(ir), ...(byHand ? ["\n\n", byHand] : []), rulesText(ir)].join("");
}

/** For a host in which no hook can tell a typed command from a model's text, so the agent is asked to open the task. */
export function askedCommand({ name, input }: Workflow): string {
  return templates.askedCommand({ name, input: describeInput(input) });
}

export function commandSkill(ir: Ir, folder: string, workflow: Workflow, fields: object = {}): FileOutput {
  const name = ir.prefix + workflow.name;
  return {
    path: `${folder}/${name}/SKILL.md`,
    content:
      frontMatter({ name, description: oneLine(workflow.description), ...fields }, GENERATED) + askedCommand(workflow),
  };
}

/** The pack's skills, and one for each workflow. */
export function skillFolder(ir: Ir, folder: string, commandFields?: object): FileOutput[] {
  return [
    ...ir.skills.flatMap((skill) => skillFiles(ir, folder, skill)),
    ...ir.workflows.map((workflow) => commandSkill(ir, folder, workflow, commandFields)),
  ];
}

const HUMAN_COMMANDS = {
  approve: { description: "Approve a request that waits for you.", hint: "[A001] [task]" },
  reject: { description: "Reject a request that waits for you.", hint: "[A001] [reason]" },
  answer: { description: "Answer a question, or end an escalation with retry or override.", hint: "[A001] text" },
  task: {
    description: "Show, open, pause, resume or cancel a task, or send it back to a step.",
    hint: "[status | new title | reopen step reason | pause | resume T001 | cancel]",
  },
};

/** For a host whose hook carries out what a human types. */
export function typedCommands(
  ir: Ir,
  host: string,
): { name: string; description: string; hint?: string; body: string }[] {
  const commands = [
    ...ir.workflows.map(({ name, description, input }) => {
      return {
        name,
        description,
        hint: Object.keys(input)
          .map((key) => `[${key}]`)
          .join(" "),
        opensTask: true,
      };
    }),
    ...Object.entries(HUMAN_COMMANDS).map(([name, command]) => ({ name, ...command, opensTask: false })),
  ];
  return commands.map(({ name, description, hint, opensTask }) => ({
    name: ir.prefix + name,
    description,
    hint: hint || undefined,
    body: templates.typedCommand({ command: ir.prefix + name, opensTask, host }),
  }));
}
