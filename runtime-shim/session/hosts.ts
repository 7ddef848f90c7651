/** Small things that every host's adapter needs. */
import { existsSync } from "node:fs";
import { PROJECT_STREAM, streamDir } from "../journal/stream.ts";
import { own, type Policy } from "../policy.ts";
import { refuse } from "../refusal.ts";
import { taskOf, type Visit } from "./judge.ts";

export interface HookAnswer {
  /** Printed as JSON. */
  output?: object;
  /** Printed to standard error, with exit status 2. */
  refusal?: string;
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

/** False if nothing can be waiting for a result or the end of a turn, so that the engine need not be loaded. */
export function mayAwaitResult(visit: Visit): boolean {
  return taskOf(visit) !== undefined || existsSync(streamDir(visit.project, PROJECT_STREAM));
}
