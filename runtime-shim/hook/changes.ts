/** Works out which of the changes during a call are its agent's, and records them. */
import { relative } from "node:path";
import type { Agent } from "../../core/caller.ts";
import { refusal, wordRefusal } from "../../core/refusal.ts";
import type { CallContext } from "../context.ts";
import { assessChanges, type Rights } from "../guard/bounds.ts";
import { execute, recordRefusal } from "../journal/execute.ts";
import { PROJECT_STREAM, readHead } from "../journal/stream.ts";
import type { FileChange, Snapshot } from "../kernel/files.ts";
import { pathsOf } from "../kernel/flow/trees.ts";
import { findStep, openBreaches, stepsHeldBy } from "../kernel/queries.ts";
import type { Ledger, Task } from "../kernel/state.ts";
import { humanCommand } from "../kernel/views/human-command.ts";
import { listPaths } from "../kernel/views/paths.ts";
import { closeCall, type OpenCall, readCalls } from "../tree/calls.ts";
import { broughtIn, fileByFile, filesAt } from "../tree/tree.lazy.ts";
import { taskOf } from "./context.ts";

type ProgramCall = OpenCall & { scope: { kind: "program" } };

/** What was found at the end of a call. */
export interface Aftermath {
  after: Snapshot;
  /** The last snapshot that can show the call's own doing, if that is not `after`. */
  until?: string;
  /** The changes to protected, gated and frozen files that no snapshot holds. */
  ignored: FileChange[];
}

/** A call that has not ended after this long most likely never ran, so it explains no change. */
const OVERLAP_MS = 30 * 60_000;

export function followTree(context: CallContext, task: Task, worktree: string): void {
  execute(context, task.id, { type: "followTree", worktree });
}

function rightsOf(context: CallContext, { caller, root, step, gates }: OpenCall): Rights {
  const agent = caller as Agent;
  return { agent, root, step, gates, task: taskOf({ ...context, caller: agent }) };
}

/** Calls that overlap are judged by the union of their rights. Returns the paths that another call accounts for. */
function explainedByOthers(context: CallContext, call: ProgramCall, after: Snapshot, paths: string[]): Set<string> {
  const { project } = context;
  const files = filesAt(project, relative(project.mainRoot, call.root));
  const others = readCalls(project).filter(({ name, root }) => name !== call.name && root === call.root);
  return new Set(
    others.flatMap((other) => {
      const { ended, scope, startedAt } = other;
      if (ended) return ended.at >= call.startedAt ? ended.paths : [];
      if (Date.now() - startedAt > OVERLAP_MS) return [];
      // A write that began first has spent its approval, and may not have been reported as ended.
      const gates = scope.kind === "write" && startedAt < call.startedAt ? [] : other.gates;
      const isComparable = scope.kind === "program" && !scope.only;
      const during =
        scope.kind === "write"
          ? scope.paths
          : isComparable
            ? pathsOf(fileByFile(project, call.root, files.diff(scope.before.tree, after.tree) ?? []))
            : paths;
      const candidates = new Set(during);
      return assessChanges(
        project,
        { ...rightsOf(context, other), gates },
        paths.filter((path) => candidates.has(path)),
      ).flatMap(([path, { refusal }]) => (refusal ? [] : path));
    }),
  );
}

/** The changes since the call began, but for what git brought in, and what only takes an earlier breach back. */
function changesDuring(
  context: CallContext,
  ledger: Ledger,
  call: ProgramCall,
  { after, until, ignored }: Aftermath,
): FileChange[] {
  const { project } = context;
  const { before } = call.scope;
  const worktree = relative(project.mainRoot, call.root);
  const files = filesAt(project, worktree);
  const incoming = new Set(broughtIn(project, call.root, before.position, after));
  const later = new Set(until ? pathsOf(files.diff(until, after.tree) ?? []) : []);
  const restored = new Set(
    openBreaches(ledger).flatMap(({ changes = [] }) => changes.map(({ path, before }) => `${path}\0${before}`)),
  );
  const unseen = ignored.map((change): FileChange => ({ ...change, ignored: true, ...(worktree && { worktree }) }));
  const own = (files.diff(before.tree, after.tree) ?? []).filter(({ path }) => !incoming.has(path) && !later.has(path));
  return [...fileByFile(project, call.root, own), ...unseen].filter(
    ({ path, after: version }) => !restored.has(`${path}\0${version}`),
  );
}

/** Returns what the agent must be told, if some of the changes are out of bounds. */
export function answerForChanges(
  context: CallContext<Agent>,
  call: ProgramCall,
  aftermath: Aftermath,
): string | undefined {
  const { project, caller, host } = context;
  const rights = rightsOf(context, call);
  const { task } = rights;
  const stream = task?.id ?? PROJECT_STREAM;
  const changes = changesDuring(context, task ?? readHead(project, stream).state, call, aftermath);
  const assessed = assessChanges(project, rights, pathsOf(changes));
  const explained = explainedByOthers(context, call, aftermath.after, pathsOf(changes));
  const refused = new Map(
    assessed.flatMap(([path, { refusal }]) => (refusal && !explained.has(path) ? [[path, refusal] as const] : [])),
  );

  // A file that both calls had the right to change counts for both steps, so that each review sees it.
  const written = new Map<string, string[]>();
  for (const [path, { step }] of assessed) {
    if (step && !written.has(step.id)) written.set(step.id, []);
    if (step) written.get(step.id)?.push(path);
  }
  closeCall(
    project,
    call,
    assessed.flatMap(([path, { refusal }]) => (!refusal || refused.has(path) ? path : [])),
  );
  const [first] = refused.values();
  const isEnforced = project.policy.enforce === "block";
  const breach = first && {
    changes: changes.filter(({ path }) => refused.has(path)),
    problem: first.problem,
    step: call.step ?? (task && stepsHeldBy(task, caller)[0]?.id),
  };
  if (!task && !breach) return undefined;
  const { state } = execute<Ledger>(context, stream, {
    type: "noteChanges",
    written: [...written],
    breach: isEnforced ? breach : undefined,
  });
  if (!breach) return undefined;

  const id = openBreaches(state).findLast(({ changes = [] }) => changes.some(({ path }) => refused.has(path)))?.id;
  const answer = (response: string): string => humanCommand(project.policy, host, `${response} ${id}`);
  const isWork = task && findStep(task, breach.step)?.def.kind === "work";
  const holdsUp = isWork && isEnforced ? ` Step ${breach.step} cannot be handed in until this is settled.` : "";
  const told = refusal(
    "out-of-bounds",
    `Files that you may not write changed during your call: ${listPaths([...refused.keys()])}. ${first.problem}${holdsUp}`,
    isWork
      ? `if your call did this, call step_submit with step "${breach.step}" and \`restore\` to put them back. If the change is needed, or is not yours, ask the user to keep it with ${answer("approve")}.`
      : `tell the user, who keeps the change with ${answer("approve")} or has the files put back with ${answer("reject")}.`,
  );
  recordRefusal(context, stream, told, { call: call.id, enforced: isEnforced });
  return isEnforced && id ? wordRefusal(told) : undefined;
}
