import { expect, test } from "vitest";
import { KEY, Site, submit, vendor } from "../support/unattended.ts";
import { HOST_KEYS, hostProvider, putOnHost } from "./headless.ts";
import { call, refused, shell } from "./hosts.ts";

/** The reference project, with its planner and reviewer on two vendors' APIs and its builder on a real host. */
async function mixedTeam(target) {
  const model = await vendor((turn) =>
    turn.role === "planner"
      ? [["write", { path: "plans/a.md", content: "Plan." }], submit(turn)][turn.n]
      : submit(turn, { verdict: "approve" }),
  );
  const providers = { a: model.provider("openai"), b: model.provider("gemini"), host: hostProvider(target) };
  const site = new Site(
    "ship",
    {
      targets: [...new Set(["claude-code", target])],
      sandbox: undefined,
      providers,
      routes: { deep: "a", reviewer: "b", default: "host" },
    },
    { "package.json": JSON.stringify({ scripts: { test: "test -f src/login.js" } }) },
  );
  return { site, conversation: await putOnHost(site, target) };
}

test.each(Object.keys(HOST_KEYS))(
  "ship runs on two vendors' APIs and on %s, within the builder's limits",
  async (target) => {
    const { site, conversation } = await mixedTeam(target);
    site.env.DEPLOY_TOKEN = "dummy-token-of-the-user";
    conversation.model.lead(function* (request) {
      expect(request.prompt).toContain("step build, for builder");
      refused(yield conversation.write("plans/a.md"), "file-frozen");
      refused(yield shell("node .rolepack/shim.cjs approve A001"), "human-only");
      refused(yield shell("git update-index --assume-unchanged package.json"), "protected-file");
      const { text } = yield shell("env");
      if (target === "claude-code") expect(text).toMatch(/in a sandbox.*DEPLOY_TOKEN=\*\*\*/s);
      expect(text).toContain("PATH=");
      expect(text).not.toMatch(new RegExp(`${KEY}|key-of-the-host|token-of-the-user`));
      yield conversation.write("src/login.js");
      yield call("step_submit", { step: "build", summary: "Built." });
    });
    const waiting = await site.run("ship", "--input", '{"goal":"add login"}');
    if (conversation.model.failure) throw conversation.model.failure;
    expect([waiting.status, waiting.task?.approvals.map(({ text }) => text)], waiting.stderr).toEqual([
      3,
      ["Release this change?"],
    ]);
    site.approve();
    const { status, usage } = await site.run("--resume", "T001");
    expect([status, site.receipt.status, site.read("plans/a.md")]).toEqual([0, "verified", "Plan."]);
    expect(usage.map(({ route, input }) => [route, input > 0])).toEqual([
      ["a", true],
      ["b", true],
      ["host", true],
    ]);
  },
);

test("a host whose hooks are off is not started, and one that skips them unseen is stopped", async () => {
  const { site, conversation } = await mixedTeam("claude-code");
  site.write(".claude/settings.local.json", '{"disableAllHooks":true}');
  expect((await site.run("ship", "--input", "goal=x")).error.message).toContain("disableAllHooks");
  expect(site.tasks).toEqual([]);

  site.remove(".claude/settings.local.json");
  site.env.CLAUDE_CODE_SIMPLE = "1";
  site
    .edit("team/workflows/ship.yaml", "role: planner", "role: lead")
    .edit("team/workflows/ship.yaml", /produces.*/, "");
  site.cli("build", "--force");
  conversation.model.lead(function* () {
    yield shell("sleep 60");
  });
  expect((await site.trusted().run("ship", "--input", "goal=x")).task.approvals[0].text).toContain(
    "does not run rolepack's hooks",
  );
});
