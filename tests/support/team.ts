import { execFileSync } from "node:child_process";
import { stringify } from "yaml";
import { isRefusal } from "../../core/refusal.ts";
import { build, formatDiagnostic } from "../../index.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { cancel, pause, resolveRequest } from "../../runtime-shim/operations/human.ts";
import { perform } from "../../runtime-shim/operations/perform.ts";
import { openProject } from "../../runtime-shim/project.ts";
import { readReceipt } from "../../runtime-shim/records/receipt-file.ts";
import { judge } from "../../runtime-shim/session/judge.ts";
import { observeResult } from "../../runtime-shim/session/observe.ts";
import { ENV, Project, pending, phases } from "./project.ts";

export const role = (fields) => `---\n${stringify({ description: "A role.", ...fields })}---\n`;

/** One party at work in a project, through the shim's own functions. A refusal comes back as `{ code, message }`. */
class Party {
  constructor(team, actor, cwd = team.root) {
    this.team = team;
    this.visit = { project: openProject(team.root), actor, cwd, host: actor.conversation && "claude-code" };
  }

  attempt(action) {
    try {
      return action(this.visit);
    } catch (error) {
      if (isRefusal(error)) return { code: error.code, message: error.message };
      throw error;
    }
  }

  call(name, args = {}) {
    const task = name === "task_create" || this.visit.actor.conversation ? {} : { task: "T001" };
    return this.attempt((visit) => perform(visit, name, { ...task, ...args }));
  }

  submit(step, args = {}) {
    return this.call("step_submit", { step, summary: `${step} is done`, ...args });
  }

  respond(response, id, text = undefined) {
    return this.attempt((visit) => resolveRequest(visit, response, id, text));
  }

  pause() {
    return this.attempt((visit) => pause(visit, "T001"));
  }

  cancel() {
    return this.attempt((visit) => cancel(visit, "T001"));
  }

  judge(action, id = crypto.randomUUID()) {
    return { ...judge(this.visit, action, { id }), id };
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
    const { code, message, id, ...given } = this.judge({ kind: "delegate", role: name, prompt });
    if (code) return { code, message };
    const child = new Party(this.team, {
      ...this.visit.actor,
      role: name,
      main: false,
      plain: false,
      instance: `child-${id}`,
      startedBy: id,
    });
    return Object.assign(child, given, {
      end: () => observeResult(this.visit, { call: id, child: { running: false } }),
    });
  }

  get line() {
    return /^\(cd .*"$/ms.exec(this.call("task_status").next.join("\n"))[0];
  }

  /** Has the ready `run` step's line judged, runs it in a shell, and reports what it printed. */
  runLineForReal() {
    const { line } = this;
    const ruling = this.judge({ kind: "shell", command: line });
    const output = execFileSync("sh", ["-c", line], { env: ENV, encoding: "utf8" });
    observeResult(this.visit, { call: ruling.id, output });
    return ruling;
  }

  /** Has the ready `run` step's line judged, and reports that it ended so. */
  runLine(exitCode, printed = "") {
    const { line } = this;
    const ruling = this.judge({ kind: "shell", command: line });
    const marker = exitCode === undefined ? "" : `${/rolepack-exit:\w+:/.exec(line)}${exitCode}\n`;
    if (!ruling.code) observeResult(this.visit, { call: ruling.id, output: printed + marker });
    return { ...ruling, line };
  }
}

/** A built project. Objects among `files` are written as YAML. */
export class Team extends Project {
  constructor(fixture, files = {}) {
    super(
      fixture,
      Object.fromEntries(
        Object.entries(files).map(([name, content]) => [
          name,
          typeof content === "string" ? content : stringify(content),
        ]),
      ),
    );
    this.build();
  }

  build() {
    const errors = build(this.root, { targets: ["claude-code"] }).diagnostics.filter(
      ({ severity }) => severity === "error",
    );
    if (errors.length > 0) throw new Error(errors.map(formatDiagnostic).join("\n"));
    return this;
  }

  get human() {
    return new Party(this, { kind: "human", channel: "terminal" });
  }

  /** A role that is claimed on the command line. */
  as(name) {
    return new Party(this, { kind: "agent", role: name, evidence: "claimed", main: name === "lead" });
  }

  /** The main agent of a host's conversation. */
  main(conversation = "one", cwd = this.root) {
    return new Party(
      this,
      {
        kind: "agent",
        role: openProject(this.root).policy.lead,
        evidence: "observed",
        main: true,
        plain: true,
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
    return this.task.approvals.find(({ id }) => id === pending(this.task).at(-1));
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
