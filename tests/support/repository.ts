/** The reference team in a repository with history, and agents whose calls really run. */
import { spawnSync } from "node:child_process";
import { ADD_ALL, GIT_ENV } from "./project.ts";
import { Team } from "./team.ts";

export const lines = (count, word = "line") =>
  Array.from({ length: count }, (_each, n) => `${word} ${n + 1}\n`).join("");

export const BUILD_AND_REVIEW = {
  build: { role: "builder", brief: "Build it." },
  review: { role: "reviewer", reviews: "build" },
};
export const PLAN_FIRST = {
  plan: { role: "planner", brief: "Plan it.", produces: ["plans/*.md"] },
  "plan-review": { role: "reviewer", reviews: "plan" },
  ...BUILD_AND_REVIEW,
};

export class Repository extends Team {
  constructor(steps = BUILD_AND_REVIEW, { files = {}, workflow = {}, git = true } = {}) {
    super("ship", {
      "team/workflows/flow.yaml": { description: "A flow.", ...workflow, steps },
      ".gitignore": "build/\n*.log\n",
      "package.json": '{ "scripts": { "test": "exit 0" } }\n',
      "src/app.js": lines(40),
      "src/util.js": "util\n",
      ".github/workflows/ci.yml": "on: push\n",
      ...files,
    });
    if (git) this.sh(`git init -qb main && git ${ADD_ALL.join(" ")} && git commit -qm start`);
    this.lead = this.main();
  }

  /** Runs a command as the human would, with no hook. */
  sh(command, cwd = this.root) {
    const { status, stdout, stderr } = spawnSync("bash", ["-ec", command], { cwd, env: GIT_ENV, encoding: "utf8" });
    if (status !== 0) throw new Error(`${command}: ${stdout}${stderr}`);
    return stdout;
  }

  open() {
    const opened = this.lead.call("task_create", { workflow: "flow" });
    if (opened.code) throw new Error(opened.message);
    return this;
  }

  start(role, step = "") {
    const agent = this.lead.start(role, step);
    if (agent.code) throw new Error(agent.message);
    return agent;
  }

  /** Has the call judged, and returns a function that ends it and gives what the agent is then told. */
  begin(agent, action) {
    const { id, code, message } = agent.judge(action);
    if (code) throw new Error(message);
    return () => agent.finish(id);
  }

  /** An agent runs a script, of which the guard sees only the name. Returns what the agent is told afterwards. */
  script(agent, body) {
    const end = this.begin(agent, { kind: "shell", command: "./script" });
    this.sh(body, agent.context.cwd);
    return end();
  }

  /** An agent writes a file with its host's own tool. */
  tool(agent, path, content) {
    const end = this.begin(agent, { kind: "write", paths: [path] });
    this.write(path, content);
    return end();
  }

  /** Starts the role on its step, runs the script if there is one, and hands the step in. */
  work(role, step, body = undefined, args = {}) {
    const agent = this.start(role, step);
    const told = body && this.script(agent, body);
    const reply = agent.submit(step, args);
    if (told || reply.code) throw new Error(told ?? reply.message);
    agent.end();
    return agent;
  }

  plan() {
    const planner = this.start("planner");
    this.tool(planner, "plans/one.md", "The plan.\n");
    planner.submit("plan");
    this.review("plan-review");
    return this;
  }

  /** Returns the packet that the reviewer was given. */
  review(step = "review", verdict = "approve") {
    return this.work("reviewer", step, undefined, { verdict }).prompt;
  }

  get advice() {
    return this.lead.call("task_status", { task: "T001" }).next.join("\n");
  }

  /** A teammate's commit on a branch of their own, made in another clone and fetched. */
  teammate(branch, body, from = "main") {
    this.sh(`git clone -q . ../${branch} && cd ../${branch} && git checkout -qb ${branch}-work origin/${from}
      ${body}
      git add -A && git commit -qm theirs && git push -q origin HEAD:refs/heads/${branch}`);
    return this;
  }
}
