/** Commands that a human types into a host's chat. The host's adapter vouches that a human typed them. */

import type { Human } from "../../core/caller.ts";
import { type Json, type JsonObject, own, tryParseJson } from "../../core/json.ts";
import { HUMAN_COMMANDS } from "../../core/names.ts";
import { withoutPrefix } from "../../core/plugin.ts";
import type { Fields, Workflow } from "../../core/policy.ts";
import { refuse } from "../../core/refusal.ts";
import type { CallContext } from "../context.ts";
import { requireOperations } from "../host-setup.ts";
import { TITLE_CHARS } from "../kernel/views/title.ts";
import { cancel, pause, resolveRequest } from "../operations/human.ts";
import { perform } from "../operations/perform.ts";
import type { Reply } from "../operations/reply.ts";

function valueFrom(text: string, { type, items }: JsonObject): Json {
  if (type === "string") return text;
  const parsed = tryParseJson<Json>(text);
  if (type !== "array" || Array.isArray(parsed)) return parsed ?? text;
  return text.split(/[\s,]+/).flatMap((item) => (item ? [valueFrom(item, (items ?? {}) as JsonObject)] : []));
}

/** Takes a JSON object, or `name=value` pairs, or else plain text for the first input that has no default. */
function inputFromChat(fields: Fields, text: string): JsonObject {
  const parsed = text.startsWith("{") ? tryParseJson<Json>(text) : undefined;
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

/** Opens or resumes a task, unless its team would have no tools to hand work in with. */
function takeOn(context: CallContext, operation: "task_create" | "task_resume", args: object): Reply {
  requireOperations(context);
  return perform(context, operation, args);
}

function startWorkflow(context: CallContext, { name, input }: Workflow, text: string): Reply {
  const title =
    text && !text.startsWith("{") ? text.slice(0, Object.keys(input).length > 0 ? TITLE_CHARS : undefined) : undefined;
  return takeOn(context, "task_create", { workflow: name, title, input: inputFromChat(input, text) });
}

function taskCommand(context: CallContext, text: string): Reply {
  const [, verb = "", id] = /^(status|list|diff|pause|resume|cancel)(?:\s+([TA]\d+))?$/i.exec(text || "status") ?? [];
  const task = id?.toUpperCase();
  switch (verb.toLowerCase()) {
    case "status":
    case "list":
      return perform(context, "task_status", { task });
    case "diff":
      return perform(context, "task_diff", { task });
    case "resume":
      return takeOn(context, "task_resume", { task });
    case "pause":
      return pause(context, task);
    case "cancel":
      return cancel(context, task);
    default: {
      const title = /^new\s+(.+)$/is.exec(text)?.[1];
      if (title) return takeOn(context, "task_create", { title });
      const [, named, step, reason] = /^reopen(?:\s+(T\d+))?\s+([^\s:,：，]+)[\s:,：，]+(.+)$/is.exec(text) ?? [];
      if (step) return perform(context, "step_reopen", { task: named, step, reason });
      return refuse(
        "input-invalid",
        `/task does not know "${text}".`,
        "type status, diff, new TITLE, reopen STEP REASON, pause, resume or cancel.",
      );
    }
  }
}

/** Returns undefined if the command is not one of rolepack's. */
export function chatCommand(context: CallContext<Human>, typed: string, args: string): Reply | undefined {
  const { policy } = context.project;
  const name = withoutPrefix(policy, typed) ?? "";
  const workflow = own(policy.workflows, name);
  const text = args.trim();
  if (workflow) return startWorkflow(context, workflow, text);
  if (!HUMAN_COMMANDS.includes(name)) return undefined;
  if (name === "task") return taskCommand(context, text);
  const [, id, rest] = /^(?:([A-Z]\d+)(?:\s+|$))?(.*)$/is.exec(text) ?? [];
  return resolveRequest(context, name as "approve" | "reject" | "answer", id, rest || undefined);
}
