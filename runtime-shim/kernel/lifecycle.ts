import { own } from "../../core/json.ts";
import type { Governance, Policy } from "../../core/policy.ts";
import type { Draft } from "./draft.ts";
import { ExpressionError, holds } from "./expressions.ts";
import { auditOf } from "./flow/coverage.ts";
import { pathsOf, taskChange } from "./flow/trees.ts";
import { isFinished, openBreaches, pendingRequests } from "./queries.ts";
import { currentRisk, isLive } from "./records.ts";
import type { Task } from "./state.ts";
import { listPaths } from "./views/paths.ts";

/** Besides these, any open task can be escalated, and cancelled by a human. */
export const BUILT_IN_EDGES: Record<string, string[]> = {
  created: ["assessed"],
  assessed: ["in_strategy", "in_execution", "in_debate"],
  in_strategy: ["in_execution", "completed", "blocked"],
  in_debate: ["in_execution", "completed", "blocked"],
  in_execution: ["completed", "blocked"],
  blocked: ["in_strategy", "in_execution"],
  escalated: [],
  completed: [],
  cancelled: [],
};

export function exitsOf(governance: Governance, state: string): string[] {
  return [...new Set([...(own(BUILT_IN_EDGES, state) ?? []), ...(own(governance.edges, state) ?? [])])];
}

function describeUnaccepted(task: Task, risk: string): string {
  const request = task.requests.findLast((each) => (each.risk ?? each.id) === risk);
  if (request?.status !== "rejected")
    return `Risk ${risk} is level 4: a human must accept it (approve ${request?.id ?? risk}).`;
  return (
    `The user did not accept risk ${risk}${request.answer ? ` (${request.answer})` : ""}. Give it a better mitigation ` +
    `(risk_update), and they are asked again. They can also lower it, cancel the task, or approve ${request.id} after all.`
  );
}

function riskObstacles(task: Task): string[] {
  return task.risks
    .map(currentRisk)
    .filter(isLive)
    .flatMap(({ id, level, accepted, mitigation }) => {
      if (level === 5) return [`Risk ${id} is level 5: a human must lower or close it.`];
      if (level === 4 && !accepted) return [describeUnaccepted(task, id)];
      return level === 3 && !mitigation ? [`Risk ${id} is level 3 and needs a mitigation (risk_update).`] : [];
    });
}

function completionObstacles(task: Task): string[] {
  const obstacles: string[] = [];
  const unfinished = task.steps.filter((step) => !isFinished(step)).map(({ id }) => id);
  if (unfinished.length > 0) obstacles.push(`These steps are unfinished: ${unfinished.join(", ")}.`);
  else if (!task.steps.some(({ phase }) => phase === "done")) obstacles.push("No step is done (step_assign).");
  for (const { of, role } of task.rejections) obstacles.push(`The rejection of ${of} by ${role} still stands.`);
  obstacles.push(...riskObstacles(task));
  for (const { id, changes = [] } of openBreaches(task))
    obstacles.push(`${listPaths(pathsOf(changes))} changed out of bounds, and the user must answer ${id}.`);
  if ((task.level ?? 0) >= 3) {
    if (task.decisions.length === 0) obstacles.push(`A level ${task.level} task needs a decision (decision_record).`);
    if (!task.steps.some(({ verdict }) => verdict === "approve")) {
      obstacles.push(`A level ${task.level} task needs an approving review (step_assign with \`reviews\`).`);
    }
  }
  return obstacles;
}

/** A guard that cannot be evaluated does not hold. */
function guardObstacles(policy: Policy, task: Task, to: string): string[] {
  return policy.guards
    .filter((guard) => guard.to === to)
    .flatMap(({ when, require, message }) => {
      try {
        return (when !== undefined && !holds(task, undefined, when)) || holds(task, undefined, require)
          ? []
          : [message];
      } catch (error) {
        if (error instanceof ExpressionError) return [`${message} (${error.message})`];
        throw error;
      }
    });
}

/** Everything that stands between the task and the state `to`, the edge aside. */
export function obstaclesTo(policy: Policy, task: Task, to: string): string[] {
  return [
    ...(task.level === undefined ? ["The task has no level (task_assess)."] : []),
    ...(to === "completed" ? completionObstacles(task) : []),
    ...guardObstacles(policy, task, to),
  ];
}

export function moveTo(draft: Draft, to: string, reason?: string): void {
  if (to === "completed") draft.emit({ type: "task.audited", ...auditOf(draft) });
  // A cancelled task's change is kept, so that it can still be shown and undone.
  if (to === "cancelled") draft.emit({ type: "task.audited", changed: [], files: taskChange(draft) });
  if (to === "completed" || to === "cancelled") {
    for (const { id } of pendingRequests(draft.state)) draft.emit({ type: "request.closed", id, status: "void" });
    for (const step of draft.state.steps) if (!isFinished(step)) draft.emit({ type: "step.skipped", step: step.id });
  }
  draft.emit({ type: "task.moved", to, reason });
}

export function tryMove(draft: Draft, to: string): void {
  const { policy } = draft.world;
  const hasEdge = exitsOf(policy, draft.state.state).includes(to);
  if (hasEdge && obstaclesTo(policy, draft.state, to).length === 0) moveTo(draft, to);
}
