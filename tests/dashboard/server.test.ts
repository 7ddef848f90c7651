import { once } from "node:events";
import { utimesSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { setModel } from "../../compiler/change/model.ts";
import { toolchain } from "../../toolchain.ts";
import { plainRepository, Team } from "../support/plugin.ts";
import { Project, run } from "../support/project.ts";
import { Site } from "../support/unattended.ts";
import { busySite, serve } from "./support.ts";

async function ask(link, path, { body, token = new URL(link).searchParams.get("token"), ...headers } = {}) {
  const sent = request(`${new URL(link).origin}${path}${path.includes("?") ? "&" : "?"}token=${token}`, {
    method: body ? "POST" : "GET",
    headers,
  });
  const [response] = await once(sent.end(body && JSON.stringify(body)), "response");
  return { status: response.statusCode, text: await text(response) };
}

test("it serves and acts only with the token, for its own host name and origin", async () => {
  const { site } = busySite();
  const link = await serve(site);
  const { origin, hostname, port } = new URL(link);
  const approval = { body: { id: "A001" }, origin };
  const refused = await Promise.all([
    ...["/", "/api/board", "/api/T001"].map((path) => ask(link, path, { token: "" })),
    ask(link, "/api/approve", { ...approval, token: "0".repeat(48) }),
    ask(link, "/api/board", { host: `rebound.invalid:${port}` }),
    ask(link, "/api/board", { origin: "http://other.invalid" }),
    ask(link, "/api/approve", { ...approval, origin: "null" }),
    ask(link, "/api/approve", { body: approval.body }),
    ask(link, "/api/approve", { ...approval, body: { id: "A001", text: "x".repeat(300_000) } }),
    ask(link, "/api/approve", { ...approval, body: [] }),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([401, 401, 401, 401, 403, 403, 403, 403, 413, 400]);
  expect([hostname, site.task.state, JSON.stringify(refused).includes("Add login")]).toEqual([
    "127.0.0.1",
    "in_execution",
    false,
  ]);
  expect((await ask(link, "/api/approve", approval)).status).toBe(200);
  expect(site.receipt).toMatchObject({ status: "verified", approvals: [{ channel: "dashboard" }] });
  expect(site.cli("dashboard", "--port", port).error.message).toContain("in use");
});

test("it does not start in an agent's shell, or from an agent's call", () => {
  const site = new Site("minimal", {});
  site.env.CLAUDECODE = "1";
  expect([site.cli("dashboard").error.code, site.main().mayRun("rolepack dashboard")]).toEqual([
    "human-only",
    "human-only",
  ]);
});

test("a file that changed is asked for anew, and the old request cannot be approved", async () => {
  const { site } = busySite();
  const link = await serve(site);
  site.write("plans/login.md", "Another plan.");
  const { status } = await ask(link, "/api/approve", { body: { id: "A001" }, origin: new URL(link).origin });
  const [{ id }] = JSON.parse((await ask(link, "/api/board")).text).data.waiting;
  const [file] = JSON.parse((await ask(link, `/api/diff?of=${id}`)).text).data;
  expect([status, id, file.hunks[0].lines[0]]).toEqual([409, "A005", "+Another plan."]);
});

test("it works in a repository whose team comes from a plugin, and says that the hosts cannot be checked there", async () => {
  const [team, project] = [new Team().pack(), plainRepository()];
  run(`${team.plugin}/.rolepack/shim.cjs`, ["task", "create", "--title", "Under a plugin"], project.root);
  const link = await serve(Object.assign(project, { spawn: Site.prototype.spawn }));
  const view = async (name) => JSON.parse((await ask(link, `/api/${name}`)).text);
  const { members, offers, buildDue } = (await view("team")).data;
  expect([members.length, offers.map(({ key }) => key), buildDue]).toEqual([5, ["open"], undefined]);
  expect((await view("hosts")).error).toContain("comes from the plugin ship");
  await ask(link, "/api/pause", { body: { task: "T001" }, origin: new URL(link).origin });
  expect((await view("board")).data.cards).toMatchObject([{ title: "Under a plugin", paused: true }]);
});

test("lists follow the journal through their index", () => {
  const site = new Site("minimal", {});
  const ids = Array.from({ length: 25 }, (_, n) => site.human.call("task_create", { title: `Task ${n}` }).task.id);
  for (const id of ids) utimesSync(site.path(`.rolepack/state/tasks/${id}`), 1, 1);
  const states = () =>
    site.cli("task", "list").tasks.flatMap(({ id, state }) => (state === "created" ? [] : `${id} ${state}`));
  expect([states(), site.has(".rolepack/state/index-2.json")]).toEqual([[], true]);
  site.human.cancel();
  site.remove(".rolepack/state/tasks/T002/000001.json");
  site.write(".rolepack/state/tasks/T025/000001.json", "{}");
  expect(states()).toEqual(["T001 cancelled", "T002 damaged", "T025 damaged"]);
  site.write(".rolepack/state/index-2.json", "{");
  expect(states()).toHaveLength(3);
});

test.each([
  [
    "rolepack.config.yaml",
    "# Mine.\r\npack: ./team # here\r\ntargets: [claude-code]\r\n",
    "# Mine.\r\npack: ./team # here\r\ntargets: [claude-code]\r\nmodels:\r\n  deep:\r\n    claude-code: sonnet\r\n",
  ],
  [
    "rolepack.config.yaml",
    "pack:   ./team\ntargets: claude-code\nmodels: {deep: {claude-code: opus}}  # dear\n",
    'pack:   ./team\ntargets: claude-code\nmodels: {deep: {claude-code: "sonnet"}}  # dear\n',
  ],
  [
    "rolepack.config.yaml",
    "pack: ./team # here\rtargets: [claude-code]\r",
    "pack: ./team # here\rtargets: [claude-code]\rmodels:\r  deep:\r    claude-code: sonnet\r",
  ],
  [
    "package.json",
    '{"rolepack":{"pack":"./team","targets":"claude-code"}}',
    expect.stringContaining('"claude-code": "sonnet"'),
  ],
])("a model is saved to %s with the rest kept, and built", (name, before, after) => {
  const project = new Project("ship");
  project.remove("rolepack.config.yaml");
  project.write(name, before);
  const choice = { category: "deep", target: "claude-code" };
  expect(() => setModel(project.root, toolchain, { ...choice, model: "gpt-5" })).toThrow("cannot be given");
  expect(project.read(name)).toBe(before);
  expect(setModel(project.root, toolchain, { ...choice, model: "sonnet" })).toEqual([]);
  expect([project.read(name), project.read(".claude/agents/planner.md")]).toEqual([
    after,
    expect.stringContaining("model: sonnet"),
  ]);
});
