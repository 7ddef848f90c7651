/**
 * The methods of an MCP server that offers only tools, over standard input and output. The protocol's own SDK would be
 * half of all that a project commits.
 */
import { JSONRPCErrorCode, JSONRPCErrorException, JSONRPCServer } from "json-rpc-2.0";
import { SERVER_NAME } from "../core/names.ts";
import type { ServedCall } from "./operations/ticketed.ts";

export interface ToolServer {
  instructions?: string;
  listTools(): object[];
  callTool(call: ServedCall): object;
}

type Params = Partial<ServedCall> & { protocolVersion?: string };

/** These are agreed on once, by `initialize`. The newest is first. */
const HANDSHAKE_VERSIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"];
/** These have no handshake, and each request names its own. */
const STATELESS_VERSIONS = ["2026-07-28"];
const UNSUPPORTED_VERSION = -32022;
const META = "io.modelcontextprotocol/";
const NOT_CACHED = { ttlMs: 0, cacheScope: "private" };
const serverInfo = { name: SERVER_NAME, version: "1" };
const capabilities = { tools: {} };

/** Adds to a result what a stateless request expects. `cacheHint` goes with the results that a client might keep. */
function inVersionOfRequest(method: (params: Params) => object, cacheHint?: object): (params?: Params) => object {
  return (params = {}) => {
    const requested = params._meta?.[`${META}protocolVersion`] as string | undefined;
    if (requested === undefined || HANDSHAKE_VERSIONS.includes(requested)) return method(params);
    if (!STATELESS_VERSIONS.includes(requested)) {
      const data = { supported: STATELESS_VERSIONS, requested };
      throw new JSONRPCErrorException(`Unsupported protocol version: ${requested}`, UNSUPPORTED_VERSION, data);
    }
    return { ...method(params), resultType: "complete", ...cacheHint, _meta: { [`${META}serverInfo`]: serverInfo } };
  };
}

function checkedCall({ name, arguments: args = {}, _meta }: Params): ServedCall {
  if (typeof name === "string" && args !== null && typeof args === "object" && !Array.isArray(args))
    return { name, arguments: args, _meta };
  throw new JSONRPCErrorException("A call needs a name, and an object of arguments.", JSONRPCErrorCode.InvalidParams);
}

/** From Node 24 on, `readline` also ends a line at U+2028, which JSON leaves as it is inside a text. */
function onEachLine(receive: (line: string) => void): void {
  let unfinished = "";
  process.stdin.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    for (const line of lines) if (line.trim()) receive(line);
  });
}

export function serveTools({ instructions, listTools, callTool }: ToolServer): void {
  // The client is sent each error, so none is printed.
  const server = new JSONRPCServer({ errorListener: () => undefined });
  const methods: Record<string, (params?: Params) => object> = {
    initialize: (params) => ({
      protocolVersion: HANDSHAKE_VERSIONS.find((each) => each === params?.protocolVersion) ?? HANDSHAKE_VERSIONS[0],
      capabilities,
      serverInfo,
      instructions,
    }),
    ping: () => ({}),
    "server/discover": inVersionOfRequest(
      () => ({ supportedVersions: STATELESS_VERSIONS, capabilities, instructions }),
      NOT_CACHED,
    ),
    "tools/list": inVersionOfRequest(() => ({ tools: listTools() }), NOT_CACHED),
    "tools/call": inVersionOfRequest((params) => callTool(checkedCall(params))),
  };
  for (const [name, method] of Object.entries(methods)) server.addMethod(name, method);
  onEachLine(async (line) => {
    try {
      const response = await server.receiveJSON(line);
      if (response) process.stdout.write(`${JSON.stringify(response)}\n`);
    } catch {
      // What is no request at all has no id to answer to.
    }
  });
}
