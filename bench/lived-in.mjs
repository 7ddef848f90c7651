/** A project that has been worked in, with `starter`. At scale 10, it has ten times as much of everything. */
import { appendFileSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { passagesOf, repeatTasks, storeMemories } from "./journals.mjs";
import { BIN, time, writeAll } from "./measure.mjs";
import { eachWorkflow } from "./model.mjs";
import { hookOf, operator } from "./tasks.mjs";
import { outputOf } from "./time-answer.mjs";

const USUAL = { files: 300, tasks: 100, memories: 300, changedFiles: 10, steps: 4, turns: 100, items: 2 };

const pathOf = (n) => `src/part-${n % 30}/file-${n}.js`;

function git(root, ...commands) {
  for (const command of commands)
    time(["git", "-c", "user.name=b", "-c", "user.email=b@example.invalid", ...command.split(" ")], root);
}

function edit(root, from, count, line) {
  for (let n = from; n < from + count; n++) appendFileSync(join(root, pathOf(n)), `// ${line}\n`);
}

/** Opens a task, and records in it what a team would. */
function openTask(call, passage, title) {
  const task = call("", "task_create", { title }).task.id;
  call("", "task_assess", { level: 1 });
  const options = ["keep", "replace"];
  call("", "decision_record", { title: passage(1, 6), options, chosen: "keep", reason: passage(2, 30) });
  call("", "risk_record", { title: passage(3, 8), probability: 2, impact: 2 });
  call("", "memory_write", { text: passage(4, 20) });
  return task;
}

function work(call, passage, step, change = () => {}) {
  call("", "step_assign", { step, role: "builder", brief: passage(5, 40) });
  change();
  call("builder", "step_submit", { step, summary: passage(6, 60) });
}

function reviewedTask(call, passage, title, change) {
  const task = openTask(call, passage, title);
  work(call, passage, "build", change);
  call("", "step_assign", { step: "review", role: "reviewer", reviews: "build" });
  call("reviewer", "step_submit", { step: "review", summary: passage(7, 60), verdict: "approve" });
  call("", "task_move", { to: "in_execution" });
  call("", "task_move", { to: "completed" });
  return task;
}

/** A clone in which the branch was rebased after its review, over edits to the same files. */
function rebasedClone(root, count) {
  const clone = `${root}-rebased`;
  git(root, `clone -q . ${clone}`);
  git(clone, "checkout -q main");
  for (let n = 0; n < count; n++)
    writeFileSync(join(clone, pathOf(n)), `// A new heading.\n${readFileSync(join(clone, pathOf(n)), "utf8")}`);
  git(clone, "commit -qam headings", "checkout -q work", "rebase -q main");
  return clone;
}

/** What Claude Code keeps of a conversation: each reply with its tokens, and each tool's result. */
function transcriptOf(passage, turns) {
  const timestamp = new Date(Date.now() + 1000).toISOString();
  const lines = Array.from({ length: turns }, (_each, n) => [
    {
      type: "assistant",
      timestamp,
      message: { id: `m${n}`, content: passage(n, 80), usage: { input_tokens: 9000, output_tokens: 120 } },
    },
    { type: "user", timestamp, message: { content: passage(n + 1, 600) } },
  ]);
  return lines.flatMap((pair) => pair.map((line) => `${JSON.stringify(line)}\n`)).join("");
}

export async function livedIn(scratch, bodies, model, scale) {
  const size = Object.fromEntries(Object.entries(USUAL).map(([name, count]) => [name, count * scale]));
  const root = mkdtempSync(join(scratch, "lived-in-"));
  const passage = passagesOf(bodies);
  const rolepack = (...args) => ({ command: [process.execPath, BIN, ...args], cwd: root, env: model.env });
  const sourceOf = (n) => Array.from({ length: 60 }, (_each, line) => `// ${passage(60 * n + line, 9)}\n`).join("");

  git(root, "init -q -b main");
  await outputOf(rolepack("init", "--target", "claude-code", "--target", "function-calling"));
  appendFileSync(join(root, "rolepack.config.yaml"), model.config);
  writeAll(root, [["team/workflows/survey.yaml", eachWorkflow("planner")]]);
  await outputOf(rolepack("build"));
  await outputOf(rolepack("trust", "--yes"));
  const call = operator(root, { evidence: "observed" });
  writeAll(
    root,
    Array.from({ length: size.files }, (_each, n) => [pathOf(n), sourceOf(n)]),
  );
  git(root, "add -A", "commit -qm start");
  const memories = Array.from({ length: size.memories }, (_each, n) => passage(n, 25));
  storeMemories(root, memories, (text) => call("", "memory_write", { text }));
  for (const n of [0, 1])
    reviewedTask(call, passage, `Task number ${n}`, () => edit(root, size.files - 2 - 2 * n, 2, "Earlier."));
  repeatTasks(root, size.tasks);

  git(root, "commit -qam earlier", "checkout -qb work");
  const done = reviewedTask(call, passage, "Reviewed", () => edit(root, 0, size.changedFiles, "Reviewed."));
  await outputOf(rolepack("receipt", done, "--export"));
  git(root, "add -A", "commit -qm reviewed");

  const open = openTask(call, passage, "Under way");
  const change = () => edit(root, size.changedFiles, size.changedFiles, "Under way.");
  for (let n = 0; n < size.steps; n++) work(call, passage, `part-${n}`, n === 0 ? change : undefined);
  const transcript = `${root}.jsonl`;
  writeFileSync(transcript, transcriptOf(passage, size.turns));
  const rebased = rebasedClone(root, size.changedFiles);
  /** Returns another conversation's task, in which the hooks saw a builder's command change files. */
  const withWork = async (session) => {
    const other = operator(root, { evidence: "observed", session });
    const task = openTask(other, passage, "To be undone");
    other("", "step_assign", { step: "build", role: "builder", brief: passage(5, 40) });
    const hook = (event, payload) => outputOf(hookOf(root, event, { session_id: session, ...payload }));
    await hook("PreToolUse", { tool_name: "Agent", tool_input: { subagent_type: "builder" }, tool_use_id: "start" });
    const child = { agent_type: "builder", agent_id: session };
    const command = { ...child, tool_name: "Bash", tool_input: { command: "node fix.js" }, tool_use_id: session };
    await hook("PreToolUse", command);
    edit(root, 2 * size.changedFiles, size.changedFiles, "Unwanted.");
    await hook("PostToolUse", { ...command, tool_response: { stdout: "" } });
    return task;
  };
  return { root, size, rolepack, call, done, open, withWork, transcript, rebased };
}
