import { join } from "node:path";
import { ROLEPACK_DIR } from "../core/names.ts";
import { asRefusal, wordRefusal } from "../core/refusal.ts";
import { subfolderWarning } from "./host-setup.ts";
import { serveTools } from "./mcp-protocol.ts";
import { toolDefinitions } from "./operations/schemas.ts";
import { performTicketed, type ServedCall } from "./operations/ticketed.ts";
import { withFreshModules } from "./plugin/fresh-modules.ts";
import { openProject } from "./project.ts";

/** The server starts even where no hook does, so it is the one part that can say so. */
function warningAtStart(root: string): string | undefined {
  try {
    return subfolderWarning(openProject(root), process.env);
  } catch {
    // Every call reports a policy that cannot be read.
    return undefined;
  }
}

function serve(answer: (call: ServedCall) => string, instructions?: string): void {
  serveTools({
    instructions,
    listTools: () =>
      toolDefinitions("open").map(({ name, description, schema, alwaysLoaded }) => ({
        name,
        description,
        inputSchema: { ...schema, type: "object" },
        // Of the others, Claude Code lists only the names until a model asks for one. A call by name works all the same.
        _meta: { "anthropic/alwaysLoad": alwaysLoaded },
      })),
    callTool(call) {
      try {
        return { content: [{ type: "text", text: answer(call) }] };
      } catch (error) {
        return { content: [{ type: "text", text: wordRefusal(asRefusal(error)) }], isError: true };
      }
    },
  });
}

export function serveOperations(root: string): void {
  serve((call) => performTicketed(openProject(root), call), warningAtStart(root));
}

/** A plugin's server offers the operations too, and answers the hooks of `host`. */
export function servePlugin(folder: string, host: string): void {
  type Shim = { answerServedCall(folder: string, call: ServedCall, host: string): string };
  const entry = join(folder, ROLEPACK_DIR, "shim.cjs");
  serve((call) => withFreshModules(entry, (shim: Shim) => shim.answerServedCall(folder, call, host)));
}
