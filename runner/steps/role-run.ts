import type { Role } from "../../compiler/ir.ts";
import type { ChildAgent } from "../../core/caller.ts";
import type { Tokens } from "../../runtime-shim/kernel/state.ts";
import type { Bounds } from "../../targets/shared/sandbox.ts";
import type { Route } from "../routes.ts";
import type { Setup } from "../setup.ts";

/** One role at work on one step, or answering one question. */
export interface RoleRun {
  setup: Setup;
  task: string;
  step?: string;
  role: Role;
  route: Route;
  caller: ChildAgent;
  prompt: string;
  /** Absent if the config switches the sandbox off. */
  bounds?: Bounds;
  signal: AbortSignal;
  /** When `signal` aborts for `timeouts.step`. */
  endsAt: number;
  /** The tokens of each model request. An empty entry is a request whose usage was not reported. */
  usage: Tokens[];
}
