import { mkdtempSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { BIN, time } from "./measure.mjs";
import { packAt, roleFiles } from "./roles.mjs";

export function builtProject(scratch, bodies, roles = 2) {
  const root = packAt(mkdtempSync(join(scratch, "project-")), roleFiles(bodies, roles));
  time([process.execPath, BIN, "build"], root);
  return root;
}

/** Calls operations through the project's own shim, as `role` or as the lead of a Claude Code conversation. */
export function operator(root) {
  const shim = createRequire(import.meta.url)(join(root, ".rolepack/shim.cjs"));
  const project = shim.openProject(root);
  return (role, name, args) => {
    const caller = role
      ? { kind: "agent", role, evidence: "claimed", position: role === "lead" ? "lead" : "member" }
      : { kind: "agent", role: "lead", evidence: "observed", position: "main", conversation: "claude-code:bench" };
    return shim.perform({ project, caller, cwd: root, host: "claude-code" }, name, args);
  };
}

/** Of every ten tasks, `finished` are taken to their end, and the rest stay open. */
export function withTasks(root, count, finished) {
  const call = operator(root);
  for (let n = 0; n < count; n++) {
    const task = call("lead", "task_create", { title: `Task number ${n}`, workflow: "flow" }).task.id;
    if (n % 10 >= finished) continue;
    call("role-0", "step_submit", { task, step: "work", summary: "Done." });
    call("role-1", "step_submit", { task, step: "check", summary: "Fine.", verdict: "approve" });
  }
  return root;
}
