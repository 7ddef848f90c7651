/** Says what a choice will do, from the state that the kernel would reach. */
import { captionOf } from "../../core/workflow-graph.ts";
import { descendantsOf, findStep, isOpen, pendingRequests, roleOf } from "../../runtime-shim/kernel/queries.ts";
import type { StepRun, Task } from "../../runtime-shim/kernel/state.ts";
import { listPaths } from "../../runtime-shim/kernel/views/paths.ts";
import { counted } from "../wording.ts";
import { type Offer, type Option, stateAfter, type Trial } from "./offer.ts";

function describeNext(step: StepRun): string[] {
  if (step.phase === "ready")
    return [
      roleOf(step) ? `${roleOf(step)} gets step ${step.id}.` : `Step ${step.id} runs \`${captionOf(step.def)}\`.`,
    ];
  return step.waitsOn?.kind === "request" ? [`Step ${step.id} asks you next.`] : [];
}

export function describeOutcome(before: Task, after: Task): string {
  if (!isOpen(after)) {
    const unreviewed = after.audit?.unreviewed?.length ?? 0;
    const doubt = unreviewed > 0 ? ` With ${counted(unreviewed, "file")} unreviewed, its receipt is not verified.` : "";
    return `The task completes, and cannot be reopened.${doubt}`;
  }
  const isNew = (id: string): boolean => !before.requests.some((request) => request.id === id);
  if (pendingRequests(after).some(({ id, kind }) => kind === "escalation" && isNew(id)))
    return "The task stops, and asks you whether to try again or to override.";
  const moved = after.steps.filter(({ id, phase, waitsOn }) =>
    waitsOn ? isNew(waitsOn.id) : phase !== findStep(before, id)?.phase,
  );
  const next = moved.flatMap(describeNext).slice(0, 3).join(" ");
  return next || (after.steps.some(({ phase }) => phase === "running") ? "The work goes on." : "The task stays open.");
}

/** Only a step in which a role works has somebody to read the comments. */
function ownersOf(task: Task, step: StepRun): string[] {
  return [...new Set([step, ...descendantsOf(task, step)].flatMap((each) => roleOf(each) ?? []))];
}

function wayBackTo(task: Task, step: StepRun, trial: Trial): Option[] {
  const after = stateAfter(trial, { type: "reopenStep", step: step.id, reason: "" });
  if (!after) return [];
  const owners = ownersOf(task, step).join(", ");
  const lost = task.steps.filter(
    (each) => each !== step && each.phase === "done" && findStep(after, each.id)?.phase !== "done",
  );
  const effect = [
    owners ? `${owners} gets your note and comments, and does step ${step.id} again.` : `Step ${step.id} starts again.`,
    lost.length > 0 &&
      `These steps are done again too, and their results and approvals are void: ${listPaths(lost.map(({ id }) => id))}.`,
    "The files stay as they are.",
  ];
  return [
    {
      value: step.id,
      label: `${step.id} (${owners || captionOf(step.def)})`,
      effect: effect.filter(Boolean).join(" "),
    },
  ];
}

/** `request` is the one that sending the work back also rejects. */
export function sendBackOffer(task: Task, trial: Trial, request?: string): Offer[] {
  const reached = task.steps.filter(({ def, entries, round, phase }) => {
    const isUnanswered = phase === "blocked" && (def.kind === "approval" || def.kind === "ask");
    return entries > 0 && round === undefined && def.kind !== "if" && !isUnanswered;
  });
  const options = reached.flatMap((step) => wayBackTo(task, step, trial));
  const lastWork = reached.findLast(
    ({ id, def }) => def.kind === "work" && def.reviews === undefined && options.some(({ value }) => value === id),
  );
  if (options.length === 0) return [];
  return [
    {
      key: "send-back",
      label: "Send back",
      effect: "Choose a step to be done again. Its owner gets your note and your comments on lines.",
      action: "send_back",
      fixed: { task: task.id, ...(request && { id: request }) },
      fields: [{ name: "step", label: "Step", kind: "choice", required: true, options, initial: lastWork?.id }],
      takes: "comments",
    },
  ];
}

export function cancelOffer(task: string): Offer {
  return {
    key: "cancel",
    label: "Cancel the task",
    effect: "The task ends unfinished, and cannot be reopened. Its changes stay in the files until you undo them.",
    action: "cancel",
    fixed: { task },
    isFinal: true,
  };
}
