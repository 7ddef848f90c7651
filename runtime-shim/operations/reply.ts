import { agentInRole, isChild } from "../../core/caller.ts";
import { own } from "../../core/json.ts";
import { shellOf } from "../caller-shell.ts";
import type { CallContext } from "../context.ts";
import type { Outcome } from "../journal/execute.ts";
import { refresh } from "../journal/execute.ts";
import { PROJECT_STREAM } from "../journal/stream.ts";
import { readSummaries } from "../journal/summaries.ts";
import { slaUsed } from "../kernel/flow/settle.ts";
import { isOpen, isTask, isUnattended, pendingRequests, roleOf, stepsOpenTo } from "../kernel/queries.ts";
import {
  type CurrentDecision,
  type CurrentRisk,
  currentDecision,
  currentRisk,
  type Memory,
  type Message,
} from "../kernel/records.ts";
import type { Ledger, Request, Task } from "../kernel/state.ts";
import { describeRequest, nextMoves } from "../kernel/views/next.ts";
import { describeCoverage } from "../kernel/views/paths.ts";
import { stepRows } from "../kernel/views/step-rows.ts";
import type { TaskSummary } from "../kernel/views/summary.ts";
import { type RequestView, type TaskView, viewRequest, viewTask } from "../kernel/views/task.ts";
import { diffsOfRequest, packetOf } from "../records/diffs.ts";
import type { Receipt } from "../records/receipt.ts";
import { receiptAsText } from "../records/receipt-text.ts";
import { describeScreening, type Screening } from "../screens/screen.ts";
import { describeEnding } from "./lead-texts.ts";

/** What an operation answers. With `ok` added, this is its JSON. */
export interface Reply {
  task?: TaskView;
  tasks?: { id: string; title: string; state: string; overdue?: boolean }[];
  /** Requests that belong to no task. */
  approvals?: RequestView[];
  decision?: CurrentDecision;
  risk?: CurrentRisk;
  message?: Message;
  messages?: Message[];
  memories?: Memory[];
  screen?: Screening;
  receipt?: Receipt;
  /** A patch, and the files in it. */
  diff?: string;
  files?: string[];
  /** The files that were put back, and the folder that holds what stood in their place. */
  restored?: string[];
  aside?: string;
  /** What the lead is to keep to, given when it takes a task on. */
  brief?: string;
  /** The packets of the ready steps that the caller takes up by itself. */
  packets?: string[];
  next: string[];
}

function adviceFor(context: CallContext, task: Task): Pick<Reply, "next" | "packets"> {
  const { project, caller } = context;
  const moves = nextMoves(
    project.policy,
    task,
    own(project.policy.hosts, context.host)?.linesByHook ? undefined : shellOf(context),
  );
  if (caller.kind === "agent" && isChild(caller)) {
    const mine = task.steps.filter((step) => step.owner && roleOf(step) === caller.role && step.phase === "running");
    const assigned = task.steps.filter(
      ({ parent, phase }) => phase === "ready" && mine.some(({ id }) => id === parent),
    );
    if (isUnattended(task) && assigned.length > 0)
      return { next: ["Assign any further steps, then end your turn. You are started again when they are done."] };
    const otherwise = task.mode === "lead-flat" ? " If you cannot, end your turn, and the lead will." : "";
    const starts = assigned.map(
      (step) => `Start the agent ${project.policy.prefix}${roleOf(step)} for step ${step.id}.${otherwise}`,
    );
    return {
      next:
        mine.length > 0
          ? [...starts, "Go on with your step."]
          : ["You hold no running step. End your turn with a short report."],
    };
  }
  if (task.state === "completed") return { next: [`${moves.join(" ")} ${describeEnding(project, task.id)}`] };
  const agent = caller.kind === "agent" ? caller : agentInRole(task.lead, task.lead, "claimed");
  const packets = stepsOpenTo(task, agent).map((step) => packetOf(context, task, step));
  return { next: moves, packets: packets.length > 0 ? packets : undefined };
}

/** A person at a terminal is shown the patch that a request is about. In a chat it would fill the model's context. */
function viewRequests({ project, caller }: CallContext, ledger: Ledger, requests: Request[]): RequestView[] {
  const isAtTerminal = caller.kind === "system" || (caller.kind === "human" && caller.channel === "terminal");
  return requests.map((request) => ({
    ...viewRequest(request),
    ...(isAtTerminal && request.status === "pending" && diffsOfRequest(project, ledger, request)),
  }));
}

export function replyTo(context: CallContext, { state, events }: Outcome): Reply {
  const reply: Reply = isTask(state)
    ? {
        task: { ...viewTask(state), approvals: viewRequests(context, state, state.requests) },
        ...adviceFor(context, state),
      }
    : { next: [] };
  for (const event of events) {
    const decisionId =
      event.type === "decision.recorded" ? event.decision.id : event.type === "decision.updated" && event.id;
    const riskId = event.type === "risk.recorded" ? event.risk.id : event.type === "risk.updated" && event.id;
    reply.decision ??= state.decisions.filter(({ id }) => id === decisionId).map(currentDecision)[0];
    reply.risk ??= state.risks.filter(({ id }) => id === riskId).map(currentRisk)[0];
    if (event.type === "message.sent") reply.message = event.message;
    if (event.type === "memory.written") reply.memories = [event.memory];
  }
  return reply;
}

export function listTasks(context: CallContext, include: (summary: TaskSummary) => boolean = () => true): Reply {
  const { project, host } = context;
  const { summaries, damaged } = readSummaries(project);
  const ledger = refresh<Ledger>(context, PROJECT_STREAM);
  const requests = pendingRequests(ledger);
  const isOverdue = (summary: TaskSummary): boolean =>
    summary.sla !== "within" || (isOpen(summary) && slaUsed(project.policy, summary, Date.now()) > 1);
  const listed = summaries
    .filter(include)
    .map((summary) => ({ id: summary.id, title: summary.title, state: summary.state, overdue: isOverdue(summary) }));
  return {
    tasks: [...listed, ...damaged.map((id) => ({ id, title: "", state: "damaged" }))],
    approvals: viewRequests(context, ledger, requests),
    next: requests.map((request) => describeRequest(project.policy, host, request)),
  };
}

function describeDiffs({ id, diff, diffSinceLast }: RequestView): string[] {
  const since =
    diffSinceLast === undefined
      ? []
      : [`\n${id}: what has changed since your last answer\n${diffSinceLast || "Nothing.\n"}`];
  return [...since, ...(diff ? [`\n${id}: the change\n${diff}`] : [])];
}

function describeTask(task: TaskView): string[] {
  const { id, title, state, level, profile, paused, overdue, steps, reason, changedSince } = task;
  // Until the last step has ended, most files are simply not reviewed yet.
  const coverage = describeCoverage({ changedSince, unreviewed: isOpen(task) ? [] : task.unreviewed }).trim();
  const facts = [
    reason ? `${state} (${reason})` : state,
    level && `level ${level}`,
    profile && `profile ${profile}`,
    paused && "paused",
    overdue && "overdue",
  ];
  return [
    `${id} ${JSON.stringify(title)}: ${facts.filter(Boolean).join(", ")}`,
    ...(coverage ? [coverage] : []),
    ...stepRows(steps),
  ];
}

export function describeDecision({ id, task, title, chosen, outcome, needsReview }: CurrentDecision): string {
  return `${id} (${task}) ${title}: ${chosen}${outcome ? `, ${outcome}` : ""}${needsReview ? " [needs review: an assumption was refuted]" : ""}`;
}

export function describeRisk({ id, task, title, level, status, accepted, mitigation }: CurrentRisk): string {
  return `${id} (${task}) level ${level}, ${status}${accepted ? ", accepted" : ""}: ${title}${mitigation ? ` (mitigation: ${mitigation})` : ""}`;
}

export function replyText(reply: Reply): string {
  const { task, tasks, decision, risk, message, messages, memories, packets = [], next } = reply;
  const orNone = (lines: string[] | undefined, none: string): string[] =>
    lines?.length === 0 ? [none] : (lines ?? []);
  const lines = [
    ...(reply.receipt ? [receiptAsText(reply.receipt)] : []),
    ...(reply.screen ? describeScreening(reply.screen) : []),
    ...(decision ? [describeDecision(decision)] : []),
    ...(risk ? [describeRisk(risk)] : []),
    ...(message ? [`Sent ${message.id} to ${message.to}.`] : []),
    ...orNone(
      messages?.map(
        ({ id, by, to, text, blocking, read }) =>
          `${id} ${by} to ${to}${blocking ? ", blocking" : ""}${read ? "" : ", new"}: ${text}`,
      ),
      "No messages.",
    ),
    ...orNone(
      memories?.map(
        ({ tier, category, task: from, text }) => `[${[tier, category, from].filter(Boolean).join(" ")}] ${text}`,
      ),
      "Nothing found.",
    ),
    ...orNone(
      tasks?.map(({ id, title, state, overdue }) => `${id}  ${state}${overdue ? " (overdue)" : ""}  ${title}`),
      "No tasks.",
    ),
    ...(task ? describeTask(task) : []),
    ...(reply.diff === undefined ? [] : [reply.diff.replace(/\n$/, "") || "No file has changed."]),
    ...(task?.approvals ?? reply.approvals ?? []).flatMap(describeDiffs),
    ...next.map((move) => `Next: ${move}`),
    ...(reply.brief ? [`\n${reply.brief}`] : []),
    ...packets.map((packet) => `\n${packet}`),
  ];
  return lines.join("\n") || "Done.";
}
