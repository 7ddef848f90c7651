/**
 * The one path that every event of every host takes: decode, identify, judge or observe, record, encode.
 * Only this file catches errors, applies `enforce: warn` and records the refusal of a tool call.
 */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { isChild, SYSTEM } from "../../core/caller.ts";
import { PROJECT_STREAM } from "../../core/names.ts";
import { asRefusal, type Refusal } from "../../core/refusal.ts";
import { hasUntoldCompletion } from "../journal/completions.ts";
import { handInOf } from "../kernel/views/hand-in.ts";
import { isOwnTurn } from "../plugin/turns.ts";
import { openProject, type Project } from "../project.ts";
import { hasCalls } from "../tree/calls-folder.ts";
import { type HookContext, taskOf } from "./context.ts";
import { answerCommand, meter, observe, recordRefusal } from "./engine.lazy.ts";
import type { Adapter, Decoded, HookEvent, Outcome, PayloadSource, ToolTable } from "./events.ts";
import { identify } from "./identify.ts";
import { judge } from "./judge.ts";
import type { Moment } from "./meter.ts";
import { Notes } from "./notes.ts";
import { endDelegation, judgeDelegation } from "./sequential.lazy.ts";
import { actionOf } from "./tools.ts";
import { endCall, forgetCalls, settleCalls } from "./watch.lazy.ts";

const PASS: Outcome = { kind: "pass" };

/** As much as was learnt about an event before something went wrong. */
interface Progress {
  decoded?: Decoded;
  project?: Project;
  context?: HookContext;
}

/** Returns false if nothing can be waiting for the event, so that the engine need not be loaded. */
function mayMatter(context: HookContext, event: HookEvent): boolean {
  if (event.kind === "session-start" || (event.kind === "turn-start" && event.greets)) return true;
  if (hasUntoldCompletion(context.project, context.caller.conversation)) return true;
  return taskOf(context) !== undefined || existsSync(join(context.project.stateDir, PROJECT_STREAM));
}

function handle(context: HookContext, tools: ToolTable, { identity }: Decoded, event: HookEvent): Outcome {
  const { project, caller, host } = context;
  switch (event.kind) {
    case "tool-call": {
      const action = actionOf(tools, event.tool, project.policy);
      return identity.kind === "sequential" && action.kind === "delegate"
        ? judgeDelegation(context, identity, action)
        : judge(context, action, { id: event.tool.id, dialog: event.dialog });
    }
    case "tool-result": {
      const isDelegation = identity.kind === "sequential" && event.child;
      const ended = isDelegation
        ? endDelegation(context, identity, actionOf(tools, event.tool, project.policy))
        : undefined;
      if (ended) return observe(ended.main, tools, { ...event, tool: { ...event.tool, id: ended.call } });
      return !isDelegation && mayMatter(context, event) ? observe(context, tools, event) : PASS;
    }
    case "operation":
    case "chat-command":
      return answerCommand(context, event);
    case "child-link":
      new Notes(project, host).set(event.key, caller.conversation as string);
      return PASS;
    default:
      return mayMatter(context, event) ? observe(context, tools, event) : PASS;
  }
}

function isHandIn(event: HookEvent & { kind: "tool-call" | "operation" }): boolean {
  const name = event.kind === "operation" ? event.name : (event.tool.mcp?.tool ?? event.tool.name);
  return name?.endsWith("step_submit") ?? false;
}

function momentOf(event: HookEvent): Moment | undefined {
  if (event.kind === "tool-call" || event.kind === "operation") return isHandIn(event) ? "hand-in" : "call";
  if (event.kind === "stop" || event.kind === "hand-back") return handInOf(event.message) ? "hand-in" : "end";
  return event.kind === "starts-settled" || (event.kind === "tool-result" && event.child) ? "end" : undefined;
}

/** Returns the refusal of a call that is past a budget. With no budget, an ordinary call reads no transcript. */
function countTokens(context: HookContext, { event, requests }: Decoded): Refusal | undefined {
  const moment = momentOf(event);
  if (!requests || !moment || (moment === "call" && !context.project.policy.budget)) return undefined;
  const task = taskOf(context);
  return task && !task.paused ? meter(context, task, requests(), moment) : undefined;
}

/** Ends the calls that this event shows to be over. Returns what the agent must be told of their changes. */
function endCalls(context: HookContext, tools: ToolTable, event: HookEvent): string | undefined {
  const { project, caller } = context;
  if (!hasCalls(project)) return undefined;
  switch (event.kind) {
    case "tool-result": {
      const { tool, exitCode } = event;
      return endCall(context, {
        id: tool.id,
        action: tool.id ? undefined : actionOf(tools, tool, project.policy),
        exitCode,
      });
    }
    case "tool-call":
    case "operation": {
      // The hand-in is then refused for whatever was out of bounds, which tells the agent.
      if (isHandIn(event)) settleCalls(context);
      return undefined;
    }
    case "stop":
    case "hand-back":
      return void (isChild(caller) ? settleCalls(context) : forgetCalls(context));
    case "turn-start":
    case "session-start":
    case "chat-command":
      return void forgetCalls(context);
    default:
      return undefined;
  }
}

function attempt<Payload>(
  adapter: Adapter<Payload, unknown>,
  payload: Payload,
  source: PayloadSource,
  open: () => Project,
  progress: Progress,
): Outcome {
  const decoded = adapter.decode(payload, source);
  if (decoded.event.kind === "ignored" && !decoded.earlier) return PASS;
  progress.decoded = decoded;
  const project = open();
  progress.project = project;
  const caller = identify(project, adapter.host, decoded.identity);
  const context = { project, caller, cwd: decoded.cwd || project.root, host: adapter.host };
  progress.context = context;
  if (!isOwnTurn(context, decoded)) return PASS;
  for (const event of decoded.earlier ?? []) handle(context, adapter.tools, decoded, event);
  const overspent = countTokens(context, decoded);
  if (overspent) return { kind: "refuse", refusal: overspent };
  const told = endCalls(context, adapter.tools, decoded.event);
  const outcome = handle(context, adapter.tools, decoded, decoded.event);
  return told ? { kind: "tell", text: outcome.kind === "tell" ? `${told}\n${outcome.text}` : told } : outcome;
}

function settleRefusal(refusal: Refusal, { decoded, project, context }: Progress): Outcome {
  const event = decoded?.event;
  // An operation has recorded its own refusal, since the command line reaches it without a hook.
  if (!event || event.kind === "operation") return { kind: "refuse", refusal };
  // While the build is broken, the user's other chat commands have to go on working.
  if (event.kind !== "tool-call")
    return { kind: event.kind === "chat-command" && context ? "refuse" : "fault", refusal };
  if (!project) return { kind: "refuse", refusal };
  const enforced = project.policy.enforce !== "warn";
  try {
    const stream = (context && taskOf(context)?.id) ?? PROJECT_STREAM;
    recordRefusal(context ?? { project, caller: SYSTEM, cwd: project.root }, stream, refusal, {
      call: event.tool.id,
      enforced,
    });
  } catch {
    // The refusal stands even if it cannot be written down.
  }
  return enforced ? { kind: "refuse", refusal } : PASS;
}

/** Answers one payload of a host. It never throws: a call that cannot be judged is refused. */
export function runPipeline<Payload, Answer>(
  adapter: Adapter<Payload, Answer>,
  payload: Payload,
  source: PayloadSource,
  open = (): Project => openProject(source.root),
): Answer {
  const progress: Progress = {};
  let outcome: Outcome;
  try {
    outcome = attempt(adapter, payload, source, open, progress);
  } catch (error) {
    outcome = { kind: "refuse", refusal: asRefusal(error) };
  }
  return adapter.encode(
    outcome.kind === "refuse" ? settleRefusal(outcome.refusal, progress) : outcome,
    payload,
    source,
  );
}
