/** Whoever can call this acts as the human, so it answers only its own page, on loopback, with the token. */
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { sha256 } from "../core/hash.ts";
import { tryParseJson } from "../core/json.ts";
import { asRefusal, isRefusal } from "../core/refusal.ts";
import { findProject } from "../runtime-shim/find-project.ts";
import { act } from "./actions.ts";
import { readView } from "./api.ts";
import { renderDocument, toJson } from "./document.ts";
import { forPerson } from "./wording.ts";

const LOOPBACK = "127.0.0.1";
const BODY_BYTES = 200_000;
const HEADERS = {
  "cache-control": "no-store",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
};

type HttpResponse = [status: number, body: string, type?: string];

const failure = (status: number, error: string): HttpResponse => [status, toJson({ error })];

function checkAccess(
  { headers, method, socket }: IncomingMessage,
  given: string,
  token: string,
): HttpResponse | undefined {
  const { host = "", origin } = headers;
  if (![LOOPBACK, "localhost"].some((name) => host === `${name}:${socket.localPort}`))
    return failure(403, "This host name is not served.");
  if (origin === undefined ? method !== "GET" : origin !== `http://${host}`)
    return failure(403, "Only the dashboard's own page may ask.");
  const hasToken = timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)));
  return hasToken ? undefined : failure(401, "Open the link that `rolepack dashboard` printed.");
}

async function handleRequest(request: IncomingMessage, root: string, token: string): Promise<HttpResponse> {
  const { pathname, searchParams } = new URL(request.url ?? "", "http://host");
  const rejection = checkAccess(request, searchParams.get("token") ?? "", token);
  // The document holds no data. Without the token, all that it can do is to ask for the right link.
  if (pathname === "/" && rejection?.[0] !== 403) return [rejection?.[0] ?? 200, renderDocument(), "text/html"];
  if (rejection) return rejection;
  const name = /^\/api\/(\w+)$/.exec(pathname)?.[1];
  if (name === undefined) return failure(404, "Nothing is here.");
  if (name === "pulse") return [200, "{}"];
  if (request.method === "GET")
    return [200, toJson({ data: await readView(findProject(root), `${name}?${searchParams}`) })];
  if (request.method !== "POST") return failure(405, "Use GET or POST.");
  if (!(Number(request.headers["content-length"]) <= BODY_BYTES))
    return failure(413, "That text is too long to send. Shorten it.");
  const fields = tryParseJson<Record<string, unknown>>(await text(request));
  return fields?.constructor === Object
    ? [200, toJson({ data: await act(() => findProject(root), name, fields) })]
    : failure(400, "Send a JSON object.");
}

export async function serveDashboard(root: string, port: number): Promise<{ url: string; close(): void }> {
  const token = randomBytes(24).toString("hex");
  const server = createServer(async (request, response) => {
    const [status, body, type = "application/json"] = await handleRequest(request, root, token).catch((error) =>
      failure(isRefusal(error) ? 409 : 500, forPerson(asRefusal(error))),
    );
    response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(port, LOOPBACK), "listening");
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}
