/** A change that a program has made is out of bounds if the guard would have refused or gated the same write. */
import { join } from "node:path";
import type { Agent } from "../../core/caller.ts";
import { asksAboutTree } from "../../core/gates.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import { gateConditionHolds } from "../kernel/expressions.ts";
import { findStep, gatesOpenTo } from "../kernel/queries.ts";
import type { Task } from "../kernel/state.ts";
import type { Project } from "../project.ts";
import { type Assessment, assessInTask, assessOutsideTask, checkWorkOfStep } from "./assess.ts";
import type { Effects } from "./effects.ts";
import { BUILD_GATE, gatesFor } from "./gates.ts";
import { protectedPaths } from "./protected-files.ts";
import { checkProtection } from "./protection.ts";

/** What one call was entitled to. */
export interface Rights {
  agent: Agent;
  root: string;
  /** The conversation's open task, which may be paused. */
  task?: Task;
  /** The step that the call began as work for. */
  step?: string;
  /** The gates that it was let through. */
  gates: string[];
}

/** Git has already said where each file is, so no link is followed: a new link is a change to itself alone. */
function effectsOfChanges(root: string, paths: string[]): Effects {
  const places = paths.map((path) => ({ real: join(root, path), named: join(root, path), root, path, tree: false }));
  return { action: { kind: "write", paths }, cwd: root, places, writesBlindly: false, isWork: true };
}

function checkForEveryone(project: Project, { agent, task, gates }: Rights, effects: Effects): Refusal | undefined {
  const protection = checkProtection(project, effects);
  if (protection) return protection;
  // The tree that a condition would have seen before the call is gone, so such a rule judges only what a call names.
  const holds = (when: string): boolean => !asksAboutTree(when) && gateConditionHolds(when, task);
  const passed = [...gates, ...(task ? gatesOpenTo(task, agent.role) : [])];
  const gate = gatesFor(project, effects, holds).find(({ name }) => !passed.includes(name));
  return gate && refusal("gate", `${effects.places[0]?.path} is behind the gate ${gate.name}.`, "ask the user.");
}

function assess(project: Project, rights: Rights, paths: string[]): Assessment {
  const { policy } = project;
  const { agent, root, task } = rights;
  const effects = effectsOfChanges(root, paths);
  const forbidden = checkForEveryone(project, rights, effects);
  if (forbidden) return { refusal: forbidden };
  if (!task || task.paused) return assessOutsideTask(policy, agent, effects, { paused: task !== undefined });
  // The step may have been sent back while its command ran, which takes no right away from that command.
  const step = findStep(task, rights.step);
  const refused = step && checkWorkOfStep(policy, task, step, effects);
  if (step && !refused) return { step };
  return refused && agent.position !== "unnamed" ? { refusal: refused } : assessInTask(policy, task, agent, effects);
}

/** Judges each path. Most changes are within bounds, so they are tried together and halved only on a refusal. */
export function assessChanges(
  project: Project,
  rights: Rights,
  paths: string[],
): [path: string, assessment: Assessment][] {
  if (paths.length === 0) return [];
  // A human has let this call rebuild the project, and that rewrites the protected files.
  if (rights.gates.includes(BUILD_GATE.name)) {
    const others = paths.filter((path) => !checkProtection(project, effectsOfChanges(rights.root, [path])));
    return assessChanges(
      project,
      { ...rights, gates: rights.gates.filter((name) => name !== BUILD_GATE.name) },
      others,
    );
  }
  const assessment = assess(project, rights, paths);
  if (!assessment.refusal || paths.length === 1) return paths.map((path) => [path, assessment]);
  const half = paths.length >> 1;
  return [paths.slice(0, half), paths.slice(half)].flatMap((part) => assessChanges(project, rights, part));
}

function gatedPatterns({ policy }: Project): string[] {
  const globs = Object.values(policy.gates).flatMap(({ rules }) =>
    rules.flatMap(({ writes = [], tools = [] }) => (tools.includes("write") ? "*" : writes)),
  );
  // In a pathspec a star crosses folders, so it can stand for whatever is not plain text.
  return globs
    .filter((glob) => !/^(?:[!~/]|\.\.)/.test(glob))
    .map((glob) => glob.replace(/\/?(?:[+@!]?[{([].*[})\]]|\*\*)\/?/g, "*").replace(/[\\?]/g, "*"))
    .map((pattern) => (pattern.includes("*") && !pattern.endsWith("*") ? `${pattern}*` : pattern));
}

function asPathspecs(patterns: string[]): string[] {
  return [...new Set(patterns)].map((pattern) => `:(icase)${pattern}`);
}

/** Git's pathspecs for at least every path that holds for every agent, in a task or not. */
export function guardedPathspecs(project: Project): string[] {
  // The last matches a repository inside the project, which git would otherwise pass over.
  return asPathspecs([...protectedPaths(project), ...gatedPatterns(project), "*/"]);
}

/** Those of the gated paths that git can look up with no walk through the whole project. */
export function fixedPathspecs(project: Project): string[] {
  return asPathspecs([ROLEPACK_DIR, ...gatedPatterns(project).filter((pattern) => !pattern.startsWith("*"))]);
}
