import { once } from "node:events";
import { join } from "node:path";
import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { messageOf } from "../../core/refusal.ts";
import { toolchain } from "../../toolchain.ts";
import type { ServerOptions } from "../serve/serve.ts";
import { activitiesFor } from "./activities.ts";
import { type Cluster, refuseUnreachable } from "./cluster.ts";

export async function runWorker(
  cluster: Cluster,
  slots: number,
  { current, signal, log }: Omit<ServerOptions, "backend">,
): Promise<void> {
  let setup = current();
  let lastError = "";
  const latest = (): typeof setup => {
    try {
      setup = current();
    } catch (error) {
      if (lastError !== messageOf(error)) log(`Going on with the project as it was. ${messageOf(error)}`);
      lastError = messageOf(error);
    }
    return setup;
  };
  Runtime.install({
    logger: new DefaultLogger("ERROR", ({ message }) => log(message)),
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: "ERROR", other: "ERROR" }), forward: {} },
    },
    shutdownSignals: [],
  });
  const connection = await NativeConnection.connect(cluster.connection).catch((error) =>
    refuseUnreachable(cluster, error),
  );
  try {
    const worker = await Worker.create({
      connection,
      namespace: cluster.namespace,
      taskQueue: cluster.taskQueue,
      workflowsPath: join(toolchain.runtime, "../temporal-workflow.js"),
      activities: activitiesFor(latest),
      maxConcurrentActivityTaskExecutions: slots,
      maxHeartbeatThrottleInterval: "3s",
    });
    log(`Working on the queue ${cluster.taskQueue}.`);
    await worker.runUntil(async () => void (signal.aborted || (await once(signal, "abort"))));
  } finally {
    await connection.close();
  }
}
