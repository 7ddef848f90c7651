import { homedir } from "node:os";
import type { Ir } from "../compiler/ir.ts";
import type { CallContext } from "../runtime-shim/context.ts";
import { openProject, type Project } from "../runtime-shim/project.ts";

export type Env = Record<string, string | undefined>;

/** The compiled project and the environment that an unattended run works with. */
export interface Setup {
  root: string;
  /** If `root` is in an isolated run's worktree, the checkout that the run was started from. */
  origin?: string;
  /** The folders of the pack, and of those that it extends. */
  folders: string[];
  ir: Ir;
  env: Env;
  /** Within one job, how far the journals have been read. */
  heads?: Project["heads"];
}

export function homeOf({ env }: Pick<Setup, "env">): string {
  return env.HOME ?? homedir();
}

/** Returns the engine as a caller of the kernel. The policy is read from disk on every call. */
export function engineContext({ root, heads = new Map() }: Pick<Setup, "root" | "heads">): CallContext {
  return { project: { ...openProject(root), heads }, caller: { kind: "system" }, cwd: root };
}
