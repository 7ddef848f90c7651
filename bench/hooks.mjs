import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPO, ratioRow, sideBySide, time } from "./measure.mjs";
import { builtProject, operator, withTasks } from "./tasks.mjs";

export const CALLS = {
  read: (root) => ({ tool_name: "Read", tool_input: { file_path: join(root, "README.md") } }),
  shell: () => ({ tool_name: "Bash", tool_input: { command: "git status --short && npm test 2>&1 | tail -n 20" } }),
  write: (root) => ({ tool_name: "Write", tool_input: { file_path: join(root, "src/a.js"), content: "" } }),
};

const CAPTURED = readFileSync(join(REPO, "tests/fixtures/payloads/claude-code/PreToolUse.main-bash.json"), "utf8");

/** A payload that the real host sent, with another call in it. */
export function payloadOf(root, call) {
  return JSON.stringify({ ...JSON.parse(CAPTURED), session_id: "bench", cwd: root, ...call });
}

/** The very command that the build registered, through a shell as the host runs it. */
export function hookCall(root, call) {
  const { command } = JSON.parse(readFileSync(join(root, ".claude/settings.json"), "utf8")).hooks.PreToolUse[0]
    .hooks[0];
  return () => time(["sh", "-c", command], root, payloadOf(root, call));
}

const hook = (root, kind) => hookCall(root, CALLS[kind](root));

/** The lead gets a step of its own, so that its calls are work in that task. */
function withOpenTask(root, events) {
  const call = operator(root);
  call("", "task_create", { title: "Open" });
  call("", "step_assign", { step: "own", role: "lead", brief: "Work." });
  for (let n = 0; n < events; n++) call("", "task_progress", { message: `Event ${n}` });
  return root;
}

export function benchHooks(scratch, bodies) {
  const empty = builtProject(scratch, bodies);
  const large = {
    "2000 roles": [builtProject(scratch, bodies, 2000), empty],
    "10000 tasks": [withTasks(builtProject(scratch, bodies), 10_000, 0), empty],
    "10000 events in the open task": [
      withOpenTask(builtProject(scratch, bodies), 10_000),
      withOpenTask(builtProject(scratch, bodies), 0),
    ],
  };
  time(["sync"], empty);
  for (const [what, [root, base]] of Object.entries(large)) {
    for (const kind of Object.keys(CALLS)) {
      const { big, small } = sideBySide(61, { big: hook(root, kind), small: hook(base, kind) });
      ratioRow(`Hook on a ${kind} with ${what}, against none`, big, small, 1.2);
    }
  }
}
