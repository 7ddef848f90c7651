/** How `run` has a host play one role for one step. The prompt goes to its standard input. */
import type { Ir, Role } from "../../compiler/ir.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import type { Tokens } from "../../runtime-shim/index.ts";

export interface Assignment {
  ir: Ir;
  root: string;
  role: Role;
  model?: string;
  /** Variables that the host needs and the role's shell must not see, and a shell script that unsets them. */
  hidden: { names: string[]; script: string };
  /** What tells the hooks whom they judge. */
  identity: string;
}

export interface Headless {
  program: string;
  /** Where the host usually finds its key. */
  keys: string[];
  /** The project's files from which the host takes commands to run by itself. */
  settings: string[];
  /** Requirements that the launch meets by itself, once the user has trusted the project. */
  waives?: string[];
  launch(assignment: Assignment): { args: string[]; env?: Record<string, string>; loadsRole?: boolean };
  /** Whether this line of its JSON output shows that the model has spoken. */
  hasSpoken(event: JsonObject): boolean;
  /** The tokens that this line adds. */
  tokensIn(event: JsonObject): Tokens | undefined;
}

/** The sum of those that are numbers. No call uses nothing, so a zero is a host's way to say that it does not know. */
export function countOf(...values: (Json | undefined)[]): number | undefined {
  return values.reduce<number>((sum, value) => sum + (typeof value === "number" ? value : 0), 0) || undefined;
}
