/** Why a task stands where it does, and what a human can do about it. */
import type { Policy } from "../../core/policy.ts";
import { captionOf } from "../../core/workflow-graph.ts";
import { isAlive, isLocalRun } from "../../runner/liveness.ts";
import {
  findObstacles,
  isUnstarted,
  nextStateOf,
  type Obstacle,
  riskObstacles,
} from "../../runtime-shim/kernel/lifecycle.ts";
import {
  isFinished,
  isOpen,
  isUnattended,
  isWaitingForHuman,
  pendingRequests,
  roleOf,
} from "../../runtime-shim/kernel/queries.ts";
import { currentRisk } from "../../runtime-shim/kernel/records.ts";
import type { Task } from "../../runtime-shim/kernel/state.ts";
import { humanCommand } from "../../runtime-shim/kernel/views/human-command.ts";
import { listPaths } from "../../runtime-shim/kernel/views/paths.ts";
import { toolchain } from "../../toolchain.ts";
import { stateInWords, withoutHints } from "../wording.ts";

/** Something that is no request, and that keeps a task from going on. */
export interface Hold {
  text: string;
  /** The keys of the offers that can lift it. */
  offers: string[];
}

function hostTitle(name: string | undefined): string {
  return toolchain.targets.find((target) => target.name === name)?.title ?? "its host";
}

function holdOfRisk(task: Task, id: string | undefined): Hold[] {
  const risk = task.risks.map(currentRisk).find((each) => each.id === id);
  const request = task.requests.findLast((each) => (each.risk ?? each.id) === id);
  if (!risk || request?.status === "pending") return [];
  const why = {
    5: "is level 5. The task cannot complete until you lower or close it",
    4: "is level 4, and you did not accept it. It needs a better mitigation, a lower score, or your acceptance after all",
  }[risk.level];
  return [
    {
      text: `Risk ${id}, "${risk.title}", ${why ?? "is level 3, and needs a mitigation"}.`,
      offers: [`update ${id}`, `accept ${id}`],
    },
  ];
}

function holdOf(task: Task, { kind, id, text }: Obstacle): Hold[] {
  if (kind === "risk") return holdOfRisk(task, id);
  // A breach has a request of its own.
  if (kind === "breach") return [];
  const offers: Partial<Record<Obstacle["kind"], string[]>> = {
    level: ["level"],
    "no-step": ["assign"],
    rejection: ["send-back"],
    decision: ["decision", "level"],
    review: ["assign", "level"],
    guard: ["decision", "risk", "assign", "level"],
  };
  return [{ text: withoutHints(text), offers: offers[kind] ?? [] }];
}

/** What holds a task in which no step is left to work on. */
function holdsAtRest(policy: Policy, task: Task): Hold[] {
  const to = nextStateOf(policy, task);
  const obstacles = to === undefined ? [] : findObstacles(policy, task, to);
  const files = listPaths(task.unreviewed ?? []);
  const unreviewed = {
    text: `No review has seen these files as they are now: ${files}.`,
    offers: ["assign", "complete"],
  };
  const holds = [...obstacles.flatMap((obstacle) => holdOf(task, obstacle)), ...(files ? [unreviewed] : [])];
  if (holds.length > 0 || obstacles.length > 0) return holds;
  const text = `No step is under way, and the task is still ${stateInWords(task.state)}.`;
  return [{ text, offers: ["complete", "assign", "move"] }];
}

async function isRunStopped(task: Task): Promise<boolean> {
  return isLocalRun(task.conversation) && !isWaitingForHuman(task) && !(await isAlive(task.conversation));
}

function resumeRun({ id }: Task): string {
  return `Its run has stopped. \`rolepack run --resume ${id}\` goes on with it, and so does \`rolepack serve\`.`;
}

export async function holdsOf(policy: Policy, task: Task): Promise<Hold[]> {
  if (!isOpen(task)) return [];
  if (task.paused) return [{ text: "It is paused, and its rules are lifted until you resume it.", offers: ["pause"] }];
  if (task.state === "blocked")
    return [{ text: `It is marked as blocked${task.reason ? `: ${task.reason}` : "."}`, offers: ["move"] }];
  const isAtRest =
    task.state !== "escalated" && task.steps.length > 0 && (isUnstarted(task) || task.steps.every(isFinished));
  if (isAtRest) return holdsAtRest(policy, task);
  const gravest = riskObstacles(task).filter(({ id }) =>
    task.risks.some((risk) => risk.id === id && currentRisk(risk).level === 5),
  );
  return [
    ...gravest.flatMap(({ id }) => holdOfRisk(task, id)),
    ...((await isRunStopped(task)) ? [{ text: resumeRun(task), offers: [] }] : []),
  ];
}

/** The page starts no agent, so it says what does. */
export async function howToGoOn(policy: Policy, task: Task): Promise<string | undefined> {
  if (!isOpen(task) || isWaitingForHuman(task) || task.state === "blocked") return undefined;
  if (isUnattended(task)) return (await isRunStopped(task)) ? resumeRun(task) : undefined;
  if (task.conversation !== undefined)
    return task.steps.some(({ phase, owner }) => phase === "running" && owner)
      ? undefined
      : `If the lead in ${hostTitle(task.host)} is idle, tell it to go on.`;
  const chatHost = Object.keys(policy.hosts).find((name) => policy.hosts[name]?.chat !== undefined);
  const inChat = chatHost
    ? `Type ${humanCommand(policy, chatHost, `task resume ${task.id}`)} in ${hostTitle(chatHost)}`
    : `Ask your agent to resume ${task.id}`;
  return `No agent has ${task.id} yet. ${inChat}${task.workflow ? `, or run \`rolepack run --resume ${task.id}\`` : ""}.`;
}

/** The state of the work, in sentences. */
export async function describeStanding(policy: Policy, task: Task): Promise<string[]> {
  if (!isOpen(task)) return [`It is ${task.state}${task.reason ? `: ${task.reason}` : "."}`];
  const steps = task.steps.flatMap((step) => {
    const { id, def, phase, owner, waitsOn } = step;
    const message = task.messages.find((each) => each.id === waitsOn?.id);
    if (message) return `Step ${id} waits for ${message.to} to reply to ${message.id}.`;
    if (waitsOn) return `Step ${id} waits for your answer to ${waitsOn.id}.`;
    if (phase === "ready")
      return `Step ${id} is ready ${roleOf(step) ? `for ${roleOf(step)}` : `to run \`${captionOf(def)}\``}.`;
    return phase === "running" && owner ? `${roleOf(step) ?? "A command"} is at work on step ${id}.` : [];
  });
  const others = pendingRequests(task).filter(({ id }) => !task.steps.some(({ waitsOn }) => waitsOn?.id === id));
  return [
    ...(task.steps.length === 0 ? ["It has no steps yet."] : steps),
    ...others.map(({ id }) => `${id} waits for your answer.`),
    ...(isUnattended(task) ? [] : [(await howToGoOn(policy, task)) ?? []].flat()),
  ];
}
