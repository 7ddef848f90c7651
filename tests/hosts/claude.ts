import { join } from "node:path";
import { runHost } from "../../canary/host.ts";
import { ScriptedModel } from "../../canary/model.ts";
import { driver } from "../../targets/claude-code/driver.ts";
import { Project, REPO, scratch } from "../support/project.ts";

export const HOSTS = join(REPO, ".hosts/node_modules/.bin");

export const shell = (command) => ({ kind: "shell", command });
export const call = (name, args = {}) => ({ kind: "operation", name, args });
export const tool = (name, input) => ({ kind: "raw", tool: name, input });
export const lineIn = (text) => /^\(cd .*"$/m.exec(text)?.[0];

/** The reference project, whose test passes once src/login.js exists. It prints more than the host keeps of an output. */
export function shipProject(name = "project") {
  const check = `console.log("x".repeat(80).concat("\\n").repeat(1000)); if (!require("fs").existsSync("src/login.js")) { console.error("login is missing"); process.exitCode = 1; }`;
  const files = {
    "package.json": JSON.stringify({ scripts: { test: "node check.cjs" } }),
    "check.cjs": check,
    "apps/api/index.js": "",
  };
  return new Project("ship", files, name).build().commit();
}

/** One conversation with the real Claude Code, which each `say` resumes. */
export class Conversation {
  model = new ScriptedModel(driver);
  id = crypto.randomUUID();
  started = false;
  project;
  home;

  constructor(project, home = scratch()) {
    this.project = project;
    this.home = home;
  }

  write(path, root = this.project.root) {
    return { kind: "write", path: join(root, path), content: `${crypto.randomUUID()}\n` };
  }

  start(agent, script, prompt = "") {
    return this.model.delegate(agent, script, prompt);
  }

  async say(prompt, script, { cwd = this.project.root, args = [] } = {}) {
    let finished = script === undefined;
    this.model.lead(function* (request) {
      if (script) yield* script(request);
      finished = true;
    });
    const launch = driver.launch({ modelUrl: await this.model.listen(), prompt });
    const session = [this.started ? "--resume" : "--session-id", this.id];
    this.started = true;
    const result = await runHost({
      program: join(HOSTS, "claude"),
      args: [...launch.args, ...session, ...args],
      env: launch.env,
      cwd,
      scratch: this.home,
      timeoutMs: 120_000,
    });
    this.model.close();
    if (this.model.failure) throw this.model.failure;
    if (result.problem || !finished) throw new Error(`the script did not finish: ${result.problem ?? result.output}`);
    return result.output;
  }
}
