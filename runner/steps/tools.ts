/** The tools of a role that runs on a bare API. Every call passes the same guard as a host's. */
import { mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { jsonSchema, type ToolSet } from "ai";
import { operationsOf } from "../../compiler/emit/operations.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import type { Action } from "../../core/action.ts";
import { randomToken } from "../../core/hash.ts";
import { type JsonObject, own } from "../../core/json.ts";
import { contains, followLinks } from "../../core/paths.ts";
import { hasTool } from "../../core/policy.ts";
import { messageOf, wordRefusal } from "../../core/refusal.ts";
import type { Adapter, HookEvent, ToolInput } from "../../runtime-shim/hook/events.ts";
import { runPipeline } from "../../runtime-shim/hook/pipeline.ts";
import { textField, unknown } from "../../runtime-shim/hook/tools.ts";
import { RUNNER } from "../../runtime-shim/kernel/commands/dispatch.ts";
import { toolDefinitions } from "../../runtime-shim/operations/schemas.ts";
import { mask } from "../secrets.ts";
import type { RoleRun } from "./role-run.ts";
import { RESULT_CHARS, runShell } from "./shell.ts";

const FILE_BYTES = 1 << 24;

interface Tool {
  about: string;
  /** A role gets this tool if it has any of these tools. */
  needs: string[];
  fields: string[];
  optional?: JsonObject;
  action(input: ToolInput): Action;
  use(roleRun: RoleRun, input: JsonObject, id: string): string | Promise<string>;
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

const writing = (input: ToolInput): Action => ({ kind: "write", paths: [textField(input, "path")], content: input });

const TOOLS: Record<string, Tool> = {
  read: {
    about: "Read a text file of the project.",
    needs: ["read"],
    fields: ["path"],
    optional: { offset: { type: "integer", description: "The character to start from." } },
    action: (input) => ({ kind: "read", paths: [textField(input, "path")] }),
    use(roleRun, input) {
      const from = Number(input.offset) || 0;
      const text = mask(roleRun.setup, readFile(roleRun, pathIn(roleRun, input)));
      const more = text.length > from + RESULT_CHARS ? `\n[More from offset ${from + RESULT_CHARS}.]` : "";
      return text.slice(from, from + RESULT_CHARS) + more || "[Empty.]";
    },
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
    action: (input) => ({ kind: "shell", command: textField(input, "command") }),
    use: (roleRun, input, id) => runShell(roleRun, { id, command: textField(input, "command") }),
  },
};

export function toolsFor(ir: Ir, role: Role): ToolSet {
  const work = Object.entries(TOOLS)
    .filter(([, { needs }]) => needs.some((tool) => hasTool(role, tool)))
    .map(([name, { about, fields, optional }]) => {
      const properties = { ...Object.fromEntries(fields.map((field) => [field, { type: "string" }])), ...optional };
      return { name, description: about, schema: { type: "object", properties, required: fields } as JsonObject };
    });
  const operations = toolDefinitions("strict").filter(({ name }) => operationsOf(ir, role).includes(name));
  return Object.fromEntries(
    [...work, ...operations].map(({ name, description, schema }) => [
      name,
      { description, inputSchema: jsonSchema(schema) },
    ]),
  );
}

/** A bare API is a host like any other, except that the engine knows who calls. */
const adapter: Adapter<{ roleRun: RoleRun; event: HookEvent }, string | undefined> = {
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
  encode(outcome) {
    if (outcome.kind === "refuse" || outcome.kind === "fault") return wordRefusal(outcome.refusal);
    if (outcome.kind === "hold") return outcome.reason;
    return outcome.kind === "reply" || outcome.kind === "tell" ? outcome.text : undefined;
  },
};

/** Returns what the model must be told, if anything. */
export function sendEvent(roleRun: RoleRun, event: HookEvent): string | undefined {
  return runPipeline(adapter, { roleRun, event }, { root: roleRun.setup.root });
}

/** A refusal or a failure is the call's result, so that the model can act on it. */
export async function useTool(roleRun: RoleRun, name: string, input: unknown): Promise<string> {
  const tool = own(TOOLS, name);
  if (!tool) return sendEvent(roleRun, { kind: "operation", name, args: input }) ?? "";
  const call = { name, input: input as JsonObject, id: randomToken() };
  const refused = sendEvent(roleRun, { kind: "tool-call", tool: call });
  if (refused !== undefined) return refused;
  const result = await Promise.resolve()
    .then(() => tool.use(roleRun, call.input, call.id))
    .catch(messageOf);
  return [result, sendEvent(roleRun, { kind: "tool-result", tool: call }) ?? []].flat().join("\n\n");
}
