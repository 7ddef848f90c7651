/** All that a human can do with a task as it stands. */
import { type Level, type Policy, WHOLE_CHANGE } from "../../core/policy.ts";
import { captionOf } from "../../core/workflow-graph.ts";
import type { CallContext } from "../../runtime-shim/context.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { exitsOf } from "../../runtime-shim/kernel/lifecycle.ts";
import { findStep, isOpen, reviewedBy, roleOf } from "../../runtime-shim/kernel/queries.ts";
import { currentDecision, currentRisk } from "../../runtime-shim/kernel/records.ts";
import type { StepRun, Task } from "../../runtime-shim/kernel/state.ts";
import { listPaths } from "../../runtime-shim/kernel/views/paths.ts";
import { changesToUndo } from "../../runtime-shim/operations/files.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { stateInWords } from "../wording.ts";
import { asRole, type Field, humanAt, type Offer, optionsOf, stateAfter, type Trial, trialsOn } from "./offer.ts";
import { cancelOffer, describeOutcome, sendBackOffer } from "./outcomes.ts";
import { newRecordOffers, replyOffer, text, updateDecisionOffer, updateRiskOffer } from "./record-offers.ts";
import { fieldsOf } from "./schema-fields.ts";

const LEVELS: Record<Level, string> = { 1: "simple", 2: "needs judgment", 3: "strategic", 4: "contested" };
/** No step of a user's is likely to have this id, which a trial needs to be free. */
const TRIAL_STEP = "_trial_";

function pauseOffer({ id: task, paused }: Task): Offer {
  const [label, action, effect] = paused
    ? ["Resume", "task_resume", "The task's rules hold again, and its running steps start anew."]
    : ["Pause", "pause", "No step starts, and the task's rules are lifted until you resume it. The receipt says so."];
  return { key: "pause", label, action, effect, fixed: { task } };
}

/** The page cannot see that a host has died, so the human may have to say so. */
function restartOffer({ id: task, paused, steps }: Task): Offer[] {
  const running = steps.filter(({ phase, owner }) => phase === "running" && owner).map(({ id }) => id);
  if (paused || running.length === 0) return [];
  const effect = `Use this if the agent is gone. It loses ${listPaths(running)}, which can then be started anew. The files stay as they are.`;
  return [
    { key: "restart", label: "Release running steps", effect, action: "task_resume", fixed: { task }, isFinal: true },
  ];
}

function levelOffer({ profiles }: Policy, task: Task): Offer {
  const options = Object.entries(LEVELS).map(([level, name]) => ({ value: Number(level), label: `${level}: ${name}` }));
  const profile = text("profile", "Staffing profile", {
    kind: "choice",
    required: false,
    options: optionsOf(profiles.map(({ name }) => name)),
  });
  return {
    key: "level",
    label: "Set the level",
    effect:
      "The level decides the task's staffing and its SLA. From level 3, it needs a decision and an approving review.",
    action: "task_assess",
    fixed: { task: task.id },
    fields: [
      text("level", "Level", { kind: "choice", options, initial: task.level && String(task.level) }),
      ...(profiles.length > 0 ? [profile] : []),
      text("reason", "Why", { required: false }),
    ],
  };
}

function moveOffers(policy: Policy, task: Task, trial: Trial): Offer[] {
  const reachable = [...exitsOf(policy, task.state), "escalated"].flatMap((to) => {
    const after = to === "cancelled" ? undefined : stateAfter(trial, { type: "moveTask", to });
    return after ? { to, after } : [];
  });
  const base = { action: "task_move", fixed: { task: task.id } };
  const completed = reachable.find(({ to }) => to === "completed");
  const options = reachable
    .filter((each) => each !== completed)
    .map(({ to, after }) => ({
      value: to,
      label: stateInWords(to),
      effect: isOpen(after) ? undefined : describeOutcome(task, after),
    }));
  const fields = [text("to", "New state", { kind: "choice", options }), text("reason", "Why", { required: false })];
  const effect = "While a task is blocked or escalated, no step starts.";
  return [
    ...(options.length > 0 ? [{ ...base, key: "move", label: "Change the state", effect, fields }] : []),
    ...(completed
      ? [
          {
            ...base,
            key: "complete",
            label: "Complete the task",
            effect: describeOutcome(task, completed.after),
            fixed: { task: task.id, to: "completed" },
            isFinal: true,
          },
        ]
      : []),
  ];
}

function assignOffer(policy: Policy, task: Task, trial: Trial): Offer[] {
  const roleField = (reviews?: string): Field => {
    const accepts = (role: string): boolean =>
      stateAfter(trial, { type: "assignStep", step: TRIAL_STEP, role, reviews, brief: "…" }) !== undefined;
    return text("role", "Role", { kind: "choice", options: optionsOf(Object.keys(policy.roles).filter(accepts)) });
  };
  const hasRoles = ({ fields }: { fields: Field[] }): boolean => Boolean(fields[0]?.options?.length);
  const work = task.steps.filter((step) => roleOf(step) && !reviewedBy(step)).map(({ id }) => id);
  const subjects = [...(work.length > 0 ? [WHOLE_CHANGE] : []), ...work]
    .map((value) => ({
      value,
      label: value === WHOLE_CHANGE ? "The task's whole change" : `Step ${value}`,
      fields: [roleField(value)],
    }))
    .filter(hasRoles);
  const produces = text("produces", "Files that it must make", {
    kind: "lines",
    required: false,
    hint: "Paths or globs.",
  });
  const kinds = [
    { value: "work", label: "Work", fields: [roleField(), text("brief", "Brief"), produces] },
    {
      value: "review",
      label: "A review",
      fields: [
        text("reviews", "What it reviews", { kind: "choice", options: subjects }),
        text("brief", "Brief", { required: false }),
      ],
    },
  ].filter(hasRoles);
  if (kinds.length === 0) return [];
  const models = optionsOf(Object.keys(policy.models));
  return [
    {
      key: "assign",
      label: "Add a step",
      effect: "The step is added to the task, and the lead starts its role.",
      action: "step_assign",
      fixed: { task: task.id },
      fields: [
        text("step", "Step name", { kind: "line", hint: "Letters, digits, - and _." }),
        { label: "Kind", kind: "choice", required: true, options: kinds, initial: kinds[0]?.value },
        text("must", "What it must do", { kind: "lines", required: false }),
        text("must_not", "What it must not do", { kind: "lines", required: false }),
        ...(models.length > 0
          ? [text("model", "Model category", { kind: "choice", required: false, options: models })]
          : []),
      ],
    },
  ];
}

/** A human may run a ready command, and may stand in for the lead or, where no agent has the task, for any role. */
function stepOffers(human: CallContext, task: Task, { id: step, def, phase }: StepRun, trial: Trial): Offer[] {
  const fixed = { task: task.id, step };
  if (phase !== "ready") return [];
  if (def.kind === "run" && stateAfter(trial, { type: "startRun", step, call: TRIAL_STEP })) {
    const effect = `\`${captionOf(def)}\` runs now, as you and past any gate. Its exit status decides the step.`;
    return [{ key: `do ${step}`, label: `Run ${step}`, effect, action: "step_run", fixed, isFinal: true }];
  }
  if (def.kind !== "work") return [];
  const as = def.role === task.lead ? undefined : def.role;
  if (!stateAfter(as ? trialsOn(asRole(human, as), task) : trial, { type: "submitStep", step, blocked: "…" }))
    return [];
  const fields = [
    text("summary", "Summary"),
    ...(def.reviews === undefined
      ? []
      : [text("verdict", "Verdict", { kind: "choice", options: optionsOf(["approve", "reject"]) })]),
    ...(Object.keys(def.output).length > 0
      ? [text("output", "Output", { kind: "group", fields: fieldsOf(def.output) })]
      : []),
  ];
  const effect = `You hand it in for ${def.role}. No hook has observed that, so the receipt will not be verified.`;
  return [
    {
      key: `do ${step}`,
      label: `Hand in ${step}`,
      effect,
      action: "step_submit",
      fixed: { ...fixed, ...(as && { as }) },
      fields,
    },
  ];
}

function undoOffer(human: CallContext, task: Task, step?: string): Offer[] {
  // Until a step has begun, whatever has changed is somebody else's work.
  if (!task.steps.some(({ workers, ranOn }) => workers.length > 0 || ranOn)) return [];
  const paths = changesToUndo(human, task, step).changes.map(({ path }) => path);
  if (paths.length === 0) return [];
  return [
    {
      key: step ? `undo ${step}` : "undo",
      label: step ? `Undo ${step}` : "Undo the changes",
      effect: `These files get their earlier content back: ${listPaths(paths)}. A copy of the present one is kept. The task stays where it is.`,
      action: "undo",
      fixed: { task: task.id, ...(step && { step }) },
      isFinal: true,
    },
  ];
}

function acceptAfterAll(task: Task, trial: Trial): Offer[] {
  return task.requests.flatMap(({ id, kind, status, risk = id }) => {
    const after =
      kind === "risk" && status === "rejected" && stateAfter(trial, { type: "respond", id, response: "approve" });
    if (!after) return [];
    const effect = `You accept the risk that you rejected. ${describeOutcome(task, after)}`;
    return {
      key: `accept ${risk}`,
      label: `Accept ${risk} after all`,
      effect,
      action: "approve",
      fixed: { id },
      isFinal: true,
    };
  });
}

/** Working out an undo takes snapshots, so that of a step is offered only for `shownStep`. */
export function offersForTask(project: Project, id: string, shownStep?: string): Offer[] {
  const { policy } = project;
  const [human, task] = [humanAt(project), readTask(project, id)];
  const trial = trialsOn(human, task);
  const exporting = "The receipt is written to a file that you can commit with the change.";
  const always = [
    ...undoOffer(human, task),
    ...(findStep(task, shownStep) ? undoOffer(human, task, shownStep) : []),
    ...task.decisions.map(currentDecision).map(updateDecisionOffer),
    ...task.risks.map(currentRisk).map(updateRiskOffer),
  ];
  if (!isOpen(task))
    return [
      ...always,
      { key: "export", label: "Export the receipt", effect: exporting, action: "receipt_export", fixed: { task: id } },
    ];
  const roles = Object.keys(policy.roles).filter((to) => stateAfter(trial, { type: "sendMessage", to, text: "…" }));
  return [
    ...always,
    pauseOffer(task),
    ...restartOffer(task),
    cancelOffer(id),
    levelOffer(policy, task),
    ...moveOffers(policy, task, trial),
    ...sendBackOffer(task, trial),
    ...assignOffer(policy, task, trial),
    ...task.steps.flatMap((step) => stepOffers(human, task, step, trial)),
    ...acceptAfterAll(task, trial),
    ...task.messages.flatMap((message) => (message.blocking && !message.replied ? replyOffer(id, message) : [])),
    ...newRecordOffers(id, roles),
  ];
}
