import { nameOf } from "../../core/caller.ts";
import { arrowsOf, captionOf, END } from "../../core/workflow-graph.ts";
import { applyCommit } from "../../runtime-shim/journal/commit.ts";
import { emptyLedger } from "../../runtime-shim/kernel/fold.ts";
import { descendantsOf, isTask, reviewedBy } from "../../runtime-shim/kernel/queries.ts";
import {
  type CurrentDecision,
  type CurrentRisk,
  currentDecision,
  currentRisk,
  type Message,
} from "../../runtime-shim/kernel/records.ts";
import type { Task } from "../../runtime-shim/kernel/state.ts";
import { type TaskView, viewTask } from "../../runtime-shim/kernel/views/task.ts";
import { describeEvent } from "../../runtime-shim/kernel/views/timeline.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { readReceipt } from "../../runtime-shim/records/present.ts";
import type { Status } from "../../runtime-shim/records/receipt.ts";
import { sectionsOf } from "../../runtime-shim/records/receipt-text.ts";
import type { Diagram } from "./diagram.ts";

const MEMBERS_DRAWN = 8;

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
  receipt: { status: Status; sections: [string, string[]][] };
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

export function taskPageOf(project: Project, id: string): TaskPage {
  const { receipt, commits } = readReceipt(project, id);
  const state = structuredClone(commits).reduce(applyCommit, emptyLedger());
  const task = isTask(state) ? state : undefined;
  const timeline = commits.flatMap(({ at, actor, events }) =>
    events.flatMap((event) => {
      const text = describeEvent(event);
      return text ? { at, text, by: nameOf(actor), isRefusal: event.type === "call.refused" } : [];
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
    receipt: { status: receipt.status, sections: sectionsOf(receipt).filter(([, items]) => items.length > 0) },
  };
}
