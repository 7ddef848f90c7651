import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { TARGETS } from "../../targets/index.ts";
import { runInProcess } from "../support/in-process.ts";
import { ALL_TARGETS, builtProject, ENV, Project } from "../support/project.ts";

/** Each host is a script that only prints a version. */
function setUp() {
  const project = builtProject("ship", ALL_TARGETS);
  const home = new Project();
  for (const name of ["claude", "codex", "gemini", "copilot"])
    chmodSync(home.write(`bin/${name}`, "#!/bin/sh\necho 1.2.3\n").path(`bin/${name}`), 0o755);
  const env = { HOME: home.root, PATH: `${home.path("bin")}:${ENV.PATH}` };
  const doctor = async (target, cwd = project.root) => {
    const {
      status,
      targets: [health],
    } = await runInProcess(["doctor", "--target", target, "--json"], cwd, env);
    return [status, health.enforcement, ...health.requirements.flatMap(({ id, met }) => (met === false ? id : []))];
  };
  return { project, home, env, doctor };
}

test("doctor finds drift, a switched-off hook, an old Node and a missing host", async () => {
  const { project, home, doctor } = setUp();
  expect(await doctor("claude-code")).toEqual([0, "on"]);
  expect(await doctor("opencode")).toEqual([0, "absent"]);
  expect(await doctor("cursor")).toEqual([0, "unknown"]);
  home.write(".claude/settings.json", '{ "disableAllHooks": true }');
  project.remove(".claude/settings.local.json");
  project.edit(".rolepack/policy.json", "plans/**", "**");
  chmodSync(home.write("bin/node", "#!/bin/sh\necho 20.9.0\n").path("bin/node"), 0o755);
  expect(await doctor("claude-code")).toEqual([1, "off", "node", "built", "hooks-on", "subfolders"]);
});

test("doctor names each host's trust steps, and build prints those that are left", async () => {
  const { project, home, env, doctor } = setUp();
  expect(await doctor("codex")).toEqual([1, "off", "project-trust", "hook-trust"]);
  expect(await doctor("gemini-cli", project.path("team"))).toEqual([
    1,
    "off",
    "project-trust",
    "agents-acknowledged",
    "start-at-root",
  ]);
  expect(await doctor("copilot")).toEqual([1, "off", "project-trust"]);
  expect(await doctor("hermes")).toEqual([1, "off", "installed", "hook-consent"]);
  const steps = async () => (await runInProcess(["build", "--target", "copilot"], project.root, env)).stdout;
  expect(await steps()).toContain("To do: Copilot CLI does not trust this folder");
  home.write(".copilot/config.json", `// Managed.\n${JSON.stringify({ trustedFolders: [project.root] })}`);
  expect([await doctor("copilot"), (await steps()).includes("To do")]).toEqual([[0, "on"], false]);
});

test("doctor tells of a stale receipt", async () => {
  const { project, env } = setUp();
  const receipt = async () =>
    (await runInProcess(["doctor", "--target", "function-calling"], project.root, env)).stdout;
  await project.command("verify", "--target", "function-calling");
  expect(await receipt()).toContain("Receipt: verified");
  project.edit("team/roles/scout.md", "You search", "You comb").build();
  expect(await receipt()).toContain("the build has changed since it was verified");
});

test("doctor says when a host is newer than the one tested", async () => {
  const { project, home, env } = setUp();
  const { testedVersion } = TARGETS[0].driver;
  const warnsOf = async (version) => {
    home.write("bin/claude", `#!/bin/sh\necho '${version} (Claude Code)'\n`);
    const { status, stdout } = await runInProcess(["doctor", "--target", "claude-code"], project.root, env);
    return [status, stdout.includes(`the host is ${version}, which is newer than ${testedVersion}`)];
  };
  expect(await warnsOf(`${testedVersion}0`)).toEqual([0, true]);
  for (const version of [testedVersion, `${testedVersion}-beta.1`, "2.1.99"])
    expect(await warnsOf(version)).toEqual([0, false]);
});

test("doctor and build say when managed settings switch the project's hooks off", async () => {
  const { project, home, env, doctor } = setUp();
  home.write(".claude/remote-settings.json", '{ "strictPluginOnlyCustomization": ["skills"] }');
  expect(await doctor("claude-code")).toEqual([0, "on"]);
  home.write(".claude/remote-settings.json", '\uFEFF{ "allowManagedHooksOnly": true }\r\n');
  expect(await doctor("claude-code")).toEqual([1, "off", "managed-settings"]);
  expect((await runInProcess(["build"], project.root, env)).stdout).toContain(
    "remote-settings.json set `allowManagedHooksOnly`",
  );
});
