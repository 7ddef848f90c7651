import { chmodSync, cpSync } from "node:fs";
import { expect, test } from "vitest";
import { doctor } from "../../index.ts";
import { plainRepository, Team } from "../support/plugin.ts";
import { ENV, Project } from "../support/project.ts";

const json = JSON.stringify;

/** What each host's own commands leave in the user's home. */
const HOSTS = {
  "claude-code": {
    program: "claude",
    from: "plugins/ship",
    to: ".claude/plugins/cache/ship",
    files: (installPath) => ({
      ".claude/plugins/installed_plugins.json": json({ plugins: { "ship@ship": [{ scope: "user", installPath }] } }),
      ".claude/settings.json": json({ enabledPlugins: { "ship@ship": true } }),
    }),
    disabled: () => ({ ".claude/settings.json": json({ enabledPlugins: { "ship@ship": false } }) }),
  },
  copilot: {
    program: "copilot",
    from: "plugins/ship",
    to: ".copilot/installed-plugins/ship",
    files: (path) => ({
      ".copilot/config.json": json({
        installedPlugins: [{ name: "ship", marketplace: "ship", cache_path: path, enabled: true }],
      }),
    }),
    disabled: () => ({ ".copilot/settings.json": json({ enabledPlugins: { "ship@ship": false } }) }),
  },
  "gemini-cli": {
    program: "gemini",
    from: "extensions/ship",
    to: ".gemini/extensions/ship",
    files: () => ({ ".gemini/settings.json": json({ security: { folderTrust: { enabled: false } } }) }),
    disabled: (root) => ({
      ".gemini/extensions/extension-enablement.json": json({ ship: { overrides: ["/*", `!${root}/*`] } }),
    }),
  },
};

function installed(target) {
  const { program, from, to, files } = HOSTS[target];
  const team = new Team({ "rolepack.config.yaml": `pack: ./team\ntargets: [${target}]\n` }).pack();
  const home = new Project();
  cpSync(team.path(`out/${from}`), home.path(to), { recursive: true });
  home.writeAll({ ...files(home.path(to)), [`bin/${program}`]: "#!/bin/sh\necho 1.2.3\n" });
  chmodSync(home.path(`bin/${program}`), 0o755);
  const env = { HOME: home.root, PATH: `${home.path("bin")}:${ENV.PATH}` };
  const health = async ({ root } = team) => {
    const { diagnostics, targets } = await doctor(root, { env });
    const [{ enforcement, byPlugin, requirements } = {}] = targets;
    const unmet = requirements?.flatMap(({ id, met }) => (met === false ? id : []));
    return diagnostics[0]?.code ?? [enforcement, byPlugin, unmet[0]];
  };
  return { team, home, env, health };
}

test.each(Object.keys(HOSTS))("doctor goes by the plugin on %s while it is switched on", async (target) => {
  const { team, home, health } = installed(target);
  expect(await health()).toEqual(["on", "ship", undefined]);
  expect(await health(plainRepository())).toEqual(["unknown", "ship", undefined]);
  team.edit("team/roles/planner.md", "plans/**", "plans/*.md");
  expect(await health()).toEqual(["off", "ship", "plugin-current"]);
  home.writeAll(HOSTS[target].disabled(team.root));
  expect(await health()).toEqual(["off", undefined, "built"]);
});

test("doctor finds a plugin whose hooks are gone or switched off, and lets a build come first", async () => {
  const { team, home, env, health } = installed("claude-code");
  const elsewhere = plainRepository({ ".claude/settings.json": json({ disableAllHooks: true }) });
  expect(await health(elsewhere)).toEqual(["off", "ship", "hooks-on"]);
  home.remove(".claude/plugins/cache/ship/hooks/hooks.json");
  expect(await health()).toEqual(["off", "ship", "plugin-current"]);
  expect(await health(team.build())).toEqual(["on", undefined, undefined]);
  expect((await doctor(team.root, { env })).targets[0].plugins).toMatchObject([{ name: "ship" }]);
  home.writeAll(HOSTS["claude-code"].disabled());
  expect(await health(elsewhere)).toBe("config-missing");
});
