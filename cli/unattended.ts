/** `run`, `serve`, `worker` and `trust`. */

import { agentMarkersOf } from "../compiler/target.ts";
import type { JsonObject } from "../core/json.ts";
import { isRefusal, refuse } from "../core/refusal.ts";
import { awaitsDelivery, deliver, describeIsolation } from "../runner/isolation/deliver.ts";
import { readNote } from "../runner/isolation/record.ts";
import { openIsolated, requireCommit } from "../runner/isolation/worktree.ts";
import { hasWork } from "../runner/jobs.ts";
import { localBackend, type RunBackend, type StartedRun } from "../runner/local.ts";
import type { NewTask } from "../runner/ownership.ts";
import { compileSetup, prepare, reloadingSetup } from "../runner/prepare.ts";
import { logProgress } from "../runner/progress.ts";
import { requireRoutes } from "../runner/routes.ts";
import { Server } from "../runner/serve/serve.ts";
import { engineContext, type Setup } from "../runner/setup.ts";
import { commandsIn, itemsToTrust, recordTrust, requireTrusted, untrustedAmong } from "../runner/trust.ts";
import { onlooker, requireOwnTerminal } from "../runtime-shim/cli/context.ts";
import { printable, type Result, type Session } from "../runtime-shim/cli/terminal.ts";
import { usageError } from "../runtime-shim/cli/usage.ts";
import { ORIGIN } from "../runtime-shim/journal/commit.ts";
import { readHead } from "../runtime-shim/journal/stream.ts";
import { readSummaries } from "../runtime-shim/journal/summaries.ts";
import { readAllTasks, readTask } from "../runtime-shim/journal/tasks.ts";
import { isOpen, isUnattended } from "../runtime-shim/kernel/queries.ts";
import type { Task } from "../runtime-shim/kernel/state.ts";
import { nextMoves } from "../runtime-shim/kernel/views/next.ts";
import { viewTask } from "../runtime-shim/kernel/views/task.ts";
import { replyText } from "../runtime-shim/operations/reply.ts";
import { readReceipt } from "../runtime-shim/records/present.ts";
import { describeUsage } from "../runtime-shim/records/receipt-text.ts";
import { TARGETS } from "../targets/index.ts";
import { confirm } from "./ask.ts";
import type { Flags } from "./flags.ts";
import { interruption } from "./interruption.ts";
import { clusterOf, requireSdk, withTemporal } from "./temporal.ts";
import { leaveWasmUnoptimized } from "./v8-flags.ts";

function loggerFor(session: Session): (line: string) => void {
  return (line) => session.err(`${printable(line)}\n`);
}

function withBackend<Value>(
  session: Session,
  { temporal }: Flags,
  use: (backend: RunBackend) => Promise<Value>,
): Promise<Value> {
  return temporal === undefined ? use(localBackend) : withTemporal(session, temporal, use);
}

function inputOf(given: string[] = []): JsonObject {
  const read = (text: string): JsonObject => {
    const [, name, value = ""] = /^([\p{L}\p{N}_-]+)=(.*)$/su.exec(text) ?? [];
    try {
      const parsed = name ? { [name]: value } : JSON.parse(text);
      if (parsed.constructor === Object) return parsed;
    } catch {
      // Reported below, like JSON that is no object.
    }
    return usageError(`--input takes a JSON object or NAME=TEXT, not ${JSON.stringify(text)}`);
  };
  return Object.assign({}, ...given.map(read));
}

function taskToResume(setup: Setup, given: string | true): Task {
  const { project } = engineContext(setup);
  if (given !== true) return readTask(project, given.toUpperCase());
  const open = readSummaries(project).summaries.filter(
    (task) => (isOpen(task) && isUnattended(task)) || awaitsDelivery(project, task),
  );
  if (open.length === 1) return readTask(project, open[0]?.id as string);
  return refuse(
    "task-unknown",
    "It is not clear which run is meant.",
    open.length > 0 ? `name one of: ${open.map(({ id }) => id).join(", ")}.` : "none is open.",
  );
}

async function outcomeOf(setup: Setup, id: string, { temporal }: Flags): Promise<Result> {
  await deliver(setup, id);
  const { project } = engineContext(setup);
  const isolation = describeIsolation(project, id);
  const task = readTask(project, id);
  const { usage, status } = readReceipt(project, id).receipt;
  const isWaiting = isOpen(task) && isUnattended(task) && !hasWork(project.policy, task);
  const flag = temporal === undefined ? "" : ` --temporal ${temporal}`;
  const moves = nextMoves(project.policy, task).map((move) =>
    move.replace(/`node \.rolepack\/shim\.cjs ((?:approve|reject|answer) [^`]+)`/g, `\`rolepack $1${flag}\``),
  );
  const next = isWaiting
    ? [...moves, `Then \`rolepack run --resume ${id}${flag}\` goes on.`]
    : isOpen(task)
      ? moves
      : [];
  const reply = { task: viewTask(task), next };
  const text = [
    ...usage.map((each) => `Tokens of ${describeUsage(each)}`),
    replyText(reply),
    ...(task.state === "completed" ? [`Its receipt is ${status}.`] : []),
    ...isolation.lines,
  ].join("\n");
  const error = isWaiting
    ? { code: "run-waiting", message: next.join(" ") }
    : { code: "run-stopped", message: `${id} is ${task.state}, and this run of it has stopped.` };
  return { text, data: { ...reply, usage, ...isolation.data }, error: task.state === "completed" ? undefined : error };
}

export async function runAction(session: Session, flags: Flags, name: string): Promise<Result> {
  if (!name && !flags.resume) usageError("name a workflow, or give --resume ID");
  if (flags.resume && flags.input) usageError("a run that is resumed keeps its input");
  const newTask: NewTask = { workflow: name, input: inputOf(flags.input) };
  requireOwnTerminal(session, agentMarkersOf(TARGETS));
  const setup = prepare(session.cwd, session.env);
  leaveWasmUnoptimized();
  const { project } = engineContext(setup);
  const resumed = flags.resume ? taskToResume(setup, flags.resume) : undefined;
  if (flags.isolate && resumed && !readNote(project, resumed.id, "isolation"))
    usageError(`${resumed.id} began without --isolate, and a run that is resumed stays where it is`);
  if (flags.isolate) await requireCommit(setup);
  if (resumed && !hasWork(project.policy, resumed)) return outcomeOf(setup, resumed.id, flags);
  const workflows = resumed ? Object.values(resumed.workflows) : setup.ir.workflows;
  requireTrusted(setup, commandsIn(workflows));
  // On Temporal it is the workers that need the keys and the hosts.
  if (flags.temporal === undefined)
    requireRoutes(
      setup,
      workflows.find((each) => each.name === (resumed?.workflow ?? name)),
      workflows,
    );
  return withBackend(session, flags, async (backend) => {
    const from = resumed ? readHead(project, resumed.id) : ORIGIN;
    const start = (what: NewTask | Task): Promise<StartedRun> => backend.start(setup, what, interruption());
    const { task, settled } = await (flags.isolate && !resumed
      ? openIsolated(setup, newTask, start)
      : start(resumed ?? newTask));
    for (const line of describeIsolation(project, task).lines) loggerFor(session)(line);
    await logProgress(project, task, settled, loggerFor(session), from);
    return outcomeOf(setup, task, flags);
  });
}

export async function serveAction(session: Session, flags: Flags): Promise<Result> {
  requireOwnTerminal(session, agentMarkersOf(TARGETS));
  const current = reloadingSetup(session.cwd, session.env);
  if (flags.isolate) await requireCommit(current());
  const triggered = current().ir.workflows.filter(({ triggers }) => triggers.length > 0);
  if (flags.temporal === undefined) for (const workflow of triggered) requireRoutes(current(), workflow);
  await withBackend(session, flags, (backend) =>
    new Server({ current, backend, isolate: flags.isolate, signal: interruption(), log: loggerFor(session) }).serve(),
  );
  return { text: "" };
}

export async function workerAction(session: Session, { temporal = "", slots = "8" }: Flags): Promise<Result> {
  if (!/^[1-9]\d{0,3}$/.test(slots)) usageError("--slots takes a whole number from 1");
  requireOwnTerminal(session, agentMarkersOf(TARGETS));
  const current = reloadingSetup(session.cwd, session.env);
  for (const workflow of current().ir.workflows) requireRoutes(current(), workflow);
  const { runWorker } = await requireSdk(import("../runner/temporal/worker.ts"));
  await runWorker(clusterOf(session, temporal), Number(slots), {
    current,
    signal: interruption(),
    log: loggerFor(session),
  });
  return { text: "" };
}

/** An open task keeps the commands that it began with. */
function commandsOfOpenTasks(session: Session): string[] {
  try {
    return commandsIn(
      readAllTasks(onlooker(session).project)
        .tasks.filter(isOpen)
        .flatMap(({ workflows }) => Object.values(workflows)),
    );
  } catch (error) {
    if (isRefusal(error)) return [];
    throw error;
  }
}

export async function trustAction(session: Session, { yes }: Flags): Promise<Result> {
  requireOwnTerminal(session, agentMarkersOf(TARGETS));
  const setup = compileSetup(session.cwd, session.env);
  const items = [...new Set([...itemsToTrust(setup), ...commandsOfOpenTasks(session)])];
  const fresh = untrustedAmong(setup, items);
  const shown = [
    "Run unattended, this project:",
    ...items.map((line) => `  ${fresh.includes(line) ? "new" : "   "}  ${line}`),
  ].join("\n");
  if (!yes && !(await confirm(session, shown, "Trust all of this?"))) {
    const text = session.isInteractive()
      ? "Nothing was changed."
      : `${shown}\nTo trust all of this, run \`rolepack trust --yes\`.`;
    return { text, data: { items }, error: { code: "untrusted", message: "Nothing was trusted." } };
  }
  recordTrust(setup, items);
  return { text: `${yes ? `${shown}\n` : ""}Trusted.`, data: { items } };
}
