/** An offer is a control on the page. The server words it, and makes one only if the kernel would accept it. */
import { agentInRole } from "../../core/caller.ts";
import type { Json } from "../../core/json.ts";
import type { CallContext } from "../../runtime-shim/context.ts";
import { worldFor } from "../../runtime-shim/journal/world.ts";
import { type Command, type Decision, decide } from "../../runtime-shim/kernel/decide.ts";
import type { Task } from "../../runtime-shim/kernel/state.ts";
import type { Project } from "../../runtime-shim/project.ts";

export interface Option {
  value: Json;
  label: string;
  /** What choosing it will do. */
  effect?: string;
  /** The fields that are asked for once it is chosen. */
  fields?: Field[];
}

export interface Field {
  /** A field with no name only chooses among further fields, and is not sent. */
  name?: string;
  label: string;
  /** `lines` and `numbers` are lists with one item on each line, and a `group` is an object. */
  kind: "line" | "text" | "number" | "integer" | "choice" | "choices" | "lines" | "numbers" | "group" | "json";
  required?: boolean;
  hint?: string;
  initial?: string;
  options?: Option[];
  fields?: Field[];
  limits?: { min?: number; max?: number; minLength?: number; maxLength?: number; pattern?: string };
}

export interface Offer {
  /** Tells it from the other offers of its task or request. */
  key: string;
  label: string;
  effect: string;
  action: string;
  /** What is sent whatever the human types. */
  fixed: Record<string, Json>;
  fields?: Field[];
  /** It cannot be undone, so the page asks first. */
  isFinal?: boolean;
  isPrimary?: boolean;
  /** What goes with it besides its fields: the human's note, or that and their comments on lines. */
  takes?: "note" | "comments";
}

export type Trial = (command: Command) => Decision;

export function humanAt(project: Project): CallContext {
  return { project, caller: { kind: "human", channel: "dashboard" }, cwd: project.root };
}

/** The human as a role, as with `--as` on the command line. */
export function asRole(human: CallContext, role: string): CallContext {
  return { ...human, caller: agentInRole(role, human.project.policy.lead, "claimed") };
}

/** Asks the kernel what commands would do. Nothing is recorded, no id is spent, and all see one snapshot. */
export function trialsOn(human: CallContext, task: Task): Trial {
  const world = { ...worldFor(human, task.id, []), newId: (letter: string) => `${letter}000` };
  return (command) => decide(world, task, command);
}

export function stateAfter(trial: Trial, command: Command): Task | undefined {
  const decision = trial(command);
  return decision.kind === "accepted" ? (decision.state as Task) : undefined;
}

export function optionsOf(values: readonly Json[]): Option[] {
  return values.map((value) => ({ value, label: typeof value === "string" ? value : JSON.stringify(value) }));
}
