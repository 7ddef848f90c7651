import { nameOf } from "../../core/caller.ts";
import { redact } from "../../core/redact.ts";
import { isRefusal } from "../../core/refusal.ts";
import { arrowsOf, captionOf, END } from "../../core/workflow-graph.ts";
import { replay } from "../../runtime-shim/journal/commit.ts";
import { refresh } from "../../runtime-shim/journal/execute.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { projectContext } from "../../runtime-shim/journal/world.ts";
import { descendantsOf, isTask, reviewedBy } from "../../runtime-shim/kernel/queries.ts";
import {
  type CurrentDecision,
  type CurrentRisk,
  currentDecision,
  currentRisk,
  type Memory,
  type Message,
} from "../../runtime-shim/kernel/records.ts";
import type { StepRun, Task } from "../../runtime-shim/kernel/state.ts";
import { type TaskView, viewTask } from "../../runtime-shim/kernel/views/task.ts";
import { describeEvent } from "../../runtime-shim/kernel/views/timeline.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { changeOfTask } from "../../runtime-shim/records/diffs.ts";
import { readReceipt } from "../../runtime-shim/records/present.ts";
import { keyOfTask, type Receipt } from "../../runtime-shim/records/receipt.ts";
import type { Offer } from "../offers/offer.ts";
import { cancelOffer } from "../offers/outcomes.ts";
import { withoutHints } from "../wording.ts";
import type { Diagram } from "./diagram.ts";
import { diffAddress } from "./diff.ts";
import { type Evidence, evidenceOf } from "./evidence.ts";
import { type PlainReceipt, plainReceipt } from "./receipt.ts";
import { type RequestRef, waitingIn } from "./request.ts";
import { describeStanding, type Hold, holdsOf } from "./standing.ts";

const MEMBERS_DRAWN = 8;

export interface StepRow extends Pick<StepRun, "id" | "phase"> {
  caption: string;
  brief?: string;
  /** Why it was sent back. */
  feedback?: string;
  summary?: string;
  /** The view that holds what it changed or, for a review or an approval, what it is about. */
  diff?: string;
}

export interface TaskDetails {
  key: string;
  /** It changes whenever the task's offers may have. */
  version: string;
  input: [name: string, text: string][];
  standing: string[];
  holds: Hold[];
  waiting: RequestRef[];
  steps: StepRow[];
  evidence: Evidence;
  paths: string[];
  diff: string;
}

export interface TaskPage {
  id: string;
  /** The task up to the last undamaged commit of its journal. */
  task?: TaskView;
  isDamaged: boolean;
  diagram?: Diagram;
  timeline: { at: number; by: string; text: string; isRefusal: boolean }[];
  decisions: CurrentDecision[];
  risks: CurrentRisk[];
  messages: Message[];
  notes: Memory[];
  receipt: PlainReceipt;
  /** Only a damaged task has these, since no others can be worked out for it. */
  offers: Offer[];
  /** The rest is absent if not even the task's first commit is whole. */
  details?: TaskDetails;
}

function drawingOf(task: Task): Diagram {
  const top = task.steps.filter(({ parent }) => parent === undefined);
  const nodes = top.map((step) => {
    const members = descendantsOf(task, step).map(({ id, phase }) => `${id}: ${phase}`);
    const more = members.length > MEMBERS_DRAWN ? [`and ${members.length - MEMBERS_DRAWN} more`] : [];
    return {
      id: step.id,
      label: step.id,
      phase: step.phase,
      lines: [captionOf(step.def), ...members.slice(0, MEMBERS_DRAWN), ...more],
    };
  });
  const holderOf = (id: string): string =>
    top.find((step) => descendantsOf(task, step).some((each) => each.id === id))?.id ?? id;
  const reviews = top.flatMap((step) =>
    step.assigned && reviewedBy(step) ? { from: reviewedBy(step) as string, to: step.id } : [],
  );
  const arrows = [...arrowsOf(top.flatMap(({ def, assigned }) => (assigned ? [] : def))), ...reviews];
  return {
    nodes: [...nodes, ...(arrows.some(({ to }) => to === END) ? [{ id: END, label: END, lines: [] }] : [])],
    arrows: arrows.map(({ from, to, ...rest }) => ({ ...rest, from: holderOf(from), to: holderOf(to) })),
  };
}

export function inputOf({ input }: Pick<Task, "input">): TaskDetails["input"] {
  const inWords = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  return Object.entries(input).map(([name, value]) => [name, redact([value].flat().map(inWords).join("\n"))]);
}

async function detailsOf(project: Project, task: Task, receipt: Receipt): Promise<TaskDetails> {
  const { whole, head } = receipt.chain;
  const changes = whole ? changeOfTask(projectContext(project), task) : [];
  const diff = diffAddress(task.id, changes);
  const steps = task.steps.map(({ id, def, phase, entry, result, shown, from }): StepRow => {
    const hasDiff = whole && phase !== "waiting" && (def.kind === "work" ? from : shown) !== undefined;
    return {
      ...{ id, phase, caption: captionOf(def), brief: entry.brief, feedback: entry.feedback, summary: result?.summary },
      diff: hasDiff ? diffAddress(task.id, shown ?? result?.changes ?? changes, { step: id }) : undefined,
    };
  });
  return {
    ...{ steps, diff, key: keyOfTask(task), version: `${head} ${diff}`, input: inputOf(task) },
    standing: whole ? await describeStanding(project.policy, task) : [],
    holds: whole ? await holdsOf(project.policy, task) : [],
    waiting: whole ? waitingIn(task) : [],
    evidence: evidenceOf(task, receipt),
    paths: changes.map(({ path }) => path),
  };
}

export async function taskPageOf(project: Project, id: string): Promise<TaskPage> {
  try {
    refresh(projectContext(project), readTask(project, id).id);
  } catch (error) {
    // A damaged task is shown as far as it is whole, and its receipt refuses an unknown one.
    if (!isRefusal(error)) throw error;
  }
  const { receipt, commits } = readReceipt(project, id);
  const state = replay(commits);
  const task = isTask(state) ? state : undefined;
  const timeline = commits.flatMap(({ at, actor, events }) =>
    events.flatMap((event) => {
      const text = describeEvent(event);
      return text ? { at, text: withoutHints(text), by: nameOf(actor), isRefusal: event.type === "call.refused" } : [];
    }),
  );
  return {
    id,
    timeline,
    task: task && viewTask(task),
    isDamaged: !receipt.chain.whole,
    diagram: task && drawingOf(task),
    decisions: state.decisions.map(currentDecision),
    risks: state.risks.map(currentRisk),
    messages: task?.messages ?? [],
    notes: state.memories,
    offers: receipt.chain.whole
      ? []
      : [{ ...cancelOffer(id), effect: "Its conversation is freed. The journal stays, as evidence." }],
    receipt: plainReceipt(project.policy, receipt, task),
    details: task && (await detailsOf(project, task, receipt)),
  };
}
