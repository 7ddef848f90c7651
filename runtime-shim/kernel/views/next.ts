/** What comes next in a task, in words for whoever leads it. */

import type { Policy } from "../../../core/policy.ts";
import { WHOLE_CHANGE } from "../../../core/policy.ts";
import { takesAnswer } from "../commands/answers.ts";
import { exitsOf, isUnstarted, nextStateOf, obstaclesTo } from "../lifecycle.ts";
import { isFinished, isOpen, isUnattended, isWaitingForHuman, pendingRequests, roleOf } from "../queries.ts";
import type { Request, StepRun, Task } from "../state.ts";
import { chatHostOf, humanCommand, reopenCommand, taskCommand } from "./human-command.ts";
import { describeCoverage, listPaths } from "./paths.ts";
import { runLine, type Shell } from "./run-line.ts";
import { filesOfRequest } from "./task.ts";

export function describeRequest(policy: Policy, host: string | undefined, request: Request): string {
  const { id, text, choices = [] } = request;
  const files = filesOfRequest(request);
  const diff = request.changes ? ` ${humanCommand(policy, host, `task diff ${id}`)} shows the change.` : "";
  const effect = request.kind === "bounds" ? " Approving keeps the change, and rejecting puts the files back." : "";
  const shown = `${files ? ` Files: ${listPaths(files) || "none match"}.` : ""}${describeCoverage(request)}${diff}${effect}`;
  const review =
    request.kind === "change" ? ` \`rolepack change show ${id}\` shows the diff, and the rights that it widens.` : "";
  const commands = takesAnswer(request)
    ? (choices.length > 0 ? choices : ["TEXT"]).map((choice) => `answer ${id} ${choice}`)
    : [`approve ${id}`, `reject ${id}`];
  const how = commands.map((words) => humanCommand(policy, host, words)).join(" or ");
  return `${id} waits for the user: ${text}${shown}${review} They answer with ${how}.`;
}

function describeReady(policy: Policy, task: Task, step: StepRun, shell: Shell | undefined): string {
  const { id, def } = step;
  const byHand = task.conversation === undefined;
  if (def.kind === "run") {
    if (byHand) return `Run step ${id}: ${humanCommand(policy, undefined, `step run ${task.id} --step ${id}`)}.`;
    if (shell === undefined) return `Step ${id} is a command. Its line comes with the answer to task_status.`;
    return `Step ${id} is a command. Run exactly this line with your shell tool, in the foreground:\n${runLine(step, def, shell)}\n`;
  }
  const role = roleOf(step);
  if (byHand)
    return `Step ${id} is ready for ${role}; hand it in with \`step submit ${task.id} --step ${id} --as ${role}\`.`;
  if (role === task.lead) return `Step ${id} is your own: do it, then call step_submit.`;
  return `Start the agent ${policy.prefix}${role} for step ${id}, and name that step in its prompt.`;
}

export function describeUnreviewed({ unreviewed = [] }: Task): string {
  return (
    `No review has seen these files as they are now: ${listPaths(unreviewed)}. Have them reviewed: call step_assign with a ` +
    `reviewing role and \`reviews\`: "${WHOLE_CHANGE}". Or call task_move to completed, and the receipt will not be verified.`
  );
}

export function describeLifecycle(policy: Policy, task: Task): string[] {
  if (task.state === "blocked")
    return [
      `The task is blocked${task.reason ? ` (${task.reason})` : ""}: call task_move to in_execution when it can go on.`,
    ];
  if (task.level === undefined) return ["Give the task a level from 1 to 4 (task_assess)."];
  if (!isUnstarted(task) && !task.steps.every(isFinished)) return [];
  const to = nextStateOf(policy, task);
  if (to === undefined) return [`Move the task on (task_move) to one of: ${exitsOf(policy, task.state).join(", ")}.`];
  const obstacles = obstaclesTo(policy, task, to);
  if (to === "completed" && obstacles.length === 0 && task.unreviewed?.length) return [describeUnreviewed(task)];
  return obstacles.length > 0 ? [`Before it can be ${to}: ${obstacles.join(" ")}`] : [`Call task_move to ${to}.`];
}

/** Without `shell`, a `run` step's line is left out. */
export function nextMoves(policy: Policy, task: Task, shell?: Shell): string[] {
  if (!isOpen(task)) return [`${task.id} is ${task.state}.`];
  const host = chatHostOf(task);
  if (task.paused) return [`${task.id} is paused until the user gives ${taskCommand(policy, task, "resume")}.`];
  const requests = pendingRequests(task).map((request) => describeRequest(policy, host, request));
  if (task.state === "escalated")
    return [
      ...requests,
      `The task can also go back to an earlier step, by step_reopen or by the user's ${reopenCommand(policy, task, "STEP")}.`,
    ];
  if (isUnattended(task))
    return [
      ...requests,
      ...(isWaitingForHuman(task) ? [] : [`Unless a run is at it, \`rolepack run --resume ${task.id}\` goes on.`]),
    ];
  const steps = task.steps.flatMap((step) => {
    // No step can start while the task is blocked.
    if (step.phase === "ready" && task.state !== "blocked") return describeReady(policy, task, step, shell);
    return step.phase === "running" && step.owner ? `Step ${step.id} is running; it ends with its owner's report.` : [];
  });
  const replies = task.messages
    .filter(({ id }) => task.steps.some(({ waitsOn }) => waitsOn?.id === id))
    .map(({ id, by, to }) => `${by} waits for ${to} to answer ${id} (message_read, then message_send with reply_to).`);
  return [...requests, ...steps, ...replies, ...describeLifecycle(policy, task)];
}
