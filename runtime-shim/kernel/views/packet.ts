/** The task packet: everything that a step's owner is told when it starts. */

import { own } from "../../../core/json.ts";
import type { Policy, WorkStep } from "../../../core/policy.ts";
import { descendantsOf, findStep, lineageOf, reviewedBy, roleOf } from "../queries.ts";
import type { StepRun, Task } from "../state.ts";

const REPORT_CHARS = 600;
const EARLIER_STEPS = 12;
const FILES_LISTED = 40;

function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
}

function describeResult(step: StepRun, limit: number): string {
  const { summary = "", output = {}, artifacts } = step.result ?? {};
  const paths = Object.keys(artifacts?.hashes ?? {});
  const more = paths.length > FILES_LISTED ? ` and ${paths.length - FILES_LISTED} more` : "";
  return [
    `${step.id} (${roleOf(step) ?? step.def.kind}): ${clip(summary, limit)}`.trim(),
    Object.keys(output).length > 0 && `Output: ${clip(JSON.stringify(output), limit)}`,
    paths.length > 0 && `Files: ${paths.slice(0, FILES_LISTED).join(", ")}${more}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function expectedResult(task: Task, step: StepRun, def: WorkStep): string[] {
  const target = findStep(task, reviewedBy(step));
  const work = target ? [target, ...descendantsOf(task, target)].filter(({ def }) => def.kind === "work") : [];
  return [
    ...(target ? [`A verdict on step ${target.id}. Check the work itself, not only its report.`] : []),
    ...work.map(
      (each) => `Asked: ${each.entry.brief || "(see the goal)"} Reported by ${describeResult(each, 4 * REPORT_CHARS)}`,
    ),
    ...(step.entry.produces ?? []).map((glob) => `A new or changed file that matches ${glob}`),
    ...(Object.keys(def.output).length > 0 ? [`\`output\` with these fields: ${JSON.stringify(def.output)}`] : []),
  ];
}

function toolsOf(policy: Policy, def: WorkStep): string[] {
  const role = own(policy.roles, def.role);
  return [
    role?.tools ? role.tools.join(", ") || "none" : "all",
    ...(role?.writes ? [`Writes only to: ${role.writes.join(", ")}`] : []),
    ...(role?.commands ? [`Commands only: ${role.commands.join(", ")}`] : []),
    ...(role?.delegates.length
      ? [`May start: ${clip(role.delegates.map((name) => policy.prefix + name).join(", "), REPORT_CHARS)}`]
      : []),
    ...(def.skill ? [`Follow the skill ${policy.prefix}${def.skill}.`] : []),
  ];
}

export function unreadFor(task: Task, role: string): string[] {
  return task.messages
    .filter((message) => message.to === role && (!message.read || (message.blocking && !message.replied)))
    .map(
      ({ id, by, text, blocking }) =>
        `Message ${id} from ${by}${blocking ? " (awaits your reply)" : ""}: ${clip(text, REPORT_CHARS)}`,
    );
}

/** Values are indented under their heading, so that no text can pose as a section of the packet. */
function section(heading: string, items: string[]): string[] {
  return items.length > 0
    ? [`## ${heading}\n${items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n")}`]
    : [];
}

export function stepOfPacket(prompt: string): string | undefined {
  return /^# rolepack task packet: T\d+, step (\S+), for /m.exec(prompt)?.[1];
}

export function packetFor(policy: Policy, task: Task, step: StepRun, remembered: string[]): string {
  const def = step.def as WorkStep;
  const { brief, feedback, must = [], mustNot = [] } = step.entry;
  const input = lineageOf(task, step).find(({ entry }) => entry.input)?.entry.input ?? task.input;
  const earlier = task.steps.filter(
    (each) => each.id !== reviewedBy(step) && (each.result?.summary || each.result?.output),
  );
  const frozen = task.steps.flatMap((each) => Object.keys(each.frozen?.hashes ?? {}));
  const report = `Call step_submit with task "${task.id}", step "${step.id}" and a summary`;
  return [
    `# rolepack task packet: ${task.id}, step ${step.id}, for ${def.role}`,
    ...section("Goal", [`The task: ${task.title}`, ...(brief ? [`Your part: ${brief}`] : [])]),
    ...section(
      "Inputs",
      Object.entries(input).map(
        ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
      ),
    ),
    ...section("Expected result", expectedResult(task, step, def)),
    ...section("Tools", toolsOf(policy, def)),
    ...section("Must", must),
    ...section("Must not", [
      ...mustNot,
      ...(frozen.length > 0 ? [`Change reviewed files: ${clip(frozen.join(", "), REPORT_CHARS)}`] : []),
    ]),
    ...section("Context", [
      ...(feedback ? [`Deal with this first. ${feedback}`] : []),
      ...earlier.slice(-EARLIER_STEPS).map((each) => `Step ${describeResult(each, REPORT_CHARS)}`),
      ...unreadFor(task, def.role),
      ...remembered.map((text) => `From memory: ${text}`),
    ]),
    ...section("How to report", [
      def.reviews === undefined
        ? `${report} of what you did.`
        : `${report} of your reasons, and verdict approve or reject.`,
      "If only the user can unblock you, call it with `blocked` set to your question.",
    ]),
  ].join("\n\n");
}
