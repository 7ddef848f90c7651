import { describe, expect, test } from "vitest";
import { BIN, Project, run } from "../support/project.ts";
import { role, running, Team } from "../support/team.ts";

const outsideState = (project) => Object.entries(project.tree()).filter(([path]) => !path.includes(".rolepack/state"));
const propose = (team, files) => team.main().call("change_propose", { reason: "It helps.", files });
const HELPER = { "roles/helper.md": role({ tools: ["read", "shell"] }) };

describe("a proposed change", () => {
  test("shows its diff and rights, and is applied only after a human approves, once", async () => {
    const team = new Team("minimal");
    const before = outsideState(team);
    expect(propose(team, HELPER).approvals).toMatchObject([{ id: "A001", kind: "change", status: "pending" }]);
    const { change } = await team.command("change", "show", "A001");
    expect(change.diff).toContain("+description: A role.");
    expect(change.widens).toContain("The new role helper may run: any command.");
    expect((await team.command("change", "apply", "A001")).error.code).toBe("change-unapproved");
    expect(team.main().respond("approve", "A001").code).toBe("human-only");
    await team.command("approve", "A001");
    expect(run(BIN, ["change", "apply", "A001", "--json"], team.root, { CLAUDECODE: "1" }).error.code).toBe(
      "human-only",
    );
    expect(team.main().mayRun("rolepack change apply A001")).toBe("human-only");
    expect(team.main().mayRun("rolepack change show A001")).toBe("allowed");
    expect(outsideState(team)).toEqual(before);

    expect((await team.command("change", "apply", "A001")).change.status).toBe("applied");
    expect(team.has(".claude/agents/helper.md")).toBe(true);
    expect((await team.command("change", "apply", "A001")).error.code).toBe("change-unapproved");
  });

  test.each([
    ["it does not lint", { "roles/helper.md": role({ reportsTo: "nobody" }) }, () => {}],
    ["its file has changed since", HELPER, (team) => team.write("team/roles/helper.md", role({}))],
    ["the build is blocked", HELPER, (team) => team.write(".claude/agents/helper.md", "Mine.")],
    [
      "its stored text was edited",
      HELPER,
      (team) =>
        team.write(`.rolepack/state/proposals/${Object.keys(team.tree(".rolepack/state/proposals"))[0]}`, role({})),
    ],
  ])("changes nothing if %s", async (_why, files, meddle) => {
    const team = new Team("minimal");
    propose(team, files);
    await team.command("approve", "A001");
    meddle(team);
    const before = outsideState(team);
    expect((await team.command("change", "apply", "A001")).status).toBe(1);
    expect(outsideState(team)).toEqual(before);
  });

  test.each(["../rolepack.config.yaml", "roles/../../x.md", "/etc/x", ".claude/settings.json"])(
    "cannot name %s",
    (path) => {
      expect(propose(new Team("minimal"), { [path]: "x" }).code).toBe("input-invalid");
    },
  );

  test("lists a dropped gate and a dropped review as wider, and a new limit as not", async () => {
    const steps = { work: { role: "writer" }, check: { role: "checker", reviews: "work" } };
    const { team } = running(steps, { governance: { gates: { push: { commands: ["git push"] } } } });
    propose(team, {
      "governance.yaml": "{}",
      "workflows/flow.yaml": "description: A flow.\nsteps: { work: { role: writer } }",
    });
    propose(team, { "roles/writer.md": role({ tools: ["read"] }) });
    expect((await team.command("change", "show", "A001")).change.widens.join("\n")).toMatch(
      /drops the check check.*push/s,
    );
    expect((await team.command("change", "show", "A002")).change.widens).toEqual([]);

    await team.command("approve", "A001");
    expect((await team.command("change", "apply", "A001")).ok).toBe(true);
    expect(team.phases).toEqual({ work: "ready", check: "waiting" });
    propose(team, { "roles/checker.md": null });
    await team.command("approve", "A003");
    expect((await team.command("change", "apply", "A003")).error.message).toContain(
      "The open task T001 needs checker.",
    );
  });
});

test("a lesson from two tasks becomes one proposed skill", async () => {
  const team = new Team("minimal");
  const learn = (conversation, text) => {
    const lead = team.main(conversation);
    lead.call("task_create", { title: conversation });
    lead.call("memory_write", { category: "lessons", text });
    return team.cli("change", "list").changes.length;
  };
  expect([
    learn("a", "Pin the version."),
    learn("a", "Pin the version."),
    learn("b", "pin the version"),
    learn("c", "Pin the version!"),
  ]).toEqual([0, 0, 1, 1]);
  await team.command("approve", "A001");
  expect((await team.command("change", "apply", "A001")).ok).toBe(true);
  expect(Object.keys(team.tree(".claude/skills")).join()).toContain("lesson-pin-the-version");
});

describe("hire", () => {
  const agent = (name, description) =>
    `---\nname: ${name}\ndescription: ${description}\ntools: Read\n---\nBrief of ${name}.\n`;
  const withPool = () =>
    new Project("minimal", {
      "pool/LICENSE": "MIT License\n\nCopyright (c) The pool's authors\n",
      "pool/data/db.md": agent("Database Tuner", "Speeds up slow SQL queries."),
      "pool/art/logo.md": agent("Logo Artist", "Draws logos."),
      "pool/zh/tax.md": agent("税务顾问", "处理报税和发票。"),
    });

  test("adds the best match under a manager, with its source and licence", async () => {
    const project = withPool();
    expect((await project.command("hire", "my queries are slow", "--from", "pool", "--under", "writer")).role).toBe(
      "database-tuner",
    );
    expect(project.read("team/roles/database-tuner.md")).toMatch(
      /pool\/data\/db.md. MIT License.*reportsTo: writer.*Brief of Database/s,
    );
    expect(project.has("team/licenses/pool.txt")).toBe(true);
    expect((await project.command("lint")).ok).toBe(true);
    expect((await project.command("hire", "sql", "--from", "pool")).error.message).toContain("hired already");
  });

  test("changes nothing when it lists, finds nobody or is given an unknown manager", async () => {
    const project = withPool();
    const before = project.tree();
    expect((await project.command("hire", "报税", "--from", "pool", "--list")).candidates[0].title).toBe("税务顾问");
    expect((await project.command("hire", "zebra", "--from", "pool")).status).toBe(1);
    expect((await project.command("hire", "logos", "--from", "pool", "--under", "nobody")).error.code).toBe(
      "role-unknown",
    );
    expect(project.tree()).toEqual(before);
  });
});
