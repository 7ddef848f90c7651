import { spawnSync } from "node:child_process";
import { stringify } from "yaml";
import { agentInRole } from "../../core/caller.ts";
import { isRefusal, wordRefusal } from "../../core/refusal.ts";
import { childAgent } from "../../runtime-shim/hook/agents.ts";
import { runPipeline } from "../../runtime-shim/hook/pipeline.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { cancel, pause, resolveRequest } from "../../runtime-shim/operations/human.ts";
import { perform } from "../../runtime-shim/operations/perform.ts";
import { openProject } from "../../runtime-shim/project.ts";
import { readReceipt } from "../../runtime-shim/records/present.ts";
import { ENV, Project, phases } from "./project.ts";

export const role = (fields) => `---\n${stringify({ description: "A role.", ...fields })}---\n`;

/** A host whose tool calls are actions already, and whose answers are the pipeline's own. */
const adapter = {
  tools: { known: {}, other: (action) => action },
  decode: ({ event, agent, cwd }) => ({ event, identity: { kind: "known", agent }, cwd }),
  encode: (outcome) =>
    outcome.refusal ? { ...outcome, code: outcome.refusal.code, message: wordRefusal(outcome.refusal) } : outcome,
};

/** One party at work in a project, through the shim's own functions. A refusal comes back as `{ code, message }`. */
class Party {
  constructor(team, caller, cwd = team.root) {
    this.team = team;
    this.context = { project: openProject(team.root), caller, cwd, host: caller.conversation && team.host };
  }

  attempt(action) {
    try {
      return action(this.context);
    } catch (error) {
      if (isRefusal(error)) return { code: error.code, message: error.message };
      throw error;
    }
  }

  call(name, args = {}) {
    const task = name === "task_create" || this.context.caller.conversation ? {} : { task: "T001" };
    if (this.context.caller.kind === "agent" && this.context.caller.conversation) {
      const { reply, code, message } = this.send({ kind: "operation", name, args });
      return reply ?? { code, message };
    }
    return this.attempt((context) => perform(context, name, { ...task, ...args }));
  }

  submit(step, args = {}) {
    return this.call("step_submit", { step, summary: `${step} is done`, ...args });
  }

  respond(response, id, text = undefined) {
    return this.attempt((context) => resolveRequest(context, response, id, text));
  }

  pause() {
    return this.attempt((context) => pause(context, "T001"));
  }

  cancel() {
    return this.attempt((context) => cancel(context, "T001"));
  }

  send(event) {
    return runPipeline(
      { ...adapter, host: this.team.host },
      { event, agent: this.context.caller, cwd: this.context.cwd },
      { root: this.team.root },
    );
  }

  judge(action, id = crypto.randomUUID()) {
    return { ...this.send({ kind: "tool-call", tool: { name: action.kind, input: action, id } }), id };
  }

  /** Reports the end of a call. Returns what the agent is told. */
  finish(id, { output, child, exitCode } = {}) {
    const outcome = this.send({ kind: "tool-result", tool: { id }, output: () => output, child, exitCode });
    if (outcome.kind === "fault") throw new Error(outcome.message);
    return outcome.text;
  }

  /** Asks to end the turn. Returns why the agent must go on, if it must. */
  stop(running = undefined, message = undefined) {
    return this.send({ kind: "stop", running, message }).reason;
  }

  /** The refusal's code, or "allowed". */
  may(action) {
    return this.judge(action).code ?? "allowed";
  }

  mayWrite(path) {
    return this.may({ kind: "write", paths: [path] });
  }

  mayRun(command) {
    return this.may({ kind: "shell", command });
  }

  /** Starts a child as a host would. It has the `prompt` it was given, or only a `code` if that was refused. */
  start(name, prompt = "") {
    const { code, message, id, refusal, ...given } = this.judge({ kind: "delegate", role: name, prompt });
    if (code) return { code, message, refusal };
    const child = new Party(
      this.team,
      childAgent(this.context.project.policy, this.context.caller.conversation, name, `child-${id}`, id),
    );
    return Object.assign(child, given, {
      end: () => this.finish(id, { child: { running: false } }),
    });
  }

  get line() {
    return this.call("task_status").next.flatMap((move) => /foreground:\n(.*)\n$/s.exec(move)?.[1] ?? [])[0];
  }

  /** Has the ready `run` step's line judged, runs it in a shell, and reports what it printed. */
  runLineForReal() {
    const { line } = this;
    const ruling = this.judge({ kind: "shell", command: line });
    const ended = spawnSync("sh", ["-c", line], { cwd: this.context.cwd, env: ENV, encoding: "utf8" });
    this.finish(ruling.id, { output: ended.stdout + ended.stderr, exitCode: ended.status });
    return ruling;
  }

  /** Has the ready `run` step's line judged, and reports that it ended so. */
  runLine(exitCode, printed = "") {
    const { line } = this;
    const ruling = this.judge({ kind: "shell", command: line });
    if (!ruling.code) this.finish(ruling.id, { output: printed, exitCode });
    return { ...ruling, line };
  }
}

/** A built project. Objects among `files` are written as YAML. */
export class Team extends Project {
  constructor(fixture, files = {}, host = "claude-code") {
    super();
    this.host = host;
    const texts = Object.entries(files).map(([name, content]) => [
      name,
      typeof content === "string" ? content : stringify(content),
    ]);
    this.fillBuilt(fixture, Object.fromEntries(texts), { targets: [host] });
  }

  build() {
    return super.build({ targets: [this.host] });
  }

  get human() {
    return new Party(this, { kind: "human", channel: "terminal" });
  }

  /** A role that is claimed on the command line. */
  as(name) {
    return new Party(this, agentInRole(name, "lead", "claimed"));
  }

  /** The main agent of a host's conversation. */
  main(conversation = "one", cwd = this.root) {
    return new Party(
      this,
      {
        kind: "agent",
        role: openProject(this.root).policy.lead,
        evidence: "observed",
        position: "main",
        conversation,
      },
      cwd,
    );
  }

  get task() {
    return this.human.call("task_status").task;
  }

  /** The kernel's own state of the first task. */
  get state() {
    return readTask(openProject(this.root), "T001");
  }

  get phases() {
    return phases(this.task);
  }

  get request() {
    return this.task.approvals.findLast(({ status }) => status === "pending");
  }

  get receipt() {
    return readReceipt(openProject(this.root), "T001").receipt;
  }

  answer(text) {
    return this.human.respond("answer", this.request.id, text);
  }

  approve() {
    return this.human.respond("approve", this.request.id);
  }
}

/** The minimal team, with a task of these steps open in a conversation. */
export function running(steps, { governance = {}, files = {}, input = {}, workflow = {} } = {}) {
  const team = new Team("minimal", {
    "team/workflows/flow.yaml": { description: "A flow.", ...workflow, steps },
    "team/governance.yaml": governance,
    ...files,
  });
  const lead = team.main();
  const opened = lead.call("task_create", { workflow: "flow", input });
  if (opened.code) throw new Error(opened.message);
  return { team, lead, work: (name, step, args) => lead.start(name, step).submit(step, args) };
}
