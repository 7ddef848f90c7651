import { mkdtempSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { repeatTasks } from "./journals.mjs";
import { BIN, time } from "./measure.mjs";
import { packAt, roleFiles } from "./roles.mjs";

export function builtProject(scratch, bodies, roles = 2) {
  const root = packAt(mkdtempSync(join(scratch, "project-")), roleFiles(bodies, roles));
  time([process.execPath, BIN, "build"], root);
  return root;
}

/**
 * Calls operations through the project's own shim, as `role` or as the lead of a Claude Code conversation. A role that
 * is `observed` works in that conversation.
 */
export function operator(root, { evidence = "claimed", session = "bench" } = {}) {
  const shim = createRequire(import.meta.url)(join(root, ".rolepack/shim.cjs"));
  const project = shim.openProject(root);
  const main = {
    kind: "agent",
    role: "lead",
    evidence: "observed",
    position: "main",
    conversation: `claude-code:${session}`,
  };
  return (role, name, args) => {
    const conversation = evidence === "observed" ? main.conversation : undefined;
    const position = role === "lead" ? "lead" : "member";
    const caller = role ? { kind: "agent", role, evidence, position, conversation } : main;
    return shim.perform({ project, caller, cwd: root, host: "claude-code" }, name, args);
  };
}

/** The very command that the build registered for an event, as Claude Code runs it in the operator's conversation. */
export function hookOf(root, event, payload) {
  const { command } = JSON.parse(readFileSync(join(root, ".claude/settings.json"), "utf8")).hooks[event][0].hooks[0];
  const input = JSON.stringify({ hook_event_name: event, session_id: "bench", cwd: root, ...payload });
  return { command: ["sh", "-c", command], cwd: root, input };
}

/** Of every ten tasks, `finished` are taken to their end, and the rest stay open. */
export function withTasks(root, count, finished) {
  const call = operator(root);
  for (let n = 0; n < 10; n++) {
    const task = call("lead", "task_create", { title: `Task number ${n}`, workflow: "flow" }).task.id;
    if (n >= finished) continue;
    call("role-0", "step_submit", { task, step: "work", summary: "Done." });
    call("role-1", "step_submit", { task, step: "check", summary: "Fine.", verdict: "approve" });
  }
  repeatTasks(root, count);
  return root;
}
