/** When a gate applies, and how far its approval reaches. */
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { compile } from "../../index.ts";
import { governed } from "../support/gates.ts";
import { claudeHook, codeIn, typed } from "../support/hooks.ts";
import { Project } from "../support/project.ts";
import { role } from "../support/team.ts";

describe("a gate with a condition", () => {
  const gate = (when) => ({ gates: { held: { decision: "deny", commands: ["git push"], when } } });

  test("lets a push through only once the checks have passed on the files as they are", () => {
    const config = "pack: ./team\ntargets: [claude-code]\nchecks: { test: npm test }\n";
    const team = governed(gate("!tree.checked"), { "rolepack.config.yaml": config }).commit();
    const bash = (event, command, id = crypto.randomUUID()) =>
      codeIn(
        claudeHook(team, "PreToolUse.main-bash", {
          hook_event_name: event,
          tool_input: { command },
          tool_use_id: id,
          tool_response: { stdout: "" },
        }),
      );
    const push = (before = "") => bash("PreToolUse", `${before}git push`);
    expect(push()).toBe("gate-denied");
    for (const event of ["PreToolUse", "PostToolUse"]) bash(event, "npm test", "check");
    expect([push(), push("echo x > a.txt && ")]).toEqual(["allowed", "gate-denied"]);
    team.write("a.txt", "x");
    expect(push()).toBe("gate-denied");
  });

  test("sees the open task, or an empty one", () => {
    const main = governed(gate('task.id == "" || task.level > 1')).main();
    expect(main.mayRun("git push")).toBe("gate-denied");
    main.call("task_create", { title: "Small" });
    expect(main.mayRun("git push")).toBe("not-step-owner");
  });

  test.each(["tree.chekced", "tree.unreviewed", "input.goal"])("is refused %s", (when) => {
    const project = new Project("minimal", { "team/governance.yaml": stringify(gate(when)) });
    expect(compile(project.root).diagnostics.map(({ code }) => code)).toEqual(["expression-invalid"]);
  });
});

describe("an approval for a task", () => {
  function asked() {
    const team = governed({ presets: { publish: "ask" } }, { "team/roles/second.md": role({}) }).commit();
    const lead = team.main("claude-code:one");
    lead.call("task_create", { title: "Release" });
    for (const name of ["writer", "second"]) lead.call("step_assign", { step: name, role: name, brief: "Release it." });
    const writer = lead.start("writer");
    expect(writer.mayRun("git push")).toBe("gate");
    return { team, lead, writer };
  }

  test.each([
    ["--for task", (team) => team.cli("approve", "A001", "--for", "task")],
    ["/approve A001 task", (team) => typed(team, "/approve A001 task")],
    ["/approve A001 for the rest of this task", (team) => typed(team, "/approve A001 for the rest of this task")],
  ])("by %s holds for that role and that gate, until the task ends", (_how, approve) => {
    const { team, lead, writer } = asked();
    expect(approve(team).stdout).toContain("writer may now pass the gate publish until T001 ends");
    team.write("changed.txt", "meanwhile");
    expect(["git push", "git push --tags", "npm publish"].map((each) => writer.mayRun(each))).toEqual([
      "allowed",
      "allowed",
      "allowed",
    ]);
    expect(writer.mayRun("git push --force")).toBe("gate");
    team.human.respond("reject", "A002");
    writer.submit("writer");
    expect(lead.start("second").mayRun("git push")).toBe("gate");
    team.human.cancel();
    expect(team.as("writer").mayRun("git push")).toBe("gate");
  });

  test("is not read into any other note, and the user is told so", () => {
    const { team, writer } = asked();
    expect(typed(team, "/approve A001 and from now on").stdout).toContain("no wider scope");
    expect([writer.mayRun("git push"), writer.mayRun("git push")]).toEqual(["allowed", "gate"]);
  });

  test("is refused for a request that belongs to no task", async () => {
    const team = governed({ presets: { publish: "ask" } });
    team.main().mayRun("git push");
    expect((await team.command("approve", "A001", "--for", "task")).error.message).toContain("belongs to no task");
    expect(team.main().mayRun("git push")).toBe("gate");
  });
});
