/** How to reach Temporal, and the queue that one workspace's workers share. */
import { join } from "node:path";
import { randomToken } from "../../core/hash.ts";
import { messageOf, refuse } from "../../core/refusal.ts";
import { createExclusively, readPublished } from "../../runtime-shim/journal/exclusive.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { ensureStateDir } from "../../runtime-shim/state-folder.ts";
import type { Env } from "../setup.ts";

export interface Cluster {
  connection: { address: string; apiKey?: string; tls: boolean };
  namespace: string;
  taskQueue: string;
}

/** The queue's name is kept with the journal, so a worker on another copy of the project never gets this one's steps. */
export function clusterAt(address: string, project: Project, env: Env): Cluster {
  const path = join(project.stateDir, "queue");
  ensureStateDir(project, project.stateDir);
  if (readPublished(path) === undefined) createExclusively(path, `rolepack-${randomToken()}`);
  const apiKey = env.TEMPORAL_API_KEY || undefined;
  return {
    connection: { address, apiKey, tls: !!apiKey },
    namespace: env.TEMPORAL_NAMESPACE || "default",
    taskQueue: readPublished(path) as string,
  };
}

export function refuseUnreachable({ connection }: Cluster, error: unknown): never {
  return refuse(
    "run-unready",
    `Temporal does not answer at ${connection.address} (${messageOf(error).split("\n")[0]}).`,
    "start it, or correct --temporal.",
  );
}
