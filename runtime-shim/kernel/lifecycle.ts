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

/** What keeps a task from a state. `text` is for the lead, and the dashboard words each kind for a person. */
export interface Obstacle {
  kind: "level" | "unfinished" | "no-step" | "rejection" | "risk" | "breach" | "decision" | "review" | "guard";
  text: string;
  /** The risk, or the rejected step. */
  id?: string;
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

export function riskObstacles(task: Task): Obstacle[] {
  return task.risks
    .map(currentRisk)
    .filter(isLive)
    .flatMap(({ id, level, accepted, mitigation }) => {
      const obstacle = (text: string): Obstacle[] => [{ kind: "risk", id, text }];
      if (level === 5) return obstacle(`Risk ${id} is level 5: a human must lower or close it.`);
      if (level === 4 && !accepted) return obstacle(describeUnaccepted(task, id));
      return level === 3 && !mitigation ? obstacle(`Risk ${id} is level 3 and needs a mitigation (risk_update).`) : [];
    });
}

function completionObstacles(task: Task): Obstacle[] {
  const obstacles: Obstacle[] = [];
  const add = (kind: Obstacle["kind"], text: string, id?: string): unknown => obstacles.push({ kind, text, id });
  const unfinished = task.steps.filter((step) => !isFinished(step)).map(({ id }) => id);
  if (unfinished.length > 0) add("unfinished", `These steps are unfinished: ${unfinished.join(", ")}.`);
  else if (!task.steps.some(({ phase }) => phase === "done")) add("no-step", "No step is done (step_assign).");
  for (const { of, role } of task.rejections) add("rejection", `The rejection of ${of} by ${role} still stands.`, of);
  obstacles.push(...riskObstacles(task));
  for (const { id, changes = [] } of openBreaches(task))
    add("breach", `${listPaths(pathsOf(changes))} changed out of bounds, and the user must answer ${id}.`);
  if ((task.level ?? 0) >= 3) {
    if (task.decisions.length === 0) add("decision", `A level ${task.level} task needs a decision (decision_record).`);
    if (!task.steps.some(({ verdict }) => verdict === "approve"))
      add("review", `A level ${task.level} task needs an approving review (step_assign with \`reviews\`).`);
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
export function findObstacles(policy: Policy, task: Task, to: string): Obstacle[] {
  return [
    ...(task.level === undefined ? [{ kind: "level" as const, text: "The task has no level (task_assess)." }] : []),
    ...(to === "completed" ? completionObstacles(task) : []),
    ...guardObstacles(policy, task, to).map((text) => ({ kind: "guard" as const, text })),
  ];
}

export function obstaclesTo(policy: Policy, task: Task, to: string): string[] {
  return findObstacles(policy, task, to).map(({ text }) => text);
}

/** Where a task that has no work under way would go next. It is undefined if the lifecycle offers no obvious way. */
export function nextStateOf(policy: Policy, task: Task): string | undefined {
  const exits = exitsOf(policy, task.state);
  const wanted = isUnstarted(task) ? ["assessed", "in_execution"] : ["completed", "in_execution"];
  return wanted.find((state) => exits.includes(state));
}

/** Whether its workflow has not entered its first step. */
export function isUnstarted(task: Task): boolean {
  return task.workflow !== undefined && task.steps[0]?.phase === "waiting";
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
