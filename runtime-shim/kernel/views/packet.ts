/** The task packet: everything that a step's owner is told when it starts. */

import { own } from "../../../core/json.ts";
import { hasTool, type Policy, type WorkStep } from "../../../core/policy.ts";
import { descendantsOf, findStep, isUnattended, lineageOf, reviewedBy, roleOf } from "../queries.ts";
import type { StepRun, Task } from "../state.ts";
import { handInLine } from "./hand-in.ts";

const REPORT_CHARS = 600;
const EARLIER_STEPS = 12;
const PHRASE_CHARS = 8;
const FILES_LISTED = 40;

function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
}

/** A single word or number may stand in another text by chance, so only a phrase counts as repeated. */
function repeats(text: string | undefined, phrase: string): boolean {
  return (/\S\s+\S/.test(phrase) || phrase.length >= PHRASE_CHARS) && (text?.includes(phrase) ?? false);
}

function withoutRepeats(text: string, phrases: string[]): string {
  return phrases
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, phrase) => (repeats(rest, phrase) ? rest.replaceAll(phrase, "(as above)") : rest), text);
}

function describeResult(step: StepRun, limit: number): string {
  const { output = {}, artifacts } = step.result ?? {};
  const summary =
    step.def.kind === "run" ? `Ran \`${[step.def.command].flat().join(" ")}\`.` : (step.result?.summary ?? "");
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

/** The work steps that a review is about. A review with no step as its target is about the task's whole change. */
function workReviewedBy(task: Task, step: StepRun): StepRun[] {
  if (reviewedBy(step) === undefined) return [];
  const target = findStep(task, reviewedBy(step));
  const steps = target
    ? [target, ...descendantsOf(task, target)]
    : task.steps.filter((each) => each.result && !reviewedBy(each));
  return steps.filter(({ def }) => def.kind === "work");
}

function expectedResult(task: Task, step: StepRun, def: WorkStep): string[] {
  const target = findStep(task, reviewedBy(step));
  const subject = target ? `step ${target.id}` : "the task's whole change";
  return [
    ...(def.reviews === undefined ? [] : [`A verdict on ${subject}. Check the work itself, not only its report.`]),
    ...(step.entry.produces ?? []).map((glob) => `A new or changed file that matches ${glob}`),
    ...(Object.keys(def.output).length > 0 ? [`\`output\` with these fields: ${JSON.stringify(def.output)}`] : []),
  ];
}

function toolsOf(policy: Policy, def: WorkStep): string[] {
  const role = own(policy.roles, def.role);
  const mayRead = role !== undefined && hasTool(role, "read");
  const checks = mayRead ? Object.values(policy.checks).map((check) => `\`${check}\``) : [];
  return [
    role?.tools ? role.tools.join(", ") || "none" : "all",
    // A model that is told only of `read` would not try its shell.
    ...(mayRead && !hasTool(role, "shell") ? ["Commands that only read, such as `git diff` and `git log`"] : []),
    ...(checks.length > 0 ? [`The project's checks, which you may run: ${checks.join(", ")}`] : []),
    ...(role?.writes ? [`Writes only to: ${role.writes.join(", ")}`] : []),
    ...(role?.commands ? [`Commands only: ${role.commands.join(", ")}`] : []),
    ...(role?.delegates.length
      ? [`May start: ${clip(role.delegates.map((name) => policy.prefix + name).join(", "), REPORT_CHARS)}`]
      : []),
    ...(def.skill ? [`Follow the skill ${policy.skillPrefix ?? policy.prefix}${def.skill}.`] : []),
  ];
}

/** A report has no place for `output`, and only a child in a chat ends with one that a hook reads. */
function howToReport(policy: Policy, task: Task, step: StepRun, def: WorkStep): string[] {
  const isReview = def.reviews !== undefined;
  const subject = isReview ? "your reasons" : "what you did";
  const call = `step_submit with task "${task.id}", step "${step.id}"`;
  const isChilds = !isUnattended(task) && task.children.some((child) => child.call === step.owner);
  if (!isChilds || !own(policy.hosts, task.host)?.readsReports || Object.keys(def.output).length > 0)
    return [
      `Call ${call} and a summary of ${subject}${isReview ? ", and verdict approve or reject" : ""}.`,
      "If only the user can unblock you, call it with `blocked` set to your question.",
    ];
  const outcomes = isReview ? (["approve", "reject"] as const) : (["done"] as const);
  const lines = outcomes.map((outcome) => `\`${handInLine(step.id, outcome)}\``).join(" or ");
  return [
    `End with a short report of ${subject}, whose last line is exactly ${lines}. That hands the step in, so call no tool for it.`,
    `If only the user can unblock you, call ${call} and \`blocked\` set to your question.`,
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
  const reviewed = workReviewedBy(task, step);
  const earlier = task.steps.filter(
    (each) => !reviewed.includes(each) && (each.result?.summary || each.result?.output),
  );
  const values = Object.entries(input).map(([name, value]) => ({
    name,
    text: typeof value === "string" ? value : JSON.stringify(value),
  }));
  // The title, an input and a brief often hold the very same words, which are then stated once.
  const inputs = values.filter(({ text }) => !repeats(brief, text));
  const isTitleNew = ![brief, ...inputs.map(({ text }) => text)].some((text) => repeats(text, task.title));
  const goal = [task.title, ...values.map(({ text }) => text)];
  const frozen = task.steps.flatMap((each) => Object.keys(each.frozen?.hashes ?? {}));
  return [
    `# rolepack task packet: ${task.id}, step ${step.id}, for ${def.role}`,
    ...section("Goal", [...(isTitleNew ? [`The task: ${task.title}`] : []), ...(brief ? [`Your part: ${brief}`] : [])]),
    ...section(
      "Inputs",
      inputs.map(({ name, text }) => `${name}: ${text}`),
    ),
    ...section("Expected result", expectedResult(task, step, def)),
    ...section(
      "What the author was asked",
      reviewed.flatMap(({ id, entry }) => (entry.brief ? `${id}: ${withoutRepeats(entry.brief, goal)}` : [])),
    ),
    ...section(
      "The author's report",
      reviewed.map((each) => describeResult(each, 4 * REPORT_CHARS)),
    ),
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
    ...section("How to report", howToReport(policy, task, step, def)),
  ].join("\n\n");
}
