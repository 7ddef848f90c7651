import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { SERVER_NAME } from "../core/names.ts";
import { asRefusal, refuse, wordRefusal } from "../core/refusal.ts";
import { perform, replyText } from "./hook/engine.lazy.ts";
import { subfolderWarning } from "./host-setup.ts";
import { redeemTicket } from "./journal/tickets.ts";
import { toolDefinitions } from "./operations/schemas.ts";
import { openProject } from "./project.ts";

function callTool(root: string, name: string, args: unknown, meta: Record<string, unknown> = {}): string {
  const project = openProject(root);
  const call = Object.values(project.policy.hosts)
    .map(({ mcpCallKey = "" }) => meta[mcpCallKey])
    .find(Boolean);
  const ticket = redeemTicket(project, name, args, typeof call === "string" ? call : undefined);
  if (!ticket) {
    refuse(
      "hooks-off",
      "The hooks are not running, so nothing is enforced here and no operation can tell who calls it. " +
        "The host may have started in a subfolder or an untrusted folder, or with hooks switched off.",
      "tell the user to run `rolepack build` in this checkout, and to restart the host at the project's root.",
    );
  }
  return replyText(perform({ project, caller: ticket.caller, cwd: ticket.cwd, host: ticket.host }, name, args));
}

/** The server starts even where no hook does, so it is the one part that can say so. */
function warningAtStart(root: string): string | undefined {
  try {
    return subfolderWarning(openProject(root), process.env);
  } catch {
    // Every call reports a policy that cannot be read.
    return undefined;
  }
}

export function serveOperations(root: string): void {
  serveStdio(() => {
    const server = new Server(
      { name: SERVER_NAME, version: "1" },
      { capabilities: { tools: {} }, instructions: warningAtStart(root) },
    );
    server.setRequestHandler("tools/list", () => ({
      tools: toolDefinitions("open").map(({ name, description, schema }) => ({
        name,
        description,
        inputSchema: { ...schema, type: "object" as const },
      })),
    }));
    server.setRequestHandler("tools/call", ({ params }) => {
      try {
        const text = callTool(root, params.name, params.arguments, params._meta);
        return { content: [{ type: "text" as const, text }] };
      } catch (error) {
        return { content: [{ type: "text" as const, text: wordRefusal(asRefusal(error)) }], isError: true };
      }
    });
    return server;
  });
}
