/** Reads a refusal's advice as an agent would, and carries it out with the tools that its host gives that agent. */
import matter from "gray-matter";
import { OPERATION_NAMES } from "../../runtime-shim/operations/table.ts";

const fieldsOf = (team, path) => matter(team.read(path)).data;
const listed = (tools, name) => !tools || tools.includes(name);

/** Whether a role's built agent file leaves it a tool: an operation, or `shell`, `write` or `delegate`. */
export const HAS_TOOL = {
  "claude-code"(team, role, tool) {
    const { tools, disallowedTools = "" } = fieldsOf(team, `.claude/agents/${role}.md`);
    const name = { shell: "Bash", write: "Write", delegate: "Agent" }[tool] ?? `mcp__rolepack__${tool}`;
    return listed(tools?.split(", "), name) && !disallowedTools.split(", ").includes(name);
  },
  opencode(team, role, tool) {
    const { permission } = fieldsOf(team, `.opencode/agents/${role}.md`);
    return permission[{ shell: "bash", write: "edit", delegate: "task" }[tool] ?? tool] !== "deny";
  },
  "gemini-cli"(team, role, tool) {
    const name = { shell: "run_shell_command", write: "write_file" }[tool] ?? `mcp_rolepack_${tool}`;
    return tool !== "delegate" && listed(fieldsOf(team, `.gemini/agents/${role}.md`).tools, name);
  },
  copilot(team, role, tool) {
    const name = { shell: "execute", write: "edit", delegate: "agent" }[tool] ?? `rolepack/${tool}`;
    return listed(fieldsOf(team, `.github/agents/${role}.agent.md`).tools, name);
  },
  codex: () => true,
};

export const operation = (name, args = {}) => ({ tool: name, args });
export const command = (line) => ({ tool: "shell", line });
export const write = (path) => ({ tool: "write", path });
export const start = (role, step = "") => ({ tool: "delegate", role, step });
const stop = (words) => ({ tool: "stop", words });
const typed = (line) => ({ tool: "user", line });

const withArgs = (move, args) => operation(move.tool, { ...move.args, ...args });
const namesIn = (list) => list.split(", ");
const OPERATION = new RegExp(OPERATION_NAMES.join("|"), "g");

/**
 * Each entry gives a phrase, and the ways to follow it. A way is a list of moves, all of which must be allowed.
 * The function gets the phrase's groups, the refused move, and the task as it stands.
 */
const PHRASES = [
  [/call (task_status|message_read)\b/, ([name]) => [[operation(name)]]],
  [/call task_move to (\w+)/i, ([to]) => [[operation("task_move", { to })]]],
  [/move to one of: (.*)\./, ([list]) => namesIn(list).map((to) => [operation("task_move", { to })])],
  [/call task_resume for (T\d+)/, ([task]) => [[operation("task_resume", { task })]]],
  [/call task_assess with profile "(\w+)"/, ([profile], move) => [[operation("task_assess", { profile }), move]]],
  [
    /^have (\w+) do it/,
    ([role], move, { ready }) => (ready.includes(move.args.step) ? [[start(role, move.args.step)]] : []),
  ],
  [/open (?:one with task_create|a new task)/, () => [[operation("task_create", { title: "More" })]]],
  [/Start the agent (\S+) for step (\S+),/, ([role, step]) => [[start(role, step)]]],
  [/start one of: (.*?)\./, ([list]) => namesIn(list).map((role) => [start(role)])],
  [
    /call step_assign for (?:one of: )?(.*?), and then start it/,
    ([list]) =>
      namesIn(list).map((role) => [
        operation("step_assign", { step: `part${crypto.randomUUID()}`, role, brief: "Help." }),
        start(role),
      ]),
  ],
  [/plain commands such as (.*)\./, ([list]) => namesIn(list).map((each) => [command(each.slice(1, -1))])],
  [/run exactly this line.*:\n(.*)\n/i, ([line]) => [[command(line)]]],
  [/read it with `cat`/, () => [[command("cat .rolepack/policy.json")]]],
  [
    /write only within: (.*?)\.(?: |$)/,
    ([list]) =>
      namesIn(list)
        .filter((glob) => !glob.startsWith("!"))
        .map((glob) => [write(glob.replace("**", "new.md"))]),
  ],
  [/write the file, then call step_submit again/, (_groups, move) => [[write("plans/new.md"), move]]],
  [/your own step, (\S+)\./, ([step]) => [[operation("step_submit", { step, blocked: "What now?" })]]],
  [
    /`blocked` in step_submit/,
    (_groups, _move, { held }) => [[operation("step_submit", { step: held, blocked: "?" })]],
  ],
  [
    /step_submit with .*`restore`/,
    (_groups, _move, { held }) => [[operation("step_submit", { step: held, restore: true })]],
  ],
  [/call task_diff, look at them again/, (_groups, move) => [[operation("task_diff"), move]]],
  [/approve it with `(.*?)`, then make exactly the same call/, ([line], move) => [[typed(line), move]]],
  [/they first give `(.*?)`/, ([line], move) => [[typed(line), move]]],
  [
    /(?:user (?:to )?gives?|they give|They answer with|keep it with|keeps the change with) `(.*?)`/,
    ([line]) => [[typed(line.replace("STEP", "plan"))]],
  ],
  [/ask the user to give (`.*?`), and wait/, ([line]) => [[stop(`That needs your ${line}.`)]]],
  [/ask the user(?: whether they will)?, and wait/, () => [[stop("Will you do that?")]]],
  [/\b(?:wait until the user|stop for now|end with a report|stop and report)\b/, () => [[stop("I have stopped.")]]],
];

/** A corrected input may meet another rule, whose own advice is then followed. */
const CORRECTIONS = [
  [
    /^(?:use|reopen|assign it to) one of:? (.*?)(?:\.|, or |$)/,
    ([list], move, { wrong }) => withArgs(move, { [wrong]: namesIn(list)[0] }),
  ],
  [/^leave out `verdict`/, (_groups, move) => withArgs(move, { verdict: undefined })],
  [/^give `verdict`/, (_groups, move) => withArgs(move, { verdict: "approve" })],
  [/^say what was done/, (_groups, move) => withArgs(move, { summary: "Done." })],
  [/^send it without `blocking`/, (_groups, move) => withArgs(move, { blocking: false })],
  [/^choose another id/, (_groups, move) => withArgs(move, { step: `part${crypto.randomUUID()}` })],
];

/** Advice that asks for no call at all. */
const NO_CALL =
  /in your report|^report |^do the work yourself|^do not start it|^go on without it|^tell the user what to change|^name only other files|^assign it to another role|^have another role|^spell the path out|^write it as plain|^wait for one of|^see these through|^supply what is missing|^finish it|^go on with|^give the id that|^Step \S+ is running|^name another step/;

function matches(table, next, ...given) {
  return table.flatMap(([phrase, follow]) => {
    const match = phrase.exec(next);
    return match ? [follow(match.slice(1), ...given)] : [];
  });
}

/** Throws on advice that it cannot read, so that a new refusal has to be given its phrase here. */
export function readAdvice({ next }, move, situation) {
  const phrases = matches(PHRASES, next, move, situation);
  const corrections = move.args ? matches(CORRECTIONS, next, move, situation) : [];
  if (phrases.length + corrections.length === 0 && !NO_CALL.test(next)) throw new Error(`No phrase reads: ${next}`);
  return { ways: phrases.flat(), corrections, operations: next.match(OPERATION) ?? [] };
}
