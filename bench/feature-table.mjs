/**
 * For each interface, rows of a name, a function that prepares the question, and what the answer must match. The
 * function gets the interface's `ask`, and the project with a `fresh` name. Its own work is not timed.
 */
import { rmSync } from "node:fs";
import { connect } from "./interfaces.mjs";
import { itemsInput } from "./model.mjs";
import { hookOf } from "./tasks.mjs";
import { outputOf } from "./time-answer.mjs";

const SILENT = /^$/;
const QUERY = "check the report before a release";
const DECISION = { title: "Store", options: ["files", "rows"], chosen: "files", reason: "They are simpler." };

function assigned({ call, fresh }, role) {
  call("", "step_assign", { step: fresh, role, brief: "Tidy up the report." });
  return fresh;
}

/** Returns the id of a question that waits for the human. */
function asked(project) {
  const { task } = project.call("builder", "step_submit", {
    step: assigned(project, "builder"),
    blocked: "Which one?",
  });
  return task.approvals.at(-1).id;
}

/** Returns the id of a gate's request. */
async function gated({ root, fresh }) {
  const push = { tool_name: "Bash", tool_input: { command: `git push origin ${fresh}` }, tool_use_id: fresh };
  const hook = hookOf(root, "PreToolUse", { ...push, session_id: "elsewhere" });
  return /\bA\d+/.exec(await outputOf({ ...hook, exit: 2 }))[0];
}

/** Has the hook admit a call, and returns the payload of its result. */
async function admitted({ root, fresh }, name, input, response) {
  const call = { tool_name: name, tool_input: input, tool_use_id: fresh };
  await outputOf(hookOf(root, "PreToolUse", call));
  return { ...call, tool_response: response };
}

function started(project) {
  const input = { subagent_type: "builder", prompt: `Step ${assigned(project, "builder")}.` };
  return admitted(project, "Agent", input, { agentId: project.fresh });
}

const COMMAND_LINE = [
  ["task list", (ask) => ask("task list"), /Task number 99\n/],
  ["task status", (ask, { open }) => ask(`task status ${open}`), /Under way/],
  ["task diff", (ask, { open }) => ask(`task diff ${open}`), /\+\/\/ Under way/],
  ["task diff --step", (ask, { done }) => ask(`task diff ${done} --step build`), /\+\/\/ Reviewed/],
  ["task create", (ask) => ask("task create --workflow change --input", '{"goal":"Tidy up."}'), /plan is ready/],
  ["task progress", (ask, { open }) => ask(`task progress ${open} --message Half --json`), /"ok":true/],
  ["decision list", (ask) => ask("decision list"), /D100 /],
  ["risk record", (ask, { open }) => ask(`risk record ${open} --title Loss --probability 1 --impact 2`), /Loss/],
  ["risk list", (ask) => ask("risk list"), /R100 /],
  ["memory write", (ask, { fresh }) => ask(`memory write --text ${fresh}`), /new-/],
  ["memory write of a lesson", (ask, { fresh }) => ask(`memory write --category lessons --text ${fresh}`), /new-/],
  ["memory read", (ask) => ask("memory read --query", QUERY), /^\[\w+/],
  ["receipt", (ask, { done }) => ask(`receipt ${done}`), /verified/],
  ["receipt --export", (ask, { done }) => ask(`receipt ${done} --export`), /^Wrote .*verified/],
  ["receipt --check --base", (ask) => ask("receipt --check --base main --json"), /"covered":\[\{.*"uncovered":\[\]/],
  [
    "receipt --check --base after a rebase",
    (ask, { rebased }) => ({ ...ask("receipt --check --base main --json"), cwd: rebased }),
    /"covered":\[\{.*"uncovered":\[\]/,
  ],
  ["report", (ask) => ask("report --json"), /"rules":/],
  ["records export", (ask, { root }) => ask("records export", `${root}-records`), /holds \d{3,} decisions/],
  [
    "records import",
    (ask, { root, rebased }) => {
      rmSync(`${rebased}/.rolepack/state`, { recursive: true, force: true });
      return { ...ask("records import", `${root}-records`), cwd: rebased };
    },
    /^Read \d{3,} decisions/,
  ],
  ["dashboard --export", (ask, { root }) => ask("dashboard --json --export", `${root}.html`), /"ok":true/],
  ["approve", async (ask, project) => ask(`approve ${await gated(project)}`), /is approved/],
  ["answer", (ask, project) => ask(`answer ${asked(project)} Both`), /is answered/],
  [
    "step assign",
    (ask, { open, fresh }) => ask(`step assign ${open} --step ${fresh} --role builder --brief Go`),
    /new-/,
  ],
  [
    "step submit",
    (ask, project) => ask(`step submit ${project.open} --step ${assigned(project, "lead")} --summary Done`),
    /new-\d+ +done/,
  ],
  [
    "task undo",
    async (ask, { withWork, fresh }) => ask(`task undo ${await withWork(fresh)} --json`),
    /"restored":\["src/,
  ],
  ["run", (ask, { size }) => ask("run survey --json --input", itemsInput(size.items)), /"state":"completed"/],
];

const HOOK = [
  ["a session starts with no task", (ask) => ask("SessionStart", { session_id: "other" }), /is open/],
  ["a session goes on with its task", (ask) => ask("SessionStart", { source: "compact" }), /rolepack: T\d+ is/],
  ["a prompt", (ask) => ask("UserPromptSubmit", { prompt: "How is it going?" }), /rolepack: T\d+ is/],
  [
    "a chat command",
    (ask) => ask("UserPromptExpansion", { prompt: "/task status", command_name: "task", command_args: "status" }),
    /Under way/,
  ],
  [
    "a command's result",
    async (ask, project) => ask("PostToolUse", await admitted(project, "Bash", { command: "ls" }, { stdout: "src" })),
    SILENT,
  ],
  ["an agent's result", async (ask, project) => ask("PostToolUse", await started(project)), /rolepack: T\d+ is/],
  [
    "an agent stops",
    async (ask, project) => {
      await started(project);
      return ask("SubagentStop", { agent_type: "builder", agent_id: project.fresh });
    },
    /is still yours/,
  ],
  ["the lead stops", (ask) => ask("Stop", { last_assistant_message: "Shall I go on?" }), SILENT],
  ["a setting changes", (ask, { root }) => ask("ConfigChange", { file_path: `${root}/.claude/settings.json` }), SILENT],
];

const MCP = [
  [
    "the server starts and lists its tools",
    (_ask, { root }) =>
      async () => {
        const { client, tools } = await connect(root);
        void client.close();
        return tools.map(({ name }) => name).join();
      },
    /task_create/,
  ],
  ["task_status", (ask) => ask("task_status"), /Under way/],
  ["task_status with the receipt", (ask, { done }) => ask("task_status", { task: done, receipt: true }), /verified/],
  ["task_diff", (ask) => ask("task_diff"), /\+\/\/ Under way/],
  ["step_assign", (ask, { fresh }) => ask("step_assign", { step: fresh, role: "builder", brief: "Go." }), /Next: /],
  [
    "step_submit",
    (ask, project) => ask("step_submit", { step: assigned(project, "lead"), summary: "Done." }),
    /Next: /,
  ],
  ["decision_record", (ask) => ask("decision_record", DECISION), /^D\d+ /],
  ["memory_write", (ask, { fresh }) => ask("memory_write", { text: fresh, tier: "long" }), /^\[long/],
  ["memory_read", (ask) => ask("memory_read", { query: QUERY }), /^\[\w+/],
  ["message_send", (ask) => ask("message_send", { to: "builder", text: "Mind the tests." }), /^Sent M\d+/],
];

const LIBRARY = [
  ["dispatch of task_status", (ask) => ask("dispatch", "lead", "task_status", {}), /"ok":true.*Under way/],
  ["dispatch of decision_record", (ask) => ask("dispatch", "lead", "decision_record", DECISION), /"decision":/],
  ["guard of a read", (ask) => ask("guard", "lead", { kind: "read", path: "rolepack.config.yaml" }), /"ok":true/],
  [
    "guard of a delegation",
    (ask, { fresh }) => {
      ask("dispatch", "lead", "step_assign", { step: fresh, role: "builder", brief: "Tidy up the report." })();
      return ask("guard", "lead", { kind: "delegate", role: "builder", prompt: fresh });
    },
    /task packet/,
  ],
  [
    "report",
    (ask) =>
      ask("report", "lead", JSON.parse(ask("guard", "lead", { kind: "delegate", role: "builder" })()).id, "Done."),
    /rolepack: T\d+ is/,
  ],
];

const DASHBOARD = [
  ["board", (ask) => ask("board"), /Task number 99"/],
  ["task", (ask, { open }) => ask(open), /"timeline":\[\{/],
  ["diff", (ask, { open }) => ask("diff", `of=${open}`), /Under way/],
  ["offers", (ask, { open }) => ask("offers", `task=${open}`), /^\{"data":.*[Cc]ancel/],
  ["request", async (ask, project) => ask("request", `id=${await gated(project)}`), /git push/],
  ["records", (ask) => ask("records"), /"kind":"decision"/],
  ["report", (ask) => ask("report"), /"rule":"publish"/],
  ["activity", (ask) => ask("activity"), /"assignable":\[\{/],
  ["team", (ask) => ask("team"), /"name":"builder"/],
  ["hosts", (ask) => ask("hosts"), /"target":"claude-code"/],
];

const PAGE = [
  ["a task", (ask, { open }) => ask(`/task/${open}`, "Under way"), /Under way/],
  ["a search", (ask) => ask("/search?q=number+99", "Task number 99"), /99/],
];

export const FEATURES = {
  "Command line": COMMAND_LINE,
  Hook: HOOK,
  MCP,
  Library: LIBRARY,
  Dashboard: DASHBOARD,
  Page: PAGE,
};
