/** Builds the starter pack in a scratch folder, and plays Claude Code's part against the hook that the build wrote. */
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, init } from "../dist/index.js";

const root = realpathSync(mkdtempSync(join(tmpdir(), "rolepack-demo-")));

const env = { PATH: process.env.PATH };

function sh(command) {
  const identity = { GIT_AUTHOR_NAME: "demo", GIT_COMMITTER_NAME: "demo", EMAIL: "demo@example.invalid" };
  return spawnSync(command, { shell: true, cwd: root, env: { ...env, ...identity }, encoding: "utf8" });
}

function hook(event, fields) {
  const { hooks } = JSON.parse(readFileSync(join(root, ".claude/settings.json"), "utf8"));
  const input = JSON.stringify({ hook_event_name: event, session_id: "demo", cwd: root, ...fields });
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
  return call;
}

/** `work` is given the fields by which the host names the new agent in its calls. */
function delegate(role, work) {
  const call = attempt(`The lead starts the ${role}.`, "allowed", "Agent", { subagent_type: role, prompt: "Go." });
  const agentId = crypto.randomUUID();
  work({ agent_type: role, agent_id: agentId });
  hook("PostToolUse", { ...call, tool_response: { status: "completed", agentId } });
}

/** Runs a command between its two hooks, and shows what the agent is told afterwards. */
function runCommand(what, command, caller) {
  const call = attempt(what, "allowed", "Bash", { command }, caller);
  const { stdout } = hook("PostToolUse", { ...call, tool_response: { stdout: sh(command).stdout } });
  const told = JSON.parse(stdout || "{}").hookSpecificOutput?.additionalContext ?? "";
  if (!told.includes("out-of-bounds")) throw new Error(`The stray write was not caught: ${stdout}`);
  console.log(`  afterwards: ${told.replace(/ (?=Next: )|(?<=\.yml\.) /g, "\n  ")}`);
}

function checkBranch(what, expectedStatus) {
  const { status, stdout } = sh(
    "git add -A && git commit -qm work && node .rolepack/shim.cjs receipt --check --base main",
  );
  console.log(`\n${what}\n${stdout.trimEnd().replace(/^(?=.)/gm, "  ")}`);
  if (status !== expectedStatus) throw new Error(`The check should have exited with ${expectedStatus}.`);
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
  if (!String(stdout).includes("T001") || String(stdout).includes("isError"))
    throw new Error(`${name} failed: ${stdout}`);
}

try {
  init(root, { targets: ["claude-code"] });
  console.log(`Built the starter pack for Claude Code: ${build(root).changes.length} files in a scratch folder.`);
  const generator =
    "echo 'login()' > login.js; mkdir -p .github/workflows; echo 'on: push' > .github/workflows/ci.yml\n";
  writeFileSync(join(root, "generate.sh"), generator);
  sh("git init -qb main && git add -A && git commit -qm start && git checkout -qb login");

  const push = { command: "npm test && git -C . push origin main" };
  attempt(`The main agent runs \`${push.command}\`.`, "refused", "Bash", push);
  type("approve", "A001");
  attempt("The main agent runs it again.", "allowed", "Bash", push);
  attempt("And once more.", "refused", "Bash", push);

  type("change", "add login");
  const approve = (what, step) => (reviewer) =>
    operate(`The reviewer approves ${what}.`, "step_submit", { step, verdict: "approve", summary: "Fine." }, reviewer);
  delegate("planner", (planner) => {
    attempt("The planner writes src/login.js.", "refused", "Write", { file_path: "src/login.js" }, planner);
    attempt("The planner writes plans/login.md.", "allowed", "Write", { file_path: "plans/login.md" }, planner);
    mkdirSync(join(root, "plans"));
    writeFileSync(join(root, "plans/login.md"), "Add a login form.\n");
    operate("The planner hands in its step.", "step_submit", { step: "plan", summary: "Planned." }, planner);
  });
  attempt("The lead skips the review, and starts the builder.", "refused", "Agent", { subagent_type: "builder" });
  delegate("reviewer", approve("the plan", "plan-review"));
  delegate("builder", (builder) => {
    runCommand("The builder runs a script that also writes a CI file.", "sh generate.sh", builder);
    const handIn = { step: "build", restore: true, summary: "Added login.js." };
    operate("The builder has that file put back, and hands in its step.", "step_submit", handIn, builder);
  });
  delegate("reviewer", approve("the diff", "build-review"));

  sh("node .rolepack/shim.cjs receipt T001 --export");
  checkBranch("CI checks the pull request against its receipt.", 0);
  sh("echo 'skipPassword()' >> login.js");
  checkBranch("Somebody changes a file after the review, and CI checks again.", 1);
} finally {
  rmSync(root, { recursive: true, force: true });
}
