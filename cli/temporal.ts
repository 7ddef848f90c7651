/** Temporal's SDK is an optional peer dependency, so it is loaded only after `--temporal`. */

import { errorCode } from "../core/disk.ts";
import { refuse } from "../core/refusal.ts";
import type { TemporalBackend } from "../runner/temporal/backend.ts";
import { type Cluster, clusterAt } from "../runner/temporal/cluster.ts";
import { contextAt, onlooker } from "../runtime-shim/cli/context.ts";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { streamOf } from "../runtime-shim/journal/ids.ts";
import { readTask } from "../runtime-shim/journal/tasks.ts";
import type { Respond } from "../runtime-shim/kernel/commands/answers.ts";
import { viewTask } from "../runtime-shim/kernel/views/task.ts";
import { replyText } from "../runtime-shim/operations/reply.ts";

export function requireSdk<Module>(loading: Promise<Module>): Promise<Module> {
  return loading.catch((error) => {
    if (errorCode(error) !== "MODULE_NOT_FOUND") throw error;
    const names = ["activity", "client", "worker", "workflow"].map((name) => `@temporalio/${name}`).join(" ");
    return refuse(
      "run-unready",
      "--temporal needs Temporal's SDK.",
      `run \`npm install ${names}\` where rolepack is installed.`,
    );
  });
}

export function clusterOf(session: Session, address: string): Cluster {
  return clusterAt(address, onlooker(session).project, session.env);
}

export async function withTemporal<Value>(
  session: Session,
  address: string,
  use: (backend: TemporalBackend) => Promise<Value>,
): Promise<Value> {
  const sdk = await requireSdk(import("../runner/temporal/backend.ts"));
  const backend = await sdk.TemporalBackend.connect(clusterOf(session, address));
  return use(backend).finally(() => backend.close());
}

export async function answerOnTemporal(session: Session, address: string, answer: Respond): Promise<Result> {
  const { project } = contextAt(session);
  const stream =
    streamOf(project, answer.id) ??
    refuse("request-unknown", `There is no request ${answer.id}.`, "see `task status`.");
  const answered = await withTemporal(session, address, (backend) =>
    backend.answer(readTask(project, stream), { ...answer, channel: "terminal" }),
  );
  if ("error" in answered) return { text: answered.error.message, ...answered };
  const reply = { task: viewTask(readTask(project, stream)), ...answered.reply };
  return { text: replyText(reply), data: reply };
}
