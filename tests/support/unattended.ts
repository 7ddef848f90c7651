import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { anthropic } from "../../canary/wire/anthropic.ts";
import { gemini } from "../../canary/wire/gemini.ts";
import { chatCompletions } from "../../canary/wire/openai.ts";
import { compileSetup } from "../../runner/prepare.ts";
import { itemsToTrust, recordTrust } from "../../runner/trust.ts";
import { readAllTasks } from "../../runtime-shim/journal/tasks.ts";
import { openProject } from "../../runtime-shim/project.ts";
import { readReceipt } from "../../runtime-shim/records/present.ts";
import { runInProcess } from "./in-process.ts";
import { BIN, ENV, run, scratch } from "./project.ts";
import { Team } from "./team.ts";

export const KEY = "dummy-key-for-tests";
export const submit = ({ step }, more = {}) => ["step_submit", { step, summary: `${step} is done`, ...more }];
/** Hands every step in at once, and approves what it reviews. */
export const obliging = (turn) => submit(turn, turn.prompt.includes("A verdict on") ? { verdict: "approve" } : {});

/**
 * A model API with no memory, so that a killed run can begin a step again.
 * `play` gets a turn and returns a call as `[name, input]`, nothing to stop, or a function that answers by itself.
 */
export async function vendor(play = obliging) {
  const turns = [];
  const server = createServer(async (incoming, outgoing) => {
    const raw = await text(incoming).catch(() => "");
    if (!raw) return;
    const wire = [anthropic, chatCompletions, gemini].find(({ path }) => path.test(incoming.url));
    const { lines, tools } = wire.read(JSON.parse(raw));
    const prompt = lines.find(({ by }) => by === "user").text;
    const [, task, step, role] = /packet: (\w+), step (\S+), for (\S+)/.exec(prompt) ?? [];
    const n = lines.filter(({ by }) => by === "model").length;
    const turn = {
      task,
      step,
      role,
      n,
      prompt,
      raw,
      tools,
      heard: lines.at(-1).text,
      url: incoming.url,
      headers: incoming.headers,
      at: Date.now(),
    };
    turns.push(turn);
    const stream = (call, change = (events) => events) => {
      const calls = call ? [{ id: `call${turns.length}`, name: call[0], input: call[1] }] : [];
      const events = change(wire.respond(calls, "scripted", true, "Done."));
      outgoing.writeHead(200, { "content-type": "text/event-stream" });
      outgoing.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
    };
    const answer = await play(turn);
    if (typeof answer === "function") answer(outgoing, stream);
    else stream(answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return { turns, provider: (api = "openai") => ({ api, baseUrl, model: `${api}-model`, keyEnv: "VENDOR_KEY" }) };
}

/** A built project with a home of its own, whose commands run beside the test. Only the host tests have a sandbox program. */
export class Site extends Team {
  env = { HOME: scratch(), VENDOR_KEY: KEY };

  constructor(fixture, config, files = {}) {
    super(fixture, {
      "rolepack.config.yaml": stringify({ pack: "./team", targets: ["claude-code"], sandbox: "off", ...config }),
      ...files,
    });
  }

  cli(...args) {
    return run(BIN, [...args, "--json"], this.root, this.env);
  }

  command(...args) {
    return runInProcess([...args, "--json"], this.root, { ...ENV, ...this.env });
  }

  trusted() {
    const setup = compileSetup(this.root, { ...ENV, ...this.env });
    recordTrust(setup, itemsToTrust(setup));
    return this;
  }

  spawn(...args) {
    const child = spawn(process.execPath, [BIN, ...args, "--json"], {
      cwd: this.root,
      env: { ...ENV, ...this.env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    onTestFinished(() => child.kill("SIGKILL"));
    return child;
  }

  /** The process, with what it has `said` on standard error, and its `result` once it ends. */
  start(...args) {
    const child = this.spawn(...args);
    child.said = "";
    child.stderr.on("data", (chunk) => {
      child.said += chunk;
    });
    child.result = Promise.all([text(child.stdout), once(child, "close")]).then(([stdout, [status]]) => ({
      status,
      stderr: child.said,
      ...(status !== null && JSON.parse(stdout)),
    }));
    child.stop = (signal = "SIGTERM") => {
      child.kill(signal);
      return child.result;
    };
    return child;
  }

  run(...args) {
    return this.start("run", ...args).result;
  }

  get tasks() {
    return readAllTasks(openProject(this.root)).tasks;
  }

  receiptOf(id) {
    return readReceipt(openProject(this.root), id).receipt;
  }
}

/** The minimal team with one workflow, `flow`, all of it on one scripted API. */
export async function flowSite(
  steps,
  play = undefined,
  { config = {}, workflow = {}, files = {}, api = "openai" } = {},
) {
  const model = await vendor(play);
  const site = new Site(
    "minimal",
    { providers: { main: model.provider(api) }, ...config },
    { "team/workflows/flow.yaml": { description: "A flow.", ...workflow, steps }, ...files },
  );
  return { site: site.trusted(), turns: model.turns };
}

export const isRunning = (marker) =>
  readdirSync("/proc").some((id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, "utf8").includes(marker);
    } catch {
      return false;
    }
  });

export const SLOWLY = { timeout: 30_000 };
