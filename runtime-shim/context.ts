import { realpathSync } from "node:fs";
import type { Caller } from "../core/caller.ts";
import { unlessMissing } from "../core/disk.ts";
import { type Project, rootFor } from "./project.ts";

/** Who asks, and from where. */
export interface CallContext<Who extends Caller = Caller> {
  project: Project;
  caller: Who;
  cwd: string;
  host?: string;
}

/** The project's root in the worktree where the caller works. */
export function workingRoot({ project, cwd }: CallContext): string {
  return rootFor(project, unlessMissing(() => realpathSync(cwd)) ?? project.root);
}
