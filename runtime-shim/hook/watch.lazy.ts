/** Takes a snapshot around each call that may change files, and judges what it changed. */

import { relative, resolve } from "node:path";
import type { Action } from "../../core/action.ts";
import { type Agent, instanceOf, isChild, isLeading, isOrdinary } from "../../core/caller.ts";
import { digest, randomToken } from "../../core/hash.ts";
import { own } from "../../core/json.ts";
import { contains, homedir } from "../../core/paths.ts";
import type { Policy } from "../../core/policy.ts";
import { followLinks } from "../../core/real-paths.ts";
import { type CallContext, workingRoot } from "../context.ts";
import { fixedPathspecs, guardedPathspecs } from "../guard/bounds.ts";
import type { Effects } from "../guard/effects.ts";
import { childOf } from "../kernel/queries.ts";
import type { Task } from "../kernel/state.ts";
import { closeCall, type OpenCall, readCalls, saveCall } from "../tree/calls.ts";
import { isSamePosition } from "../tree/history.ts";
import { ignoredSettingsChanges, readSettings } from "../tree/hook-settings.ts";
import { frozenBesideChanges, readWatched, watchedChanges } from "../tree/ignored-files.ts";
import { notePassed } from "../tree/passed-checks.ts";
import { takeSnapshot } from "../tree/snapshot.ts";
import { openStore } from "../tree/store.ts";
import { taskOf } from "./context.ts";
import { answerForChanges, followTree } from "./engine.lazy.ts";

export interface Admitted {
  id?: string;
  effects: Effects;
  /** The task in force, the step that the call is work for, and the gates that it has passed. */
  task?: Task;
  step?: string;
  gates: string[];
}

/** A host may add to a call's arguments before it reports the result, so only what tells calls apart is used. */
function keyOf(action: Action): string {
  if (action.kind === "shell") return digest(action.command);
  return digest(action.kind === "write" ? action.paths : "input" in action ? [action.tool, action.input] : action);
}

/** The declared checks that have surely passed if this command exits with 0: it is nothing but checks, joined by `&&`. */
function checksIn(command: string, { checks }: Policy): string[] {
  const partsOf = (line: string): string[] =>
    line
      .replaceAll(" 2>&1", "")
      .split("&&")
      .map((part) => part.trim());
  const parts = partsOf(command);
  const found = Object.values(checks).filter((check) => partsOf(check).every((part) => parts.includes(part)));
  return parts.every((part) => found.flatMap(partsOf).includes(part)) ? found : [];
}

function isCallOf({ caller }: OpenCall, agent: Agent): boolean {
  return (
    caller.kind === "agent" &&
    caller.conversation === agent.conversation &&
    caller.role === agent.role &&
    instanceOf(caller) === instanceOf(agent)
  );
}

export function beginCall(context: CallContext<Agent>, { id, effects, task, step, gates }: Admitted): void {
  const { project, caller } = context;
  const { action, places } = effects;
  const cwd = resolve(context.cwd, (action.kind === "shell" && action.cwd) || "");
  const written = places.flatMap(({ path, root }) => (path === undefined ? [] : root));
  const root = (action.kind === "write" && written[0]) || workingRoot({ ...context, cwd });
  for (const other of [...new Set(written)].map((each) => relative(project.mainRoot, each)))
    if (task && !own(task.worktrees, other)) followTree(context, task, other);
  const worktree = relative(project.mainRoot, root);
  const known = task && own(task.worktrees, worktree);
  const call = {
    name: id ? digest([caller.conversation, id]) : randomToken(),
    id,
    action: keyOf(action),
    caller,
    root,
    step,
    gates,
  };
  if (action.kind === "write") {
    // The guard has judged this write. It is noted only so that no command which runs meanwhile is blamed for it.
    saveCall(project, {
      ...call,
      startedAt: Date.now(),
      scope: { kind: "write", paths: places.flatMap(({ path }) => path ?? []) },
    });
    return;
  }
  const hasLimits =
    task || project.policy.requireTask !== false || (!isOrdinary(caller) && own(project.policy.roles, caller.role));
  const checks = action.kind === "shell" && cwd === root ? checksIn(action.command, project.policy) : [];
  // A plugin is on wherever the host starts, and a walk through all of a home folder would outlast the hook.
  const isHome = !task && project.plugin?.hasOwnPolicy && contains(project.root, followLinks(homedir()));
  const only = isHome
    ? fixedPathspecs(project)
    : hasLimits || checks.length > 0
      ? undefined
      : guardedPathspecs(project);
  const startedAt = Date.now();
  const store = openStore(project, root);
  const before = takeSnapshot(store, { since: task?.createdAt, only });
  if (task && (before.kind !== "taken" || !known || !isSamePosition(known.position, before.position)))
    followTree(context, task, worktree);
  if (before.kind !== "taken") return;
  const settings = readSettings(project.policy, root);
  const watched = isHome ? undefined : readWatched(project.policy, store, frozenBesideChanges(task));
  saveCall(project, { ...call, startedAt, scope: { kind: "program", before, only, checks, settings, watched } });
}

/** `until` is the last snapshot that can show the call's own doing, if that is not the present one. */
function judgeCall(context: CallContext<Agent>, call: OpenCall, until?: string): string | undefined {
  const { project } = context;
  if (call.scope.kind === "write") return void closeCall(project, call, call.scope.paths);
  const { before, only, settings, watched } = call.scope;
  const store = openStore(project, call.root);
  const after = takeSnapshot(store, { since: only ? undefined : call.startedAt, only });
  if (after.kind !== "taken") return void closeCall(project, call, []);
  const trees = [before.tree, after.tree];
  const ignored = until
    ? []
    : [
        ...ignoredSettingsChanges(project.policy, store, settings, trees),
        ...(watched ? watchedChanges(project.policy, store, watched, trees) : []),
      ];
  if (ignored.length === 0 && (after.tree === before.tree || until === before.tree))
    return void closeCall(project, call, []);
  return answerForChanges(context, { ...call, scope: call.scope }, { after, until, ignored });
}

/** Returns what the agent must be told, if its call went out of bounds. */
export function endCall(
  context: CallContext<Agent>,
  result: { id?: string; action?: Action; exitCode?: number },
): string | undefined {
  const { id, action } = result;
  const open = readCalls(context.project).filter(
    (call) => !call.ended && call.caller.kind === "agent" && call.caller.conversation === context.caller.conversation,
  );
  const call = id
    ? open.find((each) => each.id === id)
    : action && open.findLast((each) => isCallOf(each, context.caller) && each.action === keyOf(action));
  if (call?.scope.kind === "program" && result.exitCode === 0)
    notePassed(openStore(context.project, call.root), call.scope.checks, call.scope.before.tree);
  return call && judgeCall(context, call);
}

/**
 * Judges the agent's calls whose end the host never reported. Such a call may not have run at all, so it answers only
 * for the time until the agent's next one.
 */
export function settleCalls(context: CallContext<Agent>): string | undefined {
  const calls = readCalls(context.project).filter((call) => isCallOf(call, context.caller));
  const told = calls.flatMap((call, index) => {
    const next = calls
      .slice(index + 1)
      .find(({ root, scope }) => root === call.root && scope.kind === "program")?.scope;
    return (!call.ended && judgeCall(context, call, next?.kind === "program" ? next.before.tree : undefined)) || [];
  });
  return told.join("\n") || undefined;
}

/** The human has had the floor, so what changed since a call that never ended may well be theirs. Nobody is blamed. */
export function forgetCalls(context: CallContext<Agent>): void {
  const { project, caller: agent } = context;
  const task = taskOf(context);
  const goesOn = (caller: Agent): boolean => isChild(caller) && (!task || !!childOf(task, caller)?.background);
  for (const call of readCalls(project)) {
    const { caller, ended, scope } = call;
    const isOver =
      isCallOf(call, agent) ||
      (caller.kind === "agent" && caller.conversation === agent.conversation && isLeading(agent) && !goesOn(caller));
    if (!ended && isOver) closeCall(project, call, scope.kind === "write" ? scope.paths : []);
  }
}
