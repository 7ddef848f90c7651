/** `try` and `report`, which tell what the gates would do and have done. */
import { expect, test } from "vitest";
import { governed } from "../support/gates.ts";
import { claudeHook, codeIn } from "../support/hooks.ts";
import { role } from "../support/team.ts";

test("try says what would happen, by the pack as written, and records nothing", async () => {
  const team = governed({ presets: { publish: "ask" } }, { "team/roles/fetcher.md": role({ tools: ["web"] }) });
  const tried = (...args) =>
    team.command("try", ...args).then(({ status, decision, rule }) => [status, decision, rule]);
  expect(await tried("--command", "git push")).toEqual([0, "ask", "publish"]);
  expect(await tried("--as", "checker", "--write", "a.txt")).toEqual([0, "deny", "tool-limit"]);
  expect(await tried("--as", "fetcher", "--web", "https://example.com")).toEqual([0, "allow", null]);
  expect(await tried("--read", ".env")).toEqual([0, "ask", "secrets"]);
  expect([
    (await team.command("try")).status,
    (await team.command("try", "--as", "nobody", "--read", "a")).error.code,
  ]).toEqual([2, "role-unknown"]);
  team.write("team/governance.yaml", "presets: { publish: deny }\n");
  expect((await team.commandText("try", "--command", "git push")).stdout).toMatch(
    /^deny \(publish, from minimal\).*Run `rolepack build`/s,
  );
  expect(team.shim("try", "--command", "git push").decision).toBe("ask");
  expect((await team.command("report")).rules).toEqual([]);
});

test("report counts by rule and role, with what `enforce: warn` let through and how long approvals waited", async () => {
  const team = governed({ presets: { publish: "ask" } });
  const bash = (command) =>
    claudeHook(team, "PreToolUse.main-bash", { tool_input: { command }, tool_use_id: crypto.randomUUID() });
  bash("git push");
  team.shim("approve", "A001");
  team.write("rolepack.config.yaml", "pack: ./team\ntargets: [claude-code]\nenforce: warn\n").build();
  expect(["git push --tags", "cat .env", "rm .rolepack/policy.json"].map((each) => codeIn(bash(each)))).toEqual([
    "allowed",
    "allowed",
    "allowed",
  ]);
  const { rules, approvals } = await team.command("report", "--since", "1h");
  expect(rules).toEqual([
    { rule: "publish", count: 2, wouldRefuse: 1, roles: { lead: 2 } },
    { rule: "protected-file", count: 1, wouldRefuse: 1, roles: { lead: 1 } },
    { rule: "secrets", count: 1, wouldRefuse: 1, roles: { lead: 1 } },
  ]);
  expect(approvals).toMatchObject([{ rule: "publish", count: 1, approved: 1, medianWaitMs: expect.any(Number) }]);
  expect([
    (await team.command("report", "--since", "2999-01-01")).rules,
    (await team.command("report", "--since", "soon")).status,
  ]).toEqual([[], 2]);
});
