/** Temporal's SDK is an optional peer dependency, so it is loaded only after `--temporal`. */

import { errorCode } from "../core/disk.ts";
import { refuse } from "../core/refusal.ts";
import { type Cluster, clusterAt } from "../runner/temporal/cluster.ts";
import type { TemporalVenue } from "../runner/temporal/venue.ts";
import { callerAt, onlooker } from "../runtime-shim/cli/caller.ts";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { streamOf } from "../runtime-shim/journal/ids.ts";
import { readTask } from "../runtime-shim/journal/tasks.ts";
import type { Respond } from "../runtime-shim/kernel/commands/answers.ts";
import { replyText } from "../runtime-shim/operations/reply.ts";

export function needingSdk<Module>(loading: Promise<Module>): Promise<Module> {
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

export async function onTemporal<Value>(
  session: Session,
  address: string,
  use: (venue: TemporalVenue) => Promise<Value>,
): Promise<Value> {
  const sdk = await needingSdk(import("../runner/temporal/venue.ts"));
  const venue = await sdk.TemporalVenue.connect(clusterOf(session, address));
  return use(venue).finally(() => venue.close());
}

export async function answerOnTemporal(session: Session, address: string, answer: Respond): Promise<Result> {
  const { project } = callerAt(session);
  const stream =
    streamOf(project, answer.id) ??
    refuse("request-unknown", `There is no request ${answer.id}.`, "see `task status`.");
  const answered = await onTemporal(session, address, (venue) =>
    venue.answer(readTask(project, stream), { ...answer, channel: "terminal" }),
  );
  return "error" in answered
    ? { text: answered.error.message, ...answered }
    : { text: replyText(answered.reply), data: answered.reply };
}
