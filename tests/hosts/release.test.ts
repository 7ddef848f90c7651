import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { claudeHook, codeIn } from "../support/hooks.ts";
import { ENV, Project, REPO, run, scratch } from "../support/project.ts";
import { HOSTS } from "./hosts.ts";

const INSTALLS = process.env.ROLEPACK_INSTALLS;
const NODES = [process.execPath, join(REPO, ".hosts/node24/bin/node")].filter(existsSync);
const CASES = [
  ...NODES.map((node) => ({ source: "tarball", node })),
  { source: "npm11", node: NODES[0] },
  ...["npm12", "pnpm"].map((source) => ({ source, node: NODES.at(-1) })),
];

test.runIf(INSTALLS).each(CASES)(
  "installed from $source, it works on $node, and its output without it",
  async ({ source, node }) => {
    const project = new Project();
    cpSync(join(INSTALLS, source), project.root, { recursive: true, verbatimSymlinks: true });
    expect(readdirSync(project.path("node_modules")).filter((name) => !name.startsWith("."))).toEqual(["rolepack"]);
    const env = { PATH: `${dirname(node)}:${HOSTS}:${ENV.PATH}`, HOME: scratch() };
    const start = async (...args) => {
      const child = spawn(project.path("node_modules/.bin/rolepack"), [...args, "--json"], { cwd: project.root, env });
      onTestFinished(() => child.kill());
      return JSON.parse((await once(child.stdout, "data"))[0]);
    };
    expect([(await start("init")).ok, (await start("build")).ok, (await start("trust", "--yes")).ok]).toEqual([
      true,
      true,
      true,
    ]);
    expect((await start("verify")).targets).toMatchObject([{ status: "verified" }]);
    expect(await (await fetch((await start("dashboard")).url)).text()).toContain("Waiting for you");
    expect((await start("serve", "--temporal", "127.0.0.1:1")).error.message).toContain("npm install @temporalio/");
    project.write("use.mjs", 'import { compile } from "rolepack"; console.log(compile(".").ir.name);');
    expect(run("use.mjs", [], project.root).stdout).toBe("starter\n");

    project.remove("node_modules");
    const shell = (command) =>
      codeIn(claudeHook(project, "PreToolUse.main-bash", { tool_name: "Bash", tool_input: { command } }, env));
    expect([shell("git push"), project.shim("approve", "A001").ok, shell("git push")]).toEqual([
      "gate",
      true,
      "allowed",
    ]);
  },
);
