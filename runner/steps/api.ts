/** A role's step on a model API: ask, carry out the calls behind the guard, and ask again. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ToolResultPart } from "ai";
import type { Skill } from "../../compiler/ir.ts";
import { formatTokens } from "../../core/tokens.ts";
import { execute } from "../../runtime-shim/journal/execute.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { findStep } from "../../runtime-shim/kernel/queries.ts";
import { budgetStop, totalOf } from "../../runtime-shim/kernel/tokens.ts";
import { barePrompt, memberPrompt } from "../../targets/shared/prose.ts";
import { mask } from "../secrets.ts";
import { engineContext } from "../setup.ts";
import { History } from "./history.ts";
import { connectServers, type Servers } from "./mcp.ts";
import { type Answer, askModel, type Call, outputLimitOf } from "./model.lazy.ts";
import type { RoleRun } from "./role-run.ts";
import { sendEvent, Toolbox, type ToolOutcome } from "./tools.ts";

const MAX_TURNS = 200;
const MAX_SAME_FAILURES = 3;
const CONTEXT_TOKENS = { anthropic: 200_000, gemini: 1_000_000, openai: 128_000 };
const QUOTED_CHARS = 300;

/** What went wrong in a turn. Two failures are the same if their `key` is, or else their `cause`. */
interface Failure {
  cause: string;
  key?: string;
}

type TurnEnd = { kind: "next"; failures: Failure[] } | { kind: "done" };

interface Conversation {
  roleRun: RoleRun;
  history: History;
  toolbox: Toolbox;
  /** How often the role was sent back to a step that it had not handed in. */
  reminders: number;
}

function systemPrompt({ setup: { ir, folders }, role }: RoleRun): string {
  const folderOf = ({ name }: Skill): string =>
    folders.map((folder) => join(folder, "skills", name)).findLast(existsSync) ?? name;
  return barePrompt(ir, role, folderOf, memberPrompt(ir, role)).join("");
}

function mayGoOn({ setup, task, step, caller }: RoleRun): boolean {
  const { state } = execute(engineContext(setup), task, { type: "checkBudget" });
  const held = findStep(state, step);
  if (budgetStop(state, step)) return false;
  return step === undefined || (held?.owner === caller.startedBy && held?.phase === "running");
}

/** The key is masked first, since half of one would no longer be recognised. */
function quote({ setup }: RoleRun, text: string): string {
  return JSON.stringify(mask(setup, text.trim()).slice(0, QUOTED_CHARS));
}

function describeEnd(roleRun: RoleRun, { rawFinish, text }: Answer): string {
  return `(finish reason: ${rawFinish})${text.trim() ? `: ${quote(roleRun, text)}` : ", with no text."}`;
}

function failed(cause: string): TurnEnd {
  return { kind: "next", failures: [{ cause }] };
}

function afterOverflow({ history }: Conversation, cause: string): TurnEnd {
  const advice = "Set the provider's `contextTokens`, or give the step a smaller packet or a larger model.";
  const described = `The request overflows the model's context window. ${advice} ${cause}`;
  if (!history.shrink()) throw new Error(described);
  return { kind: "next", failures: [{ cause: described, key: "overflow" }] };
}

/** A call that was cut off may still parse, as a file with its end missing, so none of them is made. */
function afterCutOff({ roleRun: { route }, history }: Conversation, { rawFinish }: Answer): TurnEnd {
  const limit = outputLimitOf(route);
  const where = `the output token limit${limit ? ` of ${formatTokens(limit)}` : ""}`;
  const content = `Your reply was cut off at ${where}, so none of its calls was made. Send less at a time: write a long file in parts.`;
  history.add({ role: "user", content });
  return failed(
    `The reply was cut off at ${where} (finish reason: ${rawFinish}). Raise \`maxOutputTokens\` for ${route.name}.`,
  );
}

function afterStop(conversation: Conversation, answer: Answer): TurnEnd {
  const { roleRun, history } = conversation;
  const interruptions = (): number =>
    findStep(readTask(engineContext(roleRun.setup).project, roleRun.task), roleRun.step)?.interruptions ?? 0;
  const before = interruptions();
  const reminder = sendEvent(roleRun, { kind: "stop" });
  if (reminder !== undefined) {
    conversation.reminders++;
    history.add(...answer.messages, { role: "user", content: reminder });
    return { kind: "next", failures: [] };
  }
  if (conversation.reminders < MAX_SAME_FAILURES - 1 || interruptions() === before) return { kind: "done" };
  throw new Error(
    `${roleRun.role.name} ended its turn ${MAX_SAME_FAILURES} times without handing the step in ${describeEnd(roleRun, answer)}`,
  );
}

function failureOf(roleRun: RoleRun, { toolName, input }: Call, { kind, text }: ToolOutcome): Failure[] {
  if (kind === "done") return [];
  const cause = `Its call of \`${toolName}\` ${kind === "refused" ? "was refused" : "failed"}: ${quote(roleRun, kind === "refused" ? text : text.slice(-QUOTED_CHARS))}`;
  // Honest work often gets one error from different tries, such as a search that finds nothing.
  return [{ cause, key: JSON.stringify([toolName, text, kind === "failed" && input]) }];
}

async function afterCalls({ roleRun, history, toolbox }: Conversation, answer: Answer): Promise<TurnEnd> {
  const results: ToolResultPart[] = [];
  const failures: Failure[] = [];
  for (const call of answer.calls) {
    roleRun.signal.throwIfAborted();
    const outcome = await toolbox.use(call);
    const text = mask(roleRun.setup, outcome.text) || "[Empty.]";
    const { toolCallId, toolName } = call;
    results.push({ type: "tool-result", toolCallId, toolName, output: { type: "text", value: text } });
    failures.push(...failureOf(roleRun, call, { ...outcome, text }));
  }
  history.add(...answer.messages, { role: "tool", content: results });
  // A turn in which something worked is progress.
  return { kind: "next", failures: failures.length === results.length ? failures : [] };
}

function afterAnswer(conversation: Conversation, answer: Answer): TurnEnd | Promise<TurnEnd> {
  const { roleRun, history } = conversation;
  const { finish, rawFinish, calls } = answer;
  const ending = describeEnd(roleRun, answer);
  if (finish === "content-filter")
    throw new Error(`${roleRun.route.name} refused to answer, or its content filter did ${ending}`);
  if (rawFinish === "model_context_window_exceeded") return afterOverflow(conversation, ending);
  if (finish === "length") return afterCutOff(conversation, answer);
  if (finish === "error") {
    history.add({
      role: "user",
      content: `Your reply could not be used (${rawFinish}). Try again, with a simpler call.`,
    });
    return failed(`${roleRun.route.name} gave no usable reply (finish reason: ${rawFinish}).`);
  }
  if (calls.length > 0) return afterCalls(conversation, answer);
  if (rawFinish !== "pause_turn") return afterStop(conversation, answer);
  // The provider goes on from a paused reply when it is sent back as it is.
  history.add(...answer.messages);
  return failed(`${roleRun.route.name} paused its reply (finish reason: pause_turn).`);
}

async function converse(roleRun: RoleRun, servers: Servers): Promise<void> {
  const { setup, role, route, task, caller, usage } = roleRun;
  const toolbox = new Toolbox(roleRun, servers.tools);
  const fixed = { system: systemPrompt(roleRun), tools: toolbox.definitions };
  const packet = mask(setup, [roleRun.prompt, ...servers.notes].join("\n\n"));
  const history = new History(packet, fixed, route.contextTokens ?? CONTEXT_TOKENS[route.api ?? "openai"]);
  const conversation: Conversation = { roleRun, history, toolbox, reminders: 0 };
  let streaks = new Map<string, number>();
  for (let turn = 0; mayGoOn(roleRun); turn++) {
    if (turn === MAX_TURNS) throw new Error(`${role.name} did not finish in ${MAX_TURNS} turns.`);
    const reply = await askModel(roleRun, { ...fixed, messages: history.toSend() });
    if (reply.kind === "answer") {
      history.calibrate(reply.inputTokens);
      // A hand-in may complete the task, and a guard on that must see this request too.
      execute(engineContext(setup), task, { type: "measure", call: caller.startedBy ?? "", tokens: totalOf(usage) });
    }
    const end =
      reply.kind === "answer" ? await afterAnswer(conversation, reply) : afterOverflow(conversation, reply.cause);
    if (end.kind === "done") return;
    const earlier = streaks;
    streaks = new Map();
    for (const { cause, key = cause } of end.failures) {
      streaks.set(key, (earlier.get(key) ?? 0) + 1);
      if (streaks.get(key) === MAX_SAME_FAILURES)
        throw new Error(`${role.name} met the same failure ${MAX_SAME_FAILURES} times running. ${cause}`);
    }
  }
}

export async function runOnApi(roleRun: RoleRun): Promise<void> {
  const servers = await connectServers(roleRun);
  await converse(roleRun, servers).finally(servers.close);
}
