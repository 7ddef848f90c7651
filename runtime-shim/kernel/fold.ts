/** State is a fold of events. These functions change the state they are given and nothing else. */
import type { Event, LedgerEvent, StepEvent, TaskEvent } from "./events.ts";
import { findStep, isTask, isWaitingForHuman, lineageOf, reviewedBy } from "./queries.ts";
import type { Ledger, NewStep, StepRun, Task, TaskOrigin } from "./state.ts";
import { insertStep } from "./step-index.ts";

const SEEN_CALLS_KEPT = 32;

export function emptyLedger(): Ledger {
  return { requests: [], decisions: [], risks: [], memories: [], seenCalls: [] };
}

function newTask(origin: TaskOrigin, at: number): Task {
  return {
    ...emptyLedger(),
    ...origin,
    createdAt: at,
    state: "created",
    previousState: "created",
    profileChosen: false,
    progress: 0,
    paused: false,
    steps: [],
    children: [],
    messages: [],
    rejections: [],
    stops: {},
    worktrees: {},
    waitedMs: 0,
    sla: "within",
  };
}

function patch<T>(items: T[], matches: (item: T) => boolean, changes: Partial<T>): void {
  for (const item of items) if (matches(item)) Object.assign(item as object, changes);
}

function applyToLedger(ledger: Ledger, event: LedgerEvent): void {
  const named = ({ id }: { id: string }): boolean => "id" in event && id === event.id;
  switch (event.type) {
    case "request.opened":
      ledger.requests.push({ ...event.request, status: "pending" });
      break;
    case "request.closed": {
      const { status, answer, channel, scope } = event;
      // In older journals a risk that is raised again reuses its id, so only the latest request is meant.
      Object.assign(
        ledger.requests.findLast(named) ?? {},
        { status },
        channel && { answer, channel },
        scope && { scope },
      );
      break;
    }
    case "request.used":
      patch(ledger.requests, named, { usedBy: event.call });
      break;
    case "decision.recorded":
      ledger.decisions.push(...withOwnUpdates([event.decision]));
      break;
    case "decision.updated":
      ledger.decisions.find(named)?.updates.push(event.update);
      break;
    case "risk.recorded":
      ledger.risks.push(...withOwnUpdates([event.risk]));
      break;
    case "risk.updated":
      ledger.risks.find(named)?.updates.push(event.update);
      break;
    case "memory.written":
      ledger.memories.push(event.memory);
      break;
  }
}

function applyToTask(task: Task, event: TaskEvent): void {
  switch (event.type) {
    case "task.moved":
      task.previousState = task.state;
      task.state = event.to;
      task.reason = event.reason;
      if (event.to === "completed") task.progress = 100;
      break;
    case "task.assessed":
      Object.assign(task, { level: event.level, assessment: event.reason ?? task.assessment });
      break;
    case "task.staffed":
      Object.assign(task, { profile: event.profile, profileChosen: event.chosen });
      break;
    case "task.progressed":
      task.progress = event.percent ?? task.progress;
      break;
    case "task.paused":
      task.paused = true;
      break;
    case "task.resumed":
      Object.assign(task, { paused: false }, event.place);
      break;
    case "task.late":
      task.sla = event.sla;
      break;
    case "task.audited": {
      const { type: _type, ...audit } = event;
      task.audit = audit;
      break;
    }
    case "tree.based": {
      const { base, position, kept = [] } = event;
      task.worktrees[event.worktree] = {
        base,
        position,
        kept: union(task.worktrees[event.worktree]?.kept ?? [], kept),
      };
      break;
    }
    case "tree.doubted":
      task.treeProblem ??= event.problem;
      break;
    case "tree.assessed":
      task.unreviewed = event.unreviewed;
      break;
    case "child.started":
      task.children.push({ ...event.child });
      break;
    case "child.identified": {
      const { instance, background } = event;
      patch(task.children, ({ call }) => call === event.call, background ? { instance, background } : { instance });
      break;
    }
    case "child.measured":
      patch(task.children, ({ call }) => call === event.call, { tokens: event.tokens });
      break;
    case "lead.measured":
      task.leadTokens = { ...task.leadTokens, [event.conversation]: event.tokens };
      break;
    case "budget.raised":
      task.budgets = { ...task.budgets, [event.of]: event.limit };
      break;
    case "child.ended":
      patch(task.children, ({ call }) => call === event.call, { gone: true });
      break;
    case "user.spoke":
      task.inConversation = true;
      break;
    case "stop.refused":
      task.stops[event.who] = (task.stops[event.who] ?? 0) + 1;
      break;
    case "stop.allowed":
      delete task.stops[event.who];
      break;
    case "message.sent":
      patch(task.messages, ({ id }) => id === event.message.replyTo, { replied: true, read: true });
      task.messages.push({ ...event.message });
      break;
    case "message.read":
      patch(task.messages, ({ id }) => event.ids.includes(id), { read: true });
      break;
    case "steps.removed": {
      const removed = new Set(event.steps);
      task.steps = task.steps.filter(({ id }) => !removed.has(id));
      task.rejections = task.rejections.filter(({ of }) => !removed.has(of));
      break;
    }
  }
}

/** Keeps the list in reading order: a step follows its parent and its elder siblings. */
function addStep(task: Task, spec: NewStep): void {
  const inFamily = (step: StepRun): boolean => lineageOf(task, step).some(({ id }) => id === spec.parent);
  const index = spec.parent === undefined ? task.steps.length : task.steps.findLastIndex(inFamily) + 1;
  const counters = { entries: 0, interruptions: 0 };
  insertStep(task.steps, index, { ...spec, ...counters, phase: "waiting", entry: {}, workers: [], written: [] });
}

function union(known: string[], more: string[]): string[] {
  return [...new Set([...known, ...more])];
}

const VACANT = { owner: undefined, waitsOn: undefined };

/** The fields of a step that an event changes. */
function stepChanges(task: Task, step: StepRun, event: StepEvent, at: number): Partial<StepRun> {
  switch (event.type) {
    case "step.entered": {
      const from = step.from ?? { at, trees: event.trees, bases: event.bases };
      return { ...VACANT, phase: event.phase, entry: event.entry, entries: step.entries + 1, from };
    }
    case "step.started":
      return {
        ...VACANT,
        phase: "running",
        owner: event.owner,
        ranOn: event.trees,
        workers: union(step.workers, event.role ? [event.role] : []),
      };
    case "step.shown":
      return { shown: event.changes };
    case "step.wrote":
      return { written: union(step.written, event.paths) };
    case "step.parked": {
      const kind = task.messages.some(({ id }) => id === event.on) ? "message" : "request";
      return { phase: "blocked", waitsOn: { kind, id: event.on } };
    }
    case "step.unparked": {
      const feedback = [step.entry.feedback, event.feedback].filter(Boolean).join("\n") || undefined;
      return { phase: step.owner ? "running" : "ready", waitsOn: undefined, entry: { ...step.entry, feedback } };
    }
    case "step.released": {
      const interruptions = event.interrupted ? step.interruptions + 1 : step.interruptions;
      return { owner: undefined, phase: step.waitsOn ? "blocked" : "ready", interruptions };
    }
    case "step.judged":
      return event.verdict === "approve"
        ? { verdict: "approve", frozen: event.files, covers: step.shown, answered: step.shown }
        : { verdict: "reject", frozen: undefined, covers: undefined, answered: step.shown };
    case "step.approved":
      return { frozen: event.files, covers: step.shown, grant: event.grant, grantedOn: event.trees };
    case "step.granted":
      return { grant: undefined };
    case "step.finished": {
      const workers = union(step.workers, event.helpers ?? []);
      return { ...VACANT, phase: "done", result: event.result, interruptions: 0, workers };
    }
    case "step.skipped":
      return { ...VACANT, phase: "skipped" };
    case "step.reset": {
      const outcome = {
        result: undefined,
        verdict: undefined,
        frozen: undefined,
        covers: undefined,
        grant: undefined,
        shown: undefined,
      };
      return { ...VACANT, ...outcome, phase: "waiting", entry: {}, interruptions: 0 };
    }
    case "step.reopened":
      return { ...VACANT, phase: "running", result: undefined };
    case "step.renewed":
      return { entries: 0, interruptions: 0 };
    default:
      return {};
  }
}

function applyToStep(task: Task, event: StepEvent, at: number): void {
  if (event.type === "step.added") addStep(task, event.spec);
  const step = findStep(task, event.step);
  if (!step) return;
  Object.assign(step, stepChanges(task, step, event, at));
  if (event.type === "step.entered" || event.type === "step.started" || event.type === "step.finished") {
    task.stops = {};
    delete task.inConversation;
  }

  const role = step.def.kind === "work" ? step.def.role : "";
  const settled =
    event.type === "step.judged" ? !event.advisory : event.type === "step.finished" && event.result.overridden;
  if (settled) task.rejections = task.rejections.filter((each) => each.of !== reviewedBy(step) || each.role !== role);
  if (settled && event.type === "step.judged" && event.verdict === "reject")
    task.rejections = [...task.rejections, { of: event.of, role }];
}

function keepClock(task: Task, at: number): void {
  if (task.waitingSince !== undefined) task.waitedMs += Math.max(0, at - task.waitingSince);
  task.waitingSince = isWaitingForHuman(task) ? at : undefined;
}

function copies<T extends object>(items: T[]): T[] {
  return items.map((item) => ({ ...item }));
}

function withOwnUpdates<T extends { updates: unknown[] }>(records: T[]): T[] {
  return records.map((record) => ({ ...record, updates: [...record.updates] }));
}

/** A state that events can be applied to while the original stays as it is. The two share all that `apply` never changes. */
export function copyOf<State extends Ledger>(state: State): State {
  return {
    ...state,
    requests: copies(state.requests),
    decisions: withOwnUpdates(state.decisions),
    risks: withOwnUpdates(state.risks),
    memories: [...state.memories],
    ...(isTask(state) && {
      steps: copies(state.steps),
      children: copies(state.children),
      messages: copies(state.messages),
      stops: { ...state.stops },
      worktrees: { ...state.worktrees },
    }),
  };
}

/** Returns the same object, except that `task.created` turns an empty ledger into a task. */
export function apply(state: Ledger, event: Event, at: number): Ledger {
  if (event.type === "task.created") return newTask(event.origin, at);
  const call = event.type === "call.refused" || event.type === "stop.refused" || event.type === "step.granted";
  if (call && event.call)
    state.seenCalls = [...state.seenCalls.slice(1 - SEEN_CALLS_KEPT), `${event.type} ${event.call}`];
  applyToLedger(state, event as LedgerEvent);
  if (isTask(state)) {
    if ("step" in event) applyToStep(state, event, at);
    else applyToTask(state, event as TaskEvent);
    keepClock(state, at);
  }
  return state;
}

export function hasSeen(state: Ledger, type: Event["type"], call: string | undefined): boolean {
  return call !== undefined && state.seenCalls.includes(`${type} ${call}`);
}
