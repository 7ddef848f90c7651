/** What the page can do. Every rule is the kernel's or the compiler's. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { buildProject } from "../compiler/build.ts";
import { setModel } from "../compiler/change/model.ts";
import { applyChange, listChanges, reviewChange } from "../compiler/change/proposals.ts";
import { own } from "../core/json.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { refuse, throwRefusal } from "../core/refusal.ts";
import type { CallContext } from "../runtime-shim/context.ts";
import { streamOf } from "../runtime-shim/journal/ids.ts";
import { findTask, readTask } from "../runtime-shim/journal/tasks.ts";
import type { Respond } from "../runtime-shim/kernel/commands/answers.ts";
import { undoTask } from "../runtime-shim/operations/files.ts";
import { cancel, pause, respondTo } from "../runtime-shim/operations/human.ts";
import { perform } from "../runtime-shim/operations/perform.ts";
import type { Reply } from "../runtime-shim/operations/reply.ts";
import type { Project } from "../runtime-shim/project.ts";
import { readReceipt } from "../runtime-shim/records/present.ts";
import { exportPathOf, exportReceipt } from "../runtime-shim/records/receipt-file.ts";
import { toolchain } from "../toolchain.ts";
import { withComments } from "./comments.ts";
import { asRole, humanAt, trialsOn } from "./offers/offer.ts";
import { forgetReviews, problemsOf } from "./views/proposal.ts";
import { howToGoOn } from "./views/standing.ts";
import { errorsIn, stateInWords } from "./wording.ts";

type Fields = Record<string, unknown>;
/** Returns what to tell the human. */
type Action = (human: CallContext, fields: Fields) => string | Promise<string>;

function textOf(value: unknown): string {
  return typeof value === "string" ? value.trim() : "";
}

function requireNone(problems: string[], next: string): void {
  if (problems.length > 0) refuse("input-invalid", `Nothing was changed.\n${problems.join("\n")}\n`, next);
}

/** Adds where the task stands now, and what the human still has to do for the work to go on. */
async function told({ project }: CallContext, id: string | undefined, done: string): Promise<string> {
  const task = id === undefined ? undefined : findTask(project, id);
  if (!task) return done;
  const ending = task.state === "completed" ? `${task.id} is completed.` : await howToGoOn(project.policy, task);
  return [done, ending].filter(Boolean).join(" ");
}

/** A proposal is checked before it is approved, so that one which cannot be applied is not marked as approved. */
async function approveChange(human: CallContext, id: string, text: string | undefined): Promise<string> {
  const review = await reviewChange(human.project, toolchain, id);
  const isAnswerable = review.status === "pending" || review.status === "approved";
  if (isAnswerable) requireNone(problemsOf(review), "reject it, and have it proposed again.");
  if (review.status !== "approved") respondTo(human, { id, response: "approve", text });
  const errors = errorsIn((await applyChange(human, toolchain, id)).diagnostics);
  requireNone(errors, "repair that, and then apply it.");
  return `${id} is applied, and the team is built.`;
}

function respond(response: Respond["response"]): Action {
  return (human, fields) => {
    const { project } = human;
    const id = textOf(fields.id).toUpperCase();
    const task = findTask(project, streamOf(project, id) ?? "");
    const note = textOf(fields.text);
    const text = (task && response === "reject" ? withComments(human, task, note, fields.comments) : note) || undefined;
    if (response === "approve" && !task && listChanges(project).some((change) => change.id === id))
      return approveChange(human, id, text);
    if (response === "answer" && !text) refuse("answer-invalid", "The answer is empty.", "type it first.");
    const scope = fields.scope === "task" ? "task" : undefined;
    const { restored, next, approvals } = respondTo(human, { id, response, text, scope });
    const status = { approve: "approved", reject: "rejected", answer: "answered" }[response];
    const again = response === "approve" && approvals?.[0]?.kind === "gate" ? " Tell the agent to try again." : "";
    return told(human, task?.id, restored ? (next[0] as string) : `${id} is ${status}.${again}`);
  };
}

/** With an `id`, sending the work back is also the answer to that request. */
const sendBack: Action = (human, fields) => {
  const task = readTask(human.project, textOf(fields.task));
  const [id, step] = [textOf(fields.id), textOf(fields.step)];
  const reason = withComments(human, task, textOf(fields.text), fields.comments);
  if (!reason) refuse("input-invalid", "Its owner has to know what to change.", "write a note, or comment on a line.");
  if (id) respondTo(human, { id, response: "reject", text: reason, backTo: step });
  else perform(human, "step_reopen", { task: task.id, step, reason });
  return told(human, task.id, `${task.id} is back at step ${step}.`);
};

/** The command runs in a process of its own, so that the page is served meanwhile. */
const runStep: Action = async (human, fields) => {
  const task = readTask(human.project, textOf(fields.task));
  const step = textOf(fields.step);
  const trial = trialsOn(human, task)({ type: "startRun", step, call: "trial" });
  if (trial.kind === "refused") throwRefusal(trial.refusal);
  const shim = join(human.project.plugin?.folder ?? human.project.root, ROLEPACK_DIR, "shim.cjs");
  const args = [shim, "step", "run", task.id, `--step=${step}`];
  await once(spawn(process.execPath, args, { cwd: human.cwd, stdio: ["ignore", "ignore", "inherit"] }), "spawn");
  return `Step ${step} is started. Its output goes to the dashboard's terminal.`;
};

const ACTIONS: Record<string, Action> = {
  approve: respond("approve"),
  reject: respond("reject"),
  answer: respond("answer"),
  send_back: sendBack,
  step_run: runStep,
  pause: (human, { task }) => `${pause(human, textOf(task)).task?.id} is paused.`,
  cancel(human, { task }) {
    const reply = cancel(human, textOf(task));
    return reply.task ? `${reply.task.id} is cancelled.` : reply.next.join(" ");
  },
  // The form asks for the other options, so that the chosen one cannot fail to be among them.
  decision_record(human, { rejected = [], ...fields }) {
    const options = [...new Set([fields.chosen, rejected].flat())];
    const { decision, task } = perform(human, "decision_record", { options, ...fields });
    return told(human, task?.id, `${decision?.id} is saved.`);
  },
  step_submit(human, { as, ...fields }) {
    const { task } = perform(as ? asRole(human, textOf(as)) : human, "step_submit", fields);
    return told(human, task?.id, `Step ${fields.step} is handed in.`);
  },
  undo: (human, { task, step }) => undoTask(human, textOf(task), textOf(step) || undefined).next.join(" "),
  receipt_export({ project }, { task }) {
    const { receipt } = readReceipt(project, textOf(task));
    exportReceipt(receipt, join(project.root, exportPathOf(receipt)));
    return `Wrote \`${exportPathOf(receipt)}\`. Commit it with the change.`;
  },
  model({ project }, { category, target, model }) {
    const choice = { category: textOf(category), target: textOf(target), model: textOf(model) };
    requireNone(errorsIn(setModel(project.root, toolchain, choice)), "repair that first.");
    return "The model is saved, and the team is built.";
  },
  build({ project }) {
    requireNone(errorsIn(buildProject(project.root, toolchain).diagnostics), "repair that first.");
    return "The team is built. A chat that is open may need a restart to see it.";
  },
};

function describeReply(name: string, { task, decision, risk, message, memories }: Reply, fields: Fields): string {
  const record = decision ?? risk ?? message;
  if (record) return `${record.id} is saved.`;
  if (!task || memories) return "It is saved.";
  const done: Record<string, string> = {
    task_create: `${task.id} is open.`,
    task_resume: `${task.id} is resumed.`,
    task_assess: `${task.id} has level ${task.level}.`,
    task_move: task.state === "completed" ? "" : `${task.id} is ${stateInWords(task.state)}.`,
    step_assign: `${task.id} has the new step ${fields.step}.`,
  };
  return own(done, name) ?? "It is saved.";
}

async function carryOut(human: CallContext, name: string, fields: Fields): Promise<string> {
  const action = own(ACTIONS, name);
  if (action) return action(human, fields);
  const reply = perform(human, name, fields);
  return told(human, reply.task?.id, describeReply(name, reply, fields));
}

let lastAction: Promise<unknown> = Promise.resolve();

/** Any name that is not in `ACTIONS` is an operation of the table. Actions take turns, as a check and its edit must not be parted. */
export function act(openProject: () => Project, name: string, fields: Fields): Promise<string> {
  const result = lastAction.then(() => carryOut(humanAt(openProject()), name, fields)).finally(forgetReviews);
  lastAction = result.catch(() => undefined);
  return result;
}
