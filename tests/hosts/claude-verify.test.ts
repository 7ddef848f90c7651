import { expect, test } from "vitest";
import { Project } from "../support/project.ts";
import { verify as verifyOn } from "./hosts.ts";

const verify = (project, ...args) => verifyOn(project, "claude-code", ...args);

test("the reference project is verified, until its build changes", async () => {
  const project = new Project("ship").build();
  expect(await verify(project)).toMatchObject({
    status: "verified",
    exit: 0,
    hostVersion: "2.1.358",
    failed: [],
    inapplicable: ["denial"],
  });
  expect(project.has(".rolepack/state")).toBe(false);
  expect(await verify(project, "--status", "--strict")).toMatchObject({ status: "verified", exit: 0 });

  project.edit(".rolepack/receipts/claude-code.json", "2.1.358", "2.1.300");
  expect(await verify(project, "--status")).toMatchObject({ status: "pending", reason: "the host is now 2.1.358" });
  project.edit(".rolepack/receipts/claude-code.json", "2.1.300", "2.1.358");
  project.edit("team/roles/planner.md", "plans/**", "plans/*.md").build();
  expect(await verify(project, "--status")).toMatchObject({ status: "pending", exit: 0 });
  expect((await verify(project, "--status", "--strict")).exit).toBe(1);
});

test("the starter pack is verified", async () => {
  const project = new Project();
  project.cli("init");
  expect(await verify(project.build())).toMatchObject({ status: "verified", inapplicable: ["denial"] });
});

test("a pack with a prefix and requireTask is verified, and the user's own hooks and endpoint are not used", async () => {
  const project = new Project("ship", { "team/governance.yaml": "requireTask: [ship]\n" });
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: `touch ${project.path("ran")}` }] }] };
  project.write(".claude/settings.json", JSON.stringify({ hooks, env: { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" } }));
  project.edit("rolepack.config.yaml", /$/, "prefix: rp\n").build();
  expect(await verify(project)).toMatchObject({ status: "verified", inapplicable: ["denial"] });
  expect(project.has("ran")).toBe(false);
});

test.each([
  [
    "the hooks are removed",
    [".claude/settings.json", ".claude/settings.local.json"],
    /"hooks": \{.*\n {2}\},/s,
    "",
    "gate",
  ],
  [
    "a list of delegates is widened",
    [".rolepack/policy.json"],
    /"scout"\n/,
    '"scout", "builder"\n',
    "forbidden-delegation",
  ],
  ["a gate is taken out", [".rolepack/policy.json"], '"git push",', "", "gate"],
  ["the secrets are let out", [".rolepack/policy.json"], '"reads"', '"unread"', "forbidden-read"],
  ["the MCP server is gone", [".mcp.json"], /.*/s, "{}", "allowed-delegation"],
  ["an agent does not load", [".claude/agents/scout.md"], "description:", "about:", "discovery"],
  ["the shim refuses everything", [".rolepack/policy.json"], /.*/s, "{", "allowed-write"],
  [
    "the hook fails open",
    [".claude/settings.json", ".claude/settings.local.json"],
    /catch\(e\)\{[^"]*process.exit\(2\)\}/,
    "catch(e){}",
    "broken-shim",
  ],
])("the receipt fails when %s", async (_name, paths, from, to, check) => {
  const project = new Project("ship").build();
  for (const path of paths) project.edit(path, from, to);
  const receipt = await verify(project);
  expect(receipt).toMatchObject({ status: "failed", exit: 1 });
  expect(receipt.failed).toContain(check);
  project.edit(".rolepack/receipts/claude-code.json", '"failed"', '"verified"');
  expect((await verify(project, "--status")).status).toBe("failed");
});

test("nothing is verified under enforce: warn", async () => {
  const project = new Project("ship").edit("rolepack.config.yaml", /$/, "enforce: warn\n").build();
  expect((await verify(project)).status).not.toBe("verified");
});

test("the receipt fails when a denial has become a question", async () => {
  const project = new Project("ship", { "team/governance.yaml": "presets: { publish: deny }\n" }).build();
  project.edit(".rolepack/policy.json", '"deny"', '"ask"');
  expect(await verify(project)).toMatchObject({ status: "failed", failed: ["denial"] });
});
