/** Commands that a human types into a host's chat. The host's adapter vouches that a human typed them. */

import { type Json, type JsonObject, own } from "../../core/json.ts";
import { HUMAN_COMMANDS } from "../../core/names.ts";
import type { Fields, Workflow } from "../../core/policy.ts";
import { asRefusal, refuse } from "../../core/refusal.ts";
import type { Caller } from "../journal/execute.ts";
import type { Human } from "../kernel/state.ts";
import { cancel, pause, resolveRequest } from "../operations/human.ts";
import { perform } from "../operations/perform.ts";
import { type Reply, replyText } from "../operations/reply.ts";

const TITLE_CHARS = 120;

function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function valueFrom(text: string, { type, items }: JsonObject): Json {
  if (type === "string") return text;
  const parsed = parseJson(text);
  if (type !== "array" || Array.isArray(parsed)) return parsed ?? text;
  return text.split(/[\s,]+/).flatMap((item) => (item ? [valueFrom(item, (items ?? {}) as JsonObject)] : []));
}

/** Takes a JSON object, or `name=value` pairs, or else plain text for the first input that has no default. */
function inputFromChat(fields: Fields, text: string): JsonObject {
  const parsed = text.startsWith("{") ? parseJson(text) : undefined;
  if (parsed) return parsed as JsonObject;
  const names = Object.keys(fields);
  const starts = [...text.matchAll(/(?<=^|\s)([\w-]+)=/g)].filter(([, name]) => names.includes(name as string));
  const pairs = starts.map((match, index) => [
    match[1],
    text.slice(match.index + match[0].length, starts[index + 1]?.index),
  ]);
  const unnamed = names.filter((name) => !pairs.some(([given]) => given === name));
  const first = unnamed.find((name) => fields[name]?.default === undefined) ?? unnamed[0];
  const leading = text.slice(0, starts[0]?.index).trim();
  if (leading && first === undefined && names.length > 0) return inputOf(fields, [[names[0], text]]);
  return inputOf(fields, leading && first !== undefined ? [[first, leading], ...pairs] : pairs);
}

function inputOf(fields: Fields, pairs: (string | undefined)[][]): JsonObject {
  const unquoted = (text: string): string => text.trim().replace(/^"([^"]*)"$/s, "$1");
  return Object.fromEntries(
    pairs.map(([name = "", text = ""]) => [name, valueFrom(unquoted(text), fields[name] ?? {})]),
  );
}

function startWorkflow(caller: Caller, { name, input }: Workflow, text: string): Reply {
  const title =
    text && !text.startsWith("{") ? text.slice(0, Object.keys(input).length > 0 ? TITLE_CHARS : undefined) : undefined;
  return perform(caller, "task_create", { workflow: name, title, input: inputFromChat(input, text) });
}

function taskCommand(caller: Caller, text: string): Reply {
  const [, verb = "", id] = /^(status|list|pause|resume|cancel)(?:\s+(T\d+))?$/i.exec(text || "status") ?? [];
  const task = id?.toUpperCase();
  switch (verb.toLowerCase()) {
    case "status":
    case "list":
      return perform(caller, "task_status", { task });
    case "resume":
      return perform(caller, "task_resume", { task });
    case "pause":
      return pause(caller, task);
    case "cancel":
      return cancel(caller, task);
    default: {
      const title = /^new\s+(.+)$/is.exec(text)?.[1];
      if (title) return perform(caller, "task_create", { title });
      return refuse(
        "input-invalid",
        `/task does not know "${text}".`,
        "type status, new TITLE, pause, resume or cancel.",
      );
    }
  }
}

/** Returns nothing if the command is not one of rolepack's. */
export function chatCommand(
  caller: Caller<Human>,
  typed: string,
  args: string,
): { ok: boolean; text: string } | undefined {
  const { prefix, workflows } = caller.project.policy;
  const name = typed.startsWith(prefix) ? typed.slice(prefix.length) : "";
  const workflow = own(workflows, name);
  if (!workflow && !HUMAN_COMMANDS.includes(name)) return undefined;
  const text = args.trim();
  try {
    if (workflow) return { ok: true, text: replyText(startWorkflow(caller, workflow, text)) };
    if (name === "task") return { ok: true, text: replyText(taskCommand(caller, text)) };
    const [, id, rest] = /^(?:([A-Z]\d+)(?:\s+|$))?(.*)$/is.exec(text) ?? [];
    return {
      ok: true,
      text: replyText(resolveRequest(caller, name as "approve" | "reject" | "answer", id, rest || undefined)),
    };
  } catch (error) {
    return { ok: false, text: asRefusal(error).message };
  }
}
