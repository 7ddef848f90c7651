/** How `run` has a host play one role for one step. The prompt goes to its standard input. */
import type { Ir, Role } from "../../compiler/ir.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import type { Tokens } from "../../runtime-shim/index.ts";
import type { Bounds } from "./sandbox.ts";

/** The names of scripts. A hook's logs and state lie beside its script, and change as it runs. */
export const SCRIPTS = "*.{js,cjs,mjs,ts,cts,mts,py,rb,pl,php,lua,go,sh,bash,zsh,ps1,jar}";

export interface Assignment {
  ir: Ir;
  root: string;
  role: Role;
  model?: string;
  /** Variables that the host needs and the role's shell must not see, and a shell script that unsets them. */
  hidden: { names: string[]; script: string };
  /** What tells the hooks whom they judge. */
  identity: string;
  /** Absent if the config switches the sandbox off. */
  bounds?: Bounds;
}

export interface Headless {
  program: string;
  /** Where the host usually finds its key. */
  keys: string[];
  /** The project's files from which the host takes commands to run by itself. */
  settings: string[];
  /** Globs for its agents, skills and chat commands, which can name commands and servers too. */
  definitions?: string[];
  /** Globs for the files that it loads as code, or that let a command out of its sandbox. */
  plugins?: string[];
  /** The packages that it adds to its own list as it starts. */
  installs?: RegExp;
  /** Requirements that the launch meets by itself, once the user has trusted the project. */
  waives?: string[];
  /** What its own sandbox needs on Linux, besides bubblewrap. */
  sandboxPrograms?: string[];
  /** What a role must know about that sandbox. */
  sandboxNotice?: string;
  /**
   * Present if its own sandbox cannot keep the bounds, so that the whole host runs inside rolepack's. These are the
   * folders that it needs there, for its sessions and its login.
   */
  ownFolders?(home: string, env: Record<string, string | undefined>): string[];
  launch(assignment: Assignment): { args: string[]; env?: Record<string, string>; loadsRole?: boolean };
  /** Whether this line of its JSON output shows that the model has spoken. */
  hasSpoken(event: JsonObject): boolean;
  /** Its hooks learn of tokens too, while a role works and in chats, so a budget can stop a step midway. */
  hooksCountTokens?: true;
  /** The tokens that this line adds. */
  tokensIn(event: JsonObject): Tokens | undefined;
}

/** The sum of those that are numbers. No call uses nothing, so a zero is a host's way to say that it does not know. */
export function countOf(...values: (Json | undefined)[]): number | undefined {
  return values.reduce<number>((sum, value) => sum + (typeof value === "number" ? value : 0), 0) || undefined;
}
