/** A human's `approve`, `reject` and `answer`. */

import { refuse } from "../../../core/refusal.ts";
import { parseTokens } from "../../../core/tokens.ts";
import type { AnyDraft, Draft } from "../draft.ts";
import { fail, finish, reopen } from "../flow/advance.ts";
import { escalate } from "../flow/requests.ts";
import { presentTrees } from "../flow/trees.ts";
import { findStep, isTask, membersOf, pendingRequests, reviewedBy } from "../queries.ts";
import type { Ledger, Request, StepRun } from "../state.ts";
import { requireHuman } from "./access.ts";
import { raiseBudget } from "./budget.ts";
import { reopenStep } from "./reopen.ts";

export interface Respond {
  id: string;
  response: "approve" | "reject" | "answer";
  text?: string;
  /** Lets the role pass the request's gates until the task ends. */
  scope?: "task";
  /** For a rejection: the step that the task goes back to, in place of wherever its workflow would take it. */
  backTo?: string;
}

export function takesAnswer({ kind }: Request): boolean {
  return kind === "ask" || kind === "question" || kind === "escalation";
}

function requirePending(state: Ledger, { id, response }: Respond): Request {
  const request = state.requests.findLast((each) => each.id === id);
  // A rejected risk holds its task up, so the human may still change their mind.
  const isLatestOfRisk =
    request?.kind === "risk" &&
    state.requests.findLast((each) => (each.risk ?? each.id) === (request.risk ?? id)) === request;
  if (isLatestOfRisk && request.status === "rejected" && response === "approve") return request;
  // Nothing has come of a change that is approved and not applied, and one that has gone stale never can be.
  if (request?.change && request.status === "approved" && !request.usedBy && response === "reject") return request;
  const open = pendingRequests(state).map((each) => `${each.id} (${each.text})`);
  const next = open.length > 0 ? `these are open: ${open.join(", ")}.` : "nothing else waits here.";
  if (!request && state.risks.some((risk) => risk.id === id)) {
    refuse(
      "answer-invalid",
      `Only an open risk of level 4 can be accepted, and ${id} is not one.`,
      "use `risk update`.",
    );
  }
  if (!request) refuse("request-unknown", `There is no request ${id}.`, next);
  if (request.status === "void") refuse("request-closed", `${id} is void: what it was about has changed.`, next);
  if (request.status !== "pending") refuse("request-closed", `${id} is already ${request.status}.`, next);
  return request;
}

function checkedAnswer(request: Request, { id, response, text }: Respond): string | undefined {
  const choices = request.choices ?? [];
  const forms = [...choices, ...(request.budget ? ["NUMBER"] : [])];
  const usage = takesAnswer(request) ? `answer ${id} ${forms.join("|") || "TEXT"}` : `approve ${id}, or reject ${id}`;
  if (takesAnswer(request) !== (response === "answer")) {
    refuse("answer-invalid", `${id} (${request.kind}) cannot take "${response}".`, `${usage}.`);
  }
  if (response !== "answer") return text;
  const given = text?.trim() ?? "";
  if (request.budget && parseTokens(given) !== undefined) return given;
  const choice =
    choices.find((each) => each === given) ?? choices.find((each) => each.toLowerCase() === given.toLowerCase());
  const answer = choices.length > 0 ? choice : given;
  return answer || refuse("answer-invalid", `"${given}" does not answer ${id}.`, `${usage}.`);
}

function endEscalation(draft: Draft, step: StepRun, { retry }: Request, answer: string | undefined): void {
  if (answer === "override")
    finish(draft, step, { overridden: true }, step.def.kind === "if" ? step.def.whenFalse : undefined);
  else reopen(draft, findStep(draft.state, retry?.step) ?? step, retry?.feedback, { renew: true });
}

/** With no `onFail` the human decides what follows. Asking the same again would be no use, so `retry` redoes the work. */
function rejectApproval(draft: Draft, step: StepRun, reason: string): void {
  const earlier = membersOf(draft.state, step.parent);
  const work = earlier
    .slice(0, earlier.indexOf(step))
    .findLast((each) => each.phase === "done" && each.def.kind === "work" && reviewedBy(each) === undefined);
  if (step.def.onFail !== undefined || !work) {
    fail(draft, step, reason, { output: { approved: false } });
    return;
  }
  const choices = `\`retry\` sends the work back to step ${work.id}, and \`override\` goes on as if it had been approved.`;
  escalate(draft, `${reason.replace(/(?<![.!?。])$/, ".")} ${choices}`, step, { step: work.id, feedback: reason });
}

function resumeStep(draft: Draft, step: StepRun, request: Request): void {
  const { id, kind, status, answer, text, files } = request;
  const reason = answer ? `: ${answer}` : ".";
  if (kind === "escalation") {
    endEscalation(draft, step, request, answer);
  } else if (kind === "ask") {
    finish(draft, step, { output: { choice: answer ?? "" } });
  } else if (kind === "approval" && status === "approved") {
    const grant = step.def.kind === "approval" ? step.def.grants : undefined;
    draft.emit({ type: "step.approved", step: step.id, files, grant, trees: grant ? presentTrees(draft) : undefined });
    finish(draft, step, { output: { approved: true }, summary: answer && `The user noted: ${answer}` });
  } else if (kind === "approval") {
    rejectApproval(draft, step, `The user rejected step ${step.id}${reason}`);
  } else if (step.def.kind === "run" && status === "rejected") {
    fail(draft, step, `The user rejected the command of step ${step.id}${reason}`);
  } else {
    const feedback =
      kind === "gate" ? `The user ${status} ${id} (${text})${reason}` : `Asked "${text}", the user said${reason}`;
    draft.emit({ type: "step.unparked", step: step.id, feedback });
  }
}

export function respond(draft: AnyDraft, command: Respond): void {
  const { id, response } = command;
  const { channel } = requireHuman(draft, `${response} a request`);
  const request = requirePending(draft.state, command);
  const answer = checkedAnswer(request, command);
  const status = ({ approve: "approved", reject: "rejected", answer: "answered" } as const)[response];
  const { scope } = command;
  if (scope && (request.kind !== "gate" || !isTask(draft.state))) {
    const why = request.kind === "gate" ? "belongs to no task" : "is not about a gate";
    refuse(
      "answer-invalid",
      `${id} ${why}, so it cannot be approved for a task.`,
      `approve ${id} once, with no scope.`,
    );
  }
  draft.emit({ type: "request.closed", id, status, answer, channel, scope });
  if (request.budget) raiseBudget(draft as Draft, id, request.budget, answer);
  if (request.kind === "risk" && status === "approved") {
    draft.emit({ type: "risk.updated", id: request.risk ?? id, update: { ...draft.stamp, accepted: true } });
  }
  if (command.backTo !== undefined && isTask(draft.state))
    reopenStep(draft as Draft, { step: command.backTo, reason: answer ?? "" });
  const step = isTask(draft.state) ? draft.state.steps.find(({ waitsOn }) => waitsOn?.id === id) : undefined;
  if (step) resumeStep(draft as Draft, step, request);
}
