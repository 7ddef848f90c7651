/** The tools of a role that runs on a bare API. Every call passes the same guard as a host's. */
import { mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { operationsOf } from "../../compiler/emit/operations.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import type { Action } from "../../core/action.ts";
import { randomToken } from "../../core/hash.ts";
import { type JsonObject, own } from "../../core/json.ts";
import { contains } from "../../core/paths.ts";
import { hasTool } from "../../core/policy.ts";
import { followLinks } from "../../core/real-paths.ts";
import { messageOf, wordRefusal } from "../../core/refusal.ts";
import type { Adapter, HookEvent, Outcome, ToolInput } from "../../runtime-shim/hook/events.ts";
import { runPipeline } from "../../runtime-shim/hook/pipeline.ts";
import { textField, unknown } from "../../runtime-shim/hook/tools.ts";
import { RUNNER } from "../../runtime-shim/kernel/commands/dispatch.ts";
import { toolDefinitions } from "../../runtime-shim/operations/schemas.ts";
import { isOperation } from "../../runtime-shim/operations/table.ts";
import { mask } from "../secrets.ts";
import { engineContext } from "../setup.ts";
import type { McpTool } from "./mcp.ts";
import type { Call, ToolDefinitions } from "./model.lazy.ts";
import type { RoleRun } from "./role-run.ts";
import { RESULT_CHARS, runShell } from "./shell.ts";
import { fetchPage } from "./web.ts";

const FILE_BYTES = 1 << 24;

interface Tool {
  about: string;
  /** A role gets this tool if it has any of these tools. */
  needs: string[];
  fields: string[];
  optional?: JsonObject;
  action(input: ToolInput): Action;
  use(roleRun: RoleRun, input: JsonObject, id: string): string | Promise<string>;
  /** Describes a tool that reports a failure in its result, and not by throwing. */
  hasFailed?(result: string): boolean;
}

/** `text` is what the model is shown. */
export interface ToolOutcome {
  kind: "done" | "failed" | "refused";
  text: string;
}

/** The path is not normalised first, so that `..` after a link resolves as it did for the guard. */
function pathIn({ setup }: RoleRun, input: JsonObject): string {
  const path = textField(input, "path");
  return followLinks(isAbsolute(path) ? path : `${setup.root}/${path}`);
}

function readFile({ setup }: RoleRun, path: string): string {
  if (![setup.root, ...setup.folders].some((folder) => contains(realpathSync(folder), path)))
    throw new Error("That file is outside the project.");
  const entry = statSync(path);
  if (!entry.isFile() || entry.size > FILE_BYTES)
    throw new Error("That is no file, or too large a one. Use the shell.");
  return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
}

function writeFile(path: string, content: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error("That is no file.");
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return "Written.";
}

/** Keys are masked before the cut, which could part one. */
function pageOf({ setup }: RoleRun, whole: string, { offset }: JsonObject): string {
  const [text, from] = [mask(setup, whole), Number(offset) || 0];
  const more = text.length > from + RESULT_CHARS ? `\n[More from offset ${from + RESULT_CHARS}.]` : "";
  return text.slice(from, from + RESULT_CHARS) + more;
}

const OFFSET = { offset: { type: "integer", description: "The character to start from." } };

const writing = (input: ToolInput): Action => ({ kind: "write", paths: [textField(input, "path")], content: input });

const TOOLS: Record<string, Tool> = {
  read: {
    about: "Read a text file of the project.",
    needs: ["read"],
    fields: ["path"],
    optional: OFFSET,
    action: (input) => ({ kind: "read", paths: [textField(input, "path")] }),
    use: (roleRun, input) => pageOf(roleRun, readFile(roleRun, pathIn(roleRun, input)), input),
  },
  write: {
    about: "Create a file, or replace the whole of it.",
    needs: ["write"],
    fields: ["path", "content"],
    action: writing,
    use: (roleRun, input) => writeFile(pathIn(roleRun, input), textField(input, "content")),
  },
  edit: {
    about: "Replace the one place in a file where `old` stands with `new`.",
    needs: ["write"],
    fields: ["path", "old", "new"],
    action: writing,
    use(roleRun, input) {
      const pieces = readFile(roleRun, pathIn(roleRun, input)).split(textField(input, "old"));
      if (pieces.length !== 2)
        throw new Error(`\`old\` stands ${pieces.length - 1} times in the file, and must stand once.`);
      return writeFile(pathIn(roleRun, input), pieces.join(textField(input, "new")));
    },
  },
  shell: {
    about: "Run a bash command in the project's root. Use it to list and search too (ls, grep, git diff).",
    needs: ["read", "shell"],
    fields: ["command"],
    action: (input) => ({ kind: "shell", command: textField(input, "command"), isMasked: true }),
    use: async (roleRun, input, id) => (await runShell(roleRun, { id, command: textField(input, "command") })).output,
    hasFailed: (result) => !result.endsWith("[Exit status 0.]"),
  },
  web: {
    about: "Fetch a web page as text.",
    needs: ["web"],
    fields: ["url"],
    optional: OFFSET,
    action: (input) => ({ kind: "web", tool: "web", input: { url: textField(input, "url") } }),
    use: async (roleRun, input) => pageOf(roleRun, await fetchPage(textField(input, "url"), roleRun.signal), input),
  },
};

function toolsFor(ir: Ir, role: Role, served: McpTool[]): ToolDefinitions {
  const work = Object.entries(TOOLS)
    .filter(([, { needs }]) => needs.some((tool) => hasTool(role, tool)))
    .map(([name, { about, fields, optional }]) => {
      const properties = { ...Object.fromEntries(fields.map((field) => [field, { type: "string" }])), ...optional };
      return { name, description: about, schema: { type: "object", properties, required: fields } as JsonObject };
    });
  const operations = toolDefinitions("strict").filter(({ name }) => operationsOf(ir, role).includes(name));
  return Object.fromEntries(
    [...work, ...operations, ...served].map(({ name, description, schema }) => [name, { description, schema }]),
  );
}

/** A bare API is a host like any other, except that the engine knows who calls. */
const adapter: Adapter<{ roleRun: RoleRun; event: HookEvent }, Outcome> = {
  host: RUNNER,
  tools: {
    known: Object.fromEntries(Object.entries(TOOLS).map(([name, { action }]) => [name, action])),
    other: unknown,
  },
  decode: ({ roleRun, event }) => ({
    event,
    identity: { kind: "known", agent: roleRun.caller },
    cwd: roleRun.setup.root,
  }),
  encode: (outcome) => outcome,
};

function textOf(outcome: Outcome): string | undefined {
  if (outcome.kind === "refuse" || outcome.kind === "fault") return wordRefusal(outcome.refusal);
  if (outcome.kind === "hold") return outcome.reason;
  return outcome.kind === "reply" || outcome.kind === "tell" ? outcome.text : undefined;
}

function outcomeOf(roleRun: RoleRun, event: HookEvent): Outcome {
  const { setup } = roleRun;
  return runPipeline(adapter, { roleRun, event }, { root: setup.root }, () => engineContext(setup).project);
}

/** Returns what the model must be told, if anything. */
export function sendEvent(roleRun: RoleRun, event: HookEvent): string | undefined {
  return textOf(outcomeOf(roleRun, event));
}

function asTool({ call }: McpTool): Pick<Tool, "use" | "hasFailed"> {
  return {
    async use({ setup }, input) {
      const text = mask(setup, await call(input));
      return text.length > RESULT_CHARS ? `${text.slice(0, RESULT_CHARS)}\n[The rest is cut. Ask for less.]` : text;
    },
  };
}

/** The tools of one role on one step. */
export class Toolbox {
  readonly definitions: ToolDefinitions;
  private readonly roleRun: RoleRun;
  private readonly served: McpTool[];

  constructor(roleRun: RoleRun, served: McpTool[]) {
    this.definitions = toolsFor(roleRun.setup.ir, roleRun.role, served);
    this.roleRun = roleRun;
    this.served = served;
  }

  /** A refusal or a failure is the call's result, so that the model can act on it. */
  async use({ toolName: name, input, invalid }: Call): Promise<ToolOutcome> {
    const { roleRun } = this;
    if (invalid && own(this.definitions, name))
      return { kind: "refused", text: "The call's arguments are not valid JSON. Make it again." };
    const served = this.served.find((each) => each.name === name);
    const tool = served ? asTool(served) : own(TOOLS, name);
    if (!tool && !isOperation(name))
      return {
        kind: "refused",
        text: `You have no tool of that name. Use one of: ${Object.keys(this.definitions).join(", ")}.`,
      };
    const call = { name, input: input as JsonObject, id: randomToken(), mcp: served?.origin };
    const ruling = outcomeOf(
      roleRun,
      tool ? { kind: "tool-call", tool: call } : { kind: "operation", name, args: input },
    );
    const said = textOf(ruling);
    if (!tool || said !== undefined) return { kind: ruling.kind === "reply" ? "done" : "refused", text: said ?? "" };
    const { kind, text } = await Promise.resolve()
      .then(() => tool.use(roleRun, call.input, call.id))
      .then(
        (result): ToolOutcome => ({ kind: tool.hasFailed?.(result) ? "failed" : "done", text: result }),
        (error): ToolOutcome => ({
          kind: "failed",
          text: mask(roleRun.setup, messageOf(error)).slice(0, RESULT_CHARS),
        }),
      );
    return { kind, text: [text, sendEvent(roleRun, { kind: "tool-result", tool: call }) ?? []].flat().join("\n\n") };
  }
}
