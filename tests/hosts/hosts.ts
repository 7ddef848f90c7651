import { mkdirSync, readdirSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { commandFor } from "../../canary/host.ts";
import { ScriptedHost } from "../../canary/scripted-host.ts";
import { compile } from "../../index.ts";
import { TARGETS } from "../../targets/index.ts";
import { ALL_TARGETS, BIN, ENV, Project, REPO, run, scratch } from "../support/project.ts";

export const HOSTS = join(REPO, ".hosts/node_modules/.bin");
export const PATH = `${HOSTS}:${ENV.PATH}`;
export const REAL_HOSTS = TARGETS.flatMap(({ name, driver }) => (driver?.testedVersion ? name : []));

export const shell = (command) => ({ kind: "shell", command });
export const call = (name, args = {}) => ({ kind: "operation", name, args });
export const tool = (name, input) => ({ kind: "raw", name, input });
export const refused = (turn, code) => expect(turn.text).toContain(`rolepack: [${code}]`);

/** An MCP server with one tool that reads and one that does not. */
export const TRACKER = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const tools = ["get_issue", "close_issue"].map((name) => ({ name, description: name, inputSchema: { type: "object", properties: {} } }));
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "tracker", version: "1" } },
    "tools/list": { tools },
    "tools/call": { content: [{ type: "text", text: "the ticket's text" }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});`;

/** The `run` step's line in an answer, which some hosts wrap in JSON. */
export function lineIn(text) {
  const line = /foreground:(?:\n|\\+n)(.*?)(?:\n|\\+n|$)/.exec(text)?.[1];
  return line?.replace(/\\+"/g, '"').replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/** The line that a packet tells its reader to end with, if it names one for this outcome. */
export function handInLineIn(packet, outcome = "done") {
  return new RegExp(`\`(Hand in \\S+: ${outcome})\``).exec(packet)?.[1];
}

/** The reference project, for every target. Its test passes once src/login.js exists, and prints more than a host keeps. */
export function shipProject(name = "project", files = {}) {
  // A run prints to one stream only, since a host may join the two in any order.
  const check = `const filler = "x".repeat(80).concat("\\n").repeat(1000);
    if (require("fs").existsSync("src/login.js")) process.stdout.write(filler);
    else { process.stderr.write(filler + "login is missing\\n"); process.exitCode = 1; }`;
  return new Project(
    "ship",
    {
      "package.json": JSON.stringify({ scripts: { test: "node check.cjs" } }),
      "check.cjs": check,
      "apps/api/index.js": "",
      ...ALL_TARGETS,
      ...files,
    },
    name,
  )
    .build()
    .commit();
}

function processesIn(folder) {
  return readdirSync("/proc").filter((id) => {
    try {
      return /^\d+$/.test(id) && readlinkSync(`/proc/${id}/cwd`).startsWith(folder);
    } catch {
      return false;
    }
  });
}

/** Runs `rolepack verify` as a user would, and checks that it leaves nothing behind. */
export async function verify(project, target, ...args) {
  const temporary = scratch();
  const result = run(BIN, ["verify", "--target", target, ...args, "--json"], project.root, { PATH, TMPDIR: temporary });
  expect(readdirSync(temporary)).toEqual([]);
  await expect.poll(() => processesIn(temporary), { timeout: 5000 }).toEqual([]);
  const [receipt] = result.targets;
  const having = (passed) => receipt.checks.filter((check) => check.passed === passed).map(({ id }) => id);
  return {
    ...receipt,
    exit: result.status,
    progress: result.stderr,
    failed: having(false),
    inapplicable: having(null),
  };
}

/** A real host in a project. On Claude Code, each `say` resumes the same conversation. */
export class Conversation extends ScriptedHost {
  id = crypto.randomUUID();
  started = false;

  constructor(project, target = "claude-code", changes = {}) {
    const driver = { ...TARGETS.find(({ name }) => name === target).driver, ...changes };
    const setting = {
      ir: compile(project.root).ir,
      root: project.root,
      driver,
      command: commandFor(driver, join(REPO, "dist/runtime"), PATH),
      scratch: scratch(),
      path: PATH,
    };
    super(setting);
    Object.assign(this, { project, target });
    onTestFinished(() => this.close());
  }

  write(path, root = this.project.root) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return { kind: "write", path: join(root, path), content: `${crypto.randomUUID()}\n` };
  }

  start(agent, script, prompt = "") {
    return this.model.delegate(agent, script, prompt);
  }

  say(prompt, script, { cwd = undefined, args = [], mode = undefined } = {}) {
    const session = this.target === "claude-code" ? [this.started ? "--resume" : "--session-id", this.id] : [];
    this.started = true;
    return super.say(prompt, script, { cwd, mode, args: [...session, ...args] });
  }
}
