/** Finds out whether an engine is alive by connecting to it. Process ids are reused, so they cannot show that. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { randomToken } from "../core/hash.ts";
import { RUN_PREFIX } from "../runtime-shim/kernel/queries.ts";

const LOOPBACK = "127.0.0.1";
/** An engine that does not answer in this time counts as dead, and loses its task. */
const ANSWER_MS = 5000;
const LOCAL = new RegExp(`^${RUN_PREFIX}(\\d{1,5})-\\w+$`);

export interface LivenessServer {
  conversation: string;
  close(): void;
}

/** Listens on a loopback port, and answers every connection with this engine's name. */
export async function startLivenessServer(): Promise<LivenessServer> {
  const server = createServer((socket) => socket.on("error", () => {}).end(conversation)).unref();
  await once(server.listen(0, LOOPBACK), "listening");
  const conversation: string = `${RUN_PREFIX}${(server.address() as AddressInfo).port}-${randomToken()}`;
  return { conversation, close: () => void server.close() };
}

export function isLocalRun(conversation: string | undefined): boolean {
  return LOCAL.test(conversation ?? "");
}

export async function isAlive(conversation: string | undefined): Promise<boolean> {
  const port = Number(LOCAL.exec(conversation ?? "")?.[1]);
  if (!port) return false;
  const socket = connect({ host: LOOPBACK, port, signal: AbortSignal.timeout(ANSWER_MS) });
  return (await text(socket).catch(() => undefined)) === conversation;
}
