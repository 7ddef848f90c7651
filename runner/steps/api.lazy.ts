/** A role's step on a model API: ask, carry out the calls behind the guard, and ask again. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ModelMessage, ToolResultPart } from "ai";
import type { Skill } from "../../compiler/ir.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { findStep } from "../../runtime-shim/kernel/queries.ts";
import { barePrompt, memberPrompt } from "../../targets/shared/prose.ts";
import { mask } from "../secrets.ts";
import { engineContext } from "../setup.ts";
import { askModel } from "./model.ts";
import type { RoleRun } from "./role-run.ts";
import { sendEvent, toolsFor, useTool } from "./tools.ts";

const MAX_TURNS = 200;

function systemPrompt({ setup: { ir, folders }, role }: RoleRun): string {
  const folderOf = ({ name }: Skill): string =>
    folders.map((folder) => join(folder, "skills", name)).findLast(existsSync) ?? name;
  return barePrompt(ir, role, folderOf, memberPrompt(ir, role));
}

function holdsStep({ setup, task, step, caller }: RoleRun): boolean {
  const held = findStep(readTask(engineContext(setup).project, task), step);
  return step === undefined || (held?.owner === caller.startedBy && held?.phase === "running");
}

export async function runOnApi(roleRun: RoleRun): Promise<void> {
  const { setup, role, signal } = roleRun;
  const request = {
    system: systemPrompt(roleRun),
    tools: toolsFor(roleRun.setup.ir, role),
    messages: [{ role: "user", content: roleRun.prompt }] as ModelMessage[],
  };
  for (let turn = 0; holdsStep(roleRun); turn++) {
    if (turn === MAX_TURNS) throw new Error(`${role.name} did not finish in ${MAX_TURNS} turns.`);
    const { messages, calls } = await askModel(roleRun, request);
    request.messages.push(...messages);
    if (calls.length === 0) {
      const reminder = sendEvent(roleRun, { kind: "stop" });
      if (reminder === undefined) return;
      request.messages.push({ role: "user", content: reminder });
      continue;
    }
    const results: ToolResultPart[] = [];
    for (const { toolCallId, toolName, input } of calls) {
      signal.throwIfAborted();
      const value = mask(setup, await useTool(roleRun, toolName, input));
      results.push({ type: "tool-result", toolCallId, toolName, output: { type: "text", value } });
    }
    request.messages.push({ role: "tool", content: results });
  }
}
