import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, formatDiagnostic, targetNames } from "../../index.ts";
import { runInProcess } from "./in-process.ts";

export const REPO = fileURLToPath(new URL("../..", import.meta.url));
export const FIXTURES = join(REPO, "tests/fixtures");
export const BIN = join(REPO, "dist/rolepack.cjs");

const made = [];
/** What this test file has had built, and the folder that it is copied from once it has been asked for twice. */
const originals = new Map();

export function scratch() {
  made.push(fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "rolepack-test-"))));
  return made.at(-1);
}

export function removeScratch() {
  originals.clear();
  // It is quicker than Node's own. A process that is still ending may leave a file, which fails no test.
  if (made.length > 0) spawnSync("rm", ["-rf", ...made.splice(0)], { env: ENV });
}

export const ALL_TARGETS = { "rolepack.config.yaml": `pack: ./team\ntargets: [${targetNames}]\n` };

/** Made from nothing, since the shell that runs the tests may itself be an agent's. */
export const ENV = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: "/nonexistent" };

/** For the tests' own git. It copies no sample hooks, does not compress the shim, and looks for no housekeeping. */
export const GIT_ENV = {
  ...ENV,
  GIT_TEMPLATE_DIR: join(FIXTURES, "git-template"),
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
  GIT_CONFIG_COUNT: "2",
  GIT_CONFIG_KEY_0: "core.compression",
  GIT_CONFIG_VALUE_0: "0",
  GIT_CONFIG_KEY_1: "maintenance.auto",
  GIT_CONFIG_VALUE_1: "false",
};

/** As `git add -A`, but into one pack, which is quicker to make and to remove than a file for each object. */
export const ADD_ALL = ["-c", "core.bigFileThreshold=1", "add", "-A"];

export function run(script, args, cwd, env = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], {
    cwd,
    env: { ...ENV, ...env },
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
  return { status, stdout, stderr, ...(args.includes("--json") && JSON.parse(stdout)) };
}

/** A project in a scratch folder: a copy of a fixture, with `files` written over it. */
export class Project {
  root;

  constructor(fixture = undefined, files = {}, name = "project") {
    this.root = join(scratch(), name);
    fs.mkdirSync(this.root);
    this.fill(fixture, files);
  }

  fill(fixture, files) {
    if (fixture) fs.cpSync(join(FIXTURES, fixture), this.root, { recursive: true });
    return this.writeAll(files);
  }

  path(name) {
    return join(this.root, name);
  }

  write(name, content) {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
    return this;
  }

  writeAll(files) {
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    return this;
  }

  edit(name, from, to) {
    const before = this.read(name);
    const after = before.replace(from, to);
    if (after === before) throw new Error(`${name} does not hold ${from}`);
    return this.write(name, after);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  has(name) {
    return fs.existsSync(this.path(name));
  }

  remove(name) {
    fs.rmSync(this.path(name), { recursive: true });
  }

  link(name, target) {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.symlinkSync(target, this.path(name));
  }

  /** Every file's bytes, by path. */
  tree(folder = "") {
    const paths = fs.readdirSync(this.path(folder), { recursive: true }).filter((path) => !path.startsWith(".git/"));
    const files = paths.filter((path) => fs.lstatSync(this.path(join(folder, path))).isFile()).sort();
    return Object.fromEntries(files.map((path) => [path, fs.readFileSync(this.path(join(folder, path)), "latin1")]));
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.root, env: GIT_ENV, encoding: "utf8", stdio: "pipe" });
  }

  commit() {
    if (!this.has(".git")) this.git("init", "-q");
    this.git(...ADD_ALL);
    this.git("commit", "-qm", "test", "--allow-empty");
    return this;
  }

  /** Runs the built `rolepack` with --json. */
  cli(...args) {
    return run(BIN, [...args, "--json"], this.root);
  }

  /** As `cli`, but in this process. It is several times cheaper, so use it unless the built program is the point. */
  command(...args) {
    return runInProcess([...args, "--json"], this.root, ENV);
  }

  text(...args) {
    return run(BIN, args, this.root);
  }

  /** As `text`, but in this process. */
  commandText(...args) {
    return runInProcess(args, this.root, ENV);
  }

  /** Runs the project's own shim with --json, as a teammate with no install would. */
  shim(...args) {
    return run(this.path(".rolepack/shim.cjs"), [...args, "--json"], this.root);
  }

  /** Calls one tool of the project's MCP server. */
  mcp(name, args) {
    const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
    const messages = [
      { id: 1, method: "initialize", params: hello },
      { method: "notifications/initialized" },
      { id: 2, method: "tools/call", params: { name, arguments: args } },
    ];
    const input = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
    const stdout = execFileSync(process.execPath, [".rolepack/shim.cjs", "mcp"], {
      cwd: this.root,
      env: ENV,
      input,
      encoding: "utf8",
    });
    const { content, isError = false } = JSON.parse(stdout.trim().split("\n").at(-1)).result;
    return { text: content[0].text, isError };
  }

  build(options = {}) {
    const errors = build(this.root, options).diagnostics.filter(({ severity }) => severity === "error");
    if (errors.length > 0) throw new Error(errors.map(formatDiagnostic).join("\n"));
    return this;
  }

  /** As `fill` and then `build`, but what a test file asks for again and again is only copied. */
  fillBuilt(fixture, files, options = {}) {
    const key = JSON.stringify([fixture, files, options]);
    if (!originals.has(key)) {
      originals.set(key, undefined);
      return this.fill(fixture, files).build(options).backdateShim();
    }
    originals.set(key, originals.get(key) ?? new Project(fixture, files).build(options).root);
    fs.cpSync(originals.get(key), this.root, { recursive: true });
    return this.backdateShim();
  }

  /** At every look, git reads again each file that is as new as its index. In a real project the shim is older. */
  backdateShim() {
    const earlier = new Date(Date.now() - 60_000);
    const folder = this.path(".rolepack/parts");
    for (const name of this.has(".rolepack/parts") ? fs.readdirSync(folder) : [])
      fs.utimesSync(join(folder, name), earlier, earlier);
    return this;
  }
}

/** As `new Project(fixture, files, name).build()`, for a project that many tests of a file need. */
export function builtProject(fixture, files = {}, name = undefined) {
  return new Project(undefined, {}, name).fillBuilt(fixture, files);
}

export function phases({ steps }) {
  return Object.fromEntries(steps.map(({ id, phase }) => [id, phase]));
}

export function pending({ approvals }) {
  return approvals.filter(({ status }) => status === "pending").map(({ id }) => id);
}

/** The operations that every step's owner is offered, as Claude Code names them. */
export const STEP_TOOLS = ["task_status", "task_diff", "step_submit", "memory_read", "message_send", "message_read"]
  .map((name) => `mcp__rolepack__${name}`)
  .join(", ");
