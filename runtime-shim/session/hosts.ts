/** Small things that every host's adapter needs. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../core/disk.ts";
import { own } from "../../core/json.ts";
import { ROLEPACK_DIR, STEP_VARIABLE } from "../../core/names.ts";
import type { Policy } from "../../core/policy.ts";
import { refuse } from "../../core/refusal.ts";
import { PROJECT_STREAM, streamDir } from "../journal/stream.ts";
import type { Agent } from "../kernel/state.ts";
import { taskOf, type Visit } from "./judge.ts";

export interface HookAnswer {
  /** Printed as JSON. */
  output?: object;
  /** Printed to standard error, with exit status 2. */
  refusal?: string;
}

export interface HookAdapter {
  answerHook(root: string, payload: unknown, ...words: string[]): HookAnswer;
}

/** The role of an agent that the host names exactly, or `host:NAME` for one from outside the pack. */
export function roleNamed({ roles, prefix }: Policy, name: string): string {
  const role = name.slice(prefix.length);
  return name.startsWith(prefix) && own(roles, role) ? role : `host:${name}`;
}

/** Hosts start `planner` when a model asks for `Planner`, so a request is matched as loosely as they match it. */
export function roleAskedFor(policy: Policy, name: string): string {
  const loose = (text: string): string =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s_-]+/g, "");
  const exact = roleNamed(policy, name);
  if (!exact.startsWith("host:")) return exact;
  return Object.keys(policy.roles).find((role) => loose(policy.prefix + role) === loose(name)) ?? exact;
}

/** The first of these fields that holds text. A call without one cannot be judged. */
export function textField(input: unknown, ...names: string[]): string {
  const found = names
    .map((name) => (input as Record<string, unknown> | undefined)?.[name])
    .find((value) => typeof value === "string");
  return found ?? refuse("cannot-decide", `The call has no \`${names[0]}\`.`, "make the call again with it.");
}

/** A child, or the conversation's main agent. A role that a human made the main agent keeps its limits, and leads nothing. */
export function agentNamed(policy: Policy, conversation: string, name = "", instance?: string): Agent {
  const dispatched: Agent | undefined = JSON.parse(process.env[STEP_VARIABLE] || "null") ?? undefined;
  const base = { kind: "agent", evidence: "observed", conversation: dispatched?.conversation ?? conversation } as const;
  const role = roleNamed(policy, name);
  if (instance) return { ...base, role, main: false, instance };
  if (dispatched) return dispatched;
  return role.startsWith("host:")
    ? { ...base, role: policy.lead, main: true, plain: true }
    : { ...base, role, main: role === policy.lead };
}

/** For a host whose hooks name no caller. A task then binds the whole project. */
export function unnamedAgent({ lead }: Policy, host: string): Agent {
  return {
    kind: "agent",
    role: lead,
    evidence: "inferred",
    unnamed: true,
    main: true,
    plain: true,
    conversation: `${host}:project`,
  };
}

/** The refusal of the hosts that follow Claude Code's hook protocol. */
export function denial(message = ""): HookAnswer {
  const decision = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: message };
  return { output: { hookSpecificOutput: decision }, refusal: message };
}

export function context(hookEventName: string, additionalContext: string | undefined): HookAnswer {
  return additionalContext ? { output: { hookSpecificOutput: { hookEventName, additionalContext } } } : {};
}

export function blocking(reason: string | undefined): HookAnswer {
  return reason ? { output: { decision: "block", reason } } : {};
}

/** Whether the host's own hook is in place, so that one which it borrows from another host need not judge too. */
export function hasOwnHook(root: string, file: string): boolean {
  return readText(join(root, file))?.includes(`${ROLEPACK_DIR}/shim.cjs`) ?? false;
}

/** False if nothing can be waiting for a result or the end of a turn, so that the engine need not be loaded. */
export function mayAwaitResult(visit: Visit): boolean {
  return taskOf(visit) !== undefined || existsSync(streamDir(visit.project, PROJECT_STREAM));
}
