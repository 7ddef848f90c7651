import type { Ir } from "../compiler/ir.ts";
import type { Caller } from "../runtime-shim/journal/execute.ts";
import { openProject } from "../runtime-shim/project.ts";

export type Env = Record<string, string | undefined>;

/** The compiled project and the environment that an unattended run works with. */
export interface Setup {
  root: string;
  /** The folders of the pack, and of those that it extends. */
  folders: string[];
  ir: Ir;
  env: Env;
}

/** Returns the engine as a caller of the kernel. The policy is read from disk on every call. */
export function engineCaller({ root }: Pick<Setup, "root">): Caller {
  return { project: openProject(root), actor: { kind: "system" }, cwd: root };
}
