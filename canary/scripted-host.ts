import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import type { Ir } from "../compiler/ir.ts";
import { writeAtomically } from "../core/disk.ts";
import type { Driver, Launch } from "../targets/shared/driver.ts";
import { HostProcess, type HostRun, runHost } from "./host.ts";
import { type Script, ScriptedModel } from "./model.ts";

const TIMEOUT_MS = 240_000;

export interface HostSetup extends Pick<HostRun, "command" | "scratch" | "path"> {
  ir: Ir;
  root: string;
  driver: Driver;
  signal?: AbortSignal;
}

/** The host could not be brought to the end of a script, so nothing is proven either way. */
export class HostDidNotFinish extends Error {}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A real host in a project, with a throw-away home, talking to a scripted model. */
export class ScriptedHost {
  readonly driver: Driver;
  readonly model: ScriptedModel;
  private readonly setup: HostSetup;
  private prepared?: { launch: Launch; env: Record<string, string> };
  private server?: HostProcess;

  constructor(setup: HostSetup) {
    this.setup = setup;
    this.driver = setup.driver;
    this.model = new ScriptedModel(setup.driver);
  }

  async prepare(): Promise<{ launch: Launch; env: Record<string, string> }> {
    if (this.prepared) return this.prepared;
    const { ir, root, scratch, driver } = this.setup;
    const launch = {
      ir,
      root,
      home: join(scratch, "home"),
      modelUrl: await this.model.listen(),
      port: await freePort(),
    };
    const { env, files = {} } = driver.prepare(launch);
    for (const [path, content] of Object.entries(files)) writeAtomically(join(launch.home, path), content);
    this.prepared = { launch, env };
    return this.prepared;
  }

  /** Runs the host's program, with its server up if it has one, and returns what it printed. */
  async run(args: string[], cwd = this.setup.root): Promise<{ output: string; problem?: string }> {
    const { driver, command, signal, root } = this.setup;
    const { env } = await this.prepare();
    if (driver.server && !this.server) {
      this.server = new HostProcess({ ...this.setup, command: [...command, ...driver.server.args], env, cwd: root });
      const problem = await this.server.wait(TIMEOUT_MS, signal, driver.server.ready);
      if (problem) throw new HostDidNotFinish(problem);
    }
    return runHost({ ...this.setup, command: [...command, ...args], env, cwd }, TIMEOUT_MS, signal);
  }

  /** One conversation, in which the main agent follows `script` to its end. */
  async say(
    prompt: string,
    script?: Script,
    { args = [], cwd, mode }: { args?: string[]; cwd?: string; mode?: string } = {},
  ): Promise<string> {
    let finished = script === undefined;
    this.model.lead(function* (request) {
      if (script) yield* script(request);
      finished = true;
    });
    const { launch } = await this.prepare();
    const { output, problem } = await this.run([...this.driver.chat(prompt, launch, mode), ...args], cwd);
    if (this.model.failure) throw this.model.failure;
    if (!finished)
      throw new HostDidNotFinish(problem ?? `it ended before the script did: ${output.trim().slice(-400)}`);
    return output;
  }

  /** The next run starts it anew. */
  async stopServer(): Promise<void> {
    await this.server?.stop();
    this.server = undefined;
  }

  async close(): Promise<void> {
    this.model.close();
    await this.stopServer();
  }
}
