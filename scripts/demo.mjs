/** Builds the starter pack in a scratch folder, and plays Claude Code's part against the hook that the build wrote. */
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, init } from "../dist/index.js";

const root = realpathSync(mkdtempSync(join(tmpdir(), "rolepack-demo-")));

function hook(event, fields) {
  const { hooks } = JSON.parse(readFileSync(join(root, ".claude/settings.json"), "utf8"));
  const input = JSON.stringify({ hook_event_name: event, session_id: "demo", cwd: root, ...fields });
  const env = { PATH: process.env.PATH };
  return spawnSync(hooks[event][0].hooks[0].command, { shell: true, cwd: root, env, input, encoding: "utf8" });
}

function type(name, args) {
  hook("UserPromptExpansion", { command_name: name, command_args: args, prompt: `/${name} ${args}` });
  console.log(`\nYou type: /${name} ${args}`);
}

function attempt(what, expected, name, input, caller = {}) {
  const call = { tool_name: name, tool_input: input, tool_use_id: crypto.randomUUID(), ...caller };
  const { status, stderr } = hook("PreToolUse", call);
  const outcome = status === 0 ? "allowed" : "refused";
  console.log(`\n${what}\n  ${outcome}${stderr && `: ${stderr.replace(" Next: ", "\n  Next: ")}`}`);
  if (outcome !== expected) throw new Error(`This should have been ${expected}.`);
}

/** Has the hook see the call, then makes it on the MCP server, as the host does. */
function operate(what, name, args, caller) {
  attempt(what, "allowed", `mcp__rolepack__${name}`, args, caller);
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "demo", version: "1" } };
  const input = [
    { id: 1, method: "initialize", params: hello },
    { id: 2, method: "tools/call", params: { name, arguments: args } },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const { stdout } = spawnSync(process.execPath, [".rolepack/shim.cjs", "mcp"], { cwd: root, input: input.join("") });
  if (!String(stdout).includes("T001")) throw new Error(`${name} failed: ${stdout}`);
}

try {
  init(root, { targets: ["claude-code"] });
  console.log(`Built the starter pack for Claude Code: ${build(root).changes.length} files in a scratch folder.`);

  const push = { command: "npm test && git -C . push origin main" };
  attempt(`The main agent runs \`${push.command}\`.`, "refused", "Bash", push);
  type("approve", "A001");
  attempt("The main agent runs it again.", "allowed", "Bash", push);
  attempt("And once more.", "refused", "Bash", push);

  type("change", "add login");
  const planner = { agent_type: "planner", agent_id: "one" };
  attempt("The lead starts the planner.", "allowed", "Agent", { subagent_type: "planner", prompt: "Go." });
  attempt("The planner writes src/login.js.", "refused", "Write", { file_path: "src/login.js" }, planner);
  attempt("The planner writes plans/login.md.", "allowed", "Write", { file_path: "plans/login.md" }, planner);
  mkdirSync(join(root, "plans"));
  writeFileSync(join(root, "plans/login.md"), "Add a login form.\n");
  operate("The planner hands in its step.", "step_submit", { step: "plan", summary: "Planned." }, planner);
  attempt("The lead skips the review, and starts the builder.", "refused", "Agent", { subagent_type: "builder" });
  attempt("The lead starts the reviewer.", "allowed", "Agent", { subagent_type: "reviewer" });
} finally {
  rmSync(root, { recursive: true, force: true });
}
