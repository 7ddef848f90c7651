/** The calls of the generated module in, its answers out. Here a tool is a kind of action. */
import * as shim from "../../runtime-shim/adapter-api.ts";

export type Role = string | { role: string; conversation?: string; cwd?: string };
export type Answer = Record<string, unknown> & { ok: boolean; text: string };

export interface Payload {
  caller: Role;
  event: shim.HookEvent;
}

const UNKNOWN_ROLE = "name one of its roles.";

const tools: shim.ToolTable = {
  known: {
    read: shim.read,
    write: (input) => ({
      kind: "write",
      paths: Array.isArray(input.paths) ? input.paths : [shim.textField(input, "path")],
      content: input.content,
    }),
    shell: shim.shell(["cwd"]),
    delegate(input, _kind, { roles, prefix }) {
      const name = String(input.role);
      const role = [name, name.slice(prefix.length)].find((each) => Object.hasOwn(roles, each));
      if (role === undefined) shim.refuse("role-unknown", `The pack has no role "${name}".`, UNKNOWN_ROLE);
      return { kind: "delegate", role, prompt: String(input.prompt ?? "") };
    },
    mcp: (given) => ({
      kind: "mcp",
      server: shim.textField(given, "server"),
      tool: shim.textField(given, "tool"),
      input: given.input,
    }),
    web: ({ tool = "web", input }) => ({ kind: "web", tool: String(tool), input }),
    other: ({ tool = "other", input }) => ({ kind: "other", tool: String(tool), input }),
  },
  other: (_input, kind) =>
    shim.refuse(
      "cannot-decide",
      `"${kind}" is not a kind of action.`,
      "use read, write, shell, delegate, web, mcp or other.",
    ),
};

function decode({ caller, event }: Payload): shim.Decoded {
  const { role, conversation = "default", cwd } = typeof caller === "string" ? { role: caller } : caller;
  return {
    event,
    identity: { kind: "role", name: String(role), session: String(conversation), ifUnknown: UNKNOWN_ROLE },
    cwd,
  };
}

function encode(outcome: shim.Outcome, { event }: Payload): Answer {
  if (outcome.kind === "refuse" || outcome.kind === "fault") {
    const message = shim.wordRefusal(outcome.refusal);
    return { ok: false, text: message, error: { code: outcome.refusal.code, message } };
  }
  if (outcome.kind === "reply") return { ok: true, text: outcome.text, ...outcome.reply };
  if (outcome.kind !== "pass" || event.kind !== "tool-call")
    return { ok: true, text: outcome.kind === "tell" ? outcome.text : "" };
  const { id, name, input } = event.tool;
  const prompt = name === "delegate" ? (outcome.prompt ?? String(input?.prompt ?? "")) : undefined;
  return { ok: true, text: "", id, model: outcome.model, timeoutMs: outcome.timeoutMs, prompt };
}

export const adapter: shim.Adapter<Payload, Answer> = { host: "function-calling", tools, decode, encode };
