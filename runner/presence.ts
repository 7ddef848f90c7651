/** Tells a live engine from a dead one at once. A process id cannot: it is reused, and a zombie keeps it. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { randomToken } from "../core/hash.ts";
import { RUN_PREFIX } from "../runtime-shim/kernel/queries.ts";

const LOOPBACK = "127.0.0.1";
/** One that is silent for so long is stuck, and loses its task like a dead one. */
const ANSWER_MS = 5000;
const LOCAL = new RegExp(`^${RUN_PREFIX}(\\d{1,5})-\\w+$`);

export interface Presence {
  conversation: string;
  close(): void;
}

/** Listens on a loopback port, and says nothing there but its own name. */
export async function announce(): Promise<Presence> {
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
