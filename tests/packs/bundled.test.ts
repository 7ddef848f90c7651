import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { build, bundledPacks, compile, init, lint, targetNames } from "../../index.ts";
import { Project, REPO } from "../support/project.ts";
import { Team } from "../support/team.ts";

function started(pack, targets = ["claude-code"]) {
  const project = new Project();
  init(project.root, { pack, targets });
  return project;
}

const teamOf = (pack, checks = undefined) =>
  new Team(undefined, { "rolepack.config.yaml": { pack, targets: ["claude-code"], checks } });
const compiled = {};
const irOf = (pack) => (compiled[pack] ??= compile(started(pack).root).ir);
const SAMPLES = { string: "something", boolean: true };
const sample = (fields) => Object.fromEntries(Object.entries(fields).map(([name, { type }]) => [name, SAMPLES[type]]));

/** Does whatever the task asks next, through the guard, until nothing is left. */
function driveToTheEnd(team, lead, isThere = () => false) {
  for (let move = 0; move < 60 && team.state.state !== "completed"; move++) {
    const { state } = team;
    // Asking for the request takes a snapshot, so it is done only if there is one.
    const request = state.requests.some(({ status }) => status === "pending") ? team.request : undefined;
    const step = state.steps.find(({ phase }) => phase === "ready");
    if (isThere(step, request)) return;
    if (request) {
      expect(request.kind).not.toBe("escalation");
      expect((request.kind === "ask" ? team.answer(request.choices[0]) : team.approve()).code).toBeUndefined();
      continue;
    }
    const { def, entry, id } = step;
    if (def.kind === "run") {
      expect(lead.runLine(def.expect === "failure" ? 1 : 0).code).toBeUndefined();
      continue;
    }
    const worker = def.role === state.lead ? lead : lead.start(def.role, id);
    expect(worker.message).toBeUndefined();
    for (const path of (entry.produces ?? []).map((glob) => glob.replace("*", id))) {
      expect(worker.mayWrite(team.path(path))).toBe("allowed");
      team.write(path, id);
    }
    if (entry.brief.includes("decision_record"))
      worker.call("decision_record", { title: "Go", options: ["yes", "no"], chosen: "yes", reason: "It pays." });
    const verdict = def.reviews ? "approve" : undefined;
    expect(worker.submit(id, { verdict, output: sample(def.output) }).message).toBeUndefined();
    worker.end?.();
  }
}

function opened(pack, workflow, checks = undefined) {
  const team = teamOf(pack, checks);
  const lead = team.main();
  const input = sample(lead.context.project.policy.workflows[workflow].input);
  expect(lead.call("task_create", { workflow, input }).message).toBeUndefined();
  return { team, lead };
}

test("five packs are bundled", () => {
  expect(bundledPacks()).toEqual(["company", "executive", "pipeline", "sop", "starter"]);
});

describe.each(bundledPacks())("%s", (pack) => {
  test("lints with no warning, and builds for every target", async () => {
    const { root } = started(pack, targetNames);
    expect((await lint(root)).diagnostics).toEqual([]);
    expect(build(root).diagnostics).toEqual([]);
    expect(build(root, { check: true }).changes).toEqual([]);
  });

  test("every role has limited tools, a brief of a page or less, and answers in the user's language", () => {
    for (const { name, tools, body } of irOf(pack).roles) {
      expect(tools, name).toBeDefined();
      expect(body.split(/\s+/).length, name).toBeLessThan(450);
      expect(body, name).toMatch(/language/);
    }
  });

  const workflows = readdirSync(join(REPO, "packs", pack, "workflows")).map((file) => file.replace(".yaml", ""));
  test.each(workflows)("the workflow %s runs to a verified end", (workflow) => {
    const { team, lead } = opened(pack, workflow, { test: "make test" });
    driveToTheEnd(team, lead);
    expect(team.receipt).toMatchObject({ status: "verified", task: { state: "completed" }, skippedChecks: [] });
  });

  test("every approval has a way back", () => {
    const approvals = irOf(pack).workflows.flatMap(({ steps }) => steps.filter(({ kind }) => kind === "approval"));
    expect(approvals.filter(({ onFail }) => onFail === undefined)).toEqual([]);
  });
});

test.each([
  ["starter", "change", "build"],
  ["starter", "fix", "build"],
  ["starter", "test-first", "build"],
  ["starter", "review-changes", "repair"],
  ["company", "enterprise-feature", "build"],
  ["company", "incident", "repair"],
  ["company", "startup-mvp", "build"],
  ["executive", "deliver", "build"],
  ["pipeline", "deliver", "build"],
  ["pipeline", "solve", "build"],
])("%s's %s sends failing checks to %s, and skips them if there are none", (pack, workflow, step) => {
  const { team, lead } = opened(pack, workflow, { test: "make test", lint: "make lint" });
  driveToTheEnd(team, lead, (ready) => ready?.id === "checks");
  expect(lead.runLine(2).line).toBe("make test && make lint");
  expect(team.phases[step]).toBe("ready");

  const bare = opened(pack, workflow);
  driveToTheEnd(bare.team, bare.lead);
  expect(bare.team.receipt).toMatchObject({ status: "verified", skippedChecks: expect.arrayContaining(["checks"]) });
});

test("a rejected deploy of an incident goes back to the repair, with the reason", () => {
  const { team, lead } = opened("company", "incident");
  driveToTheEnd(team, lead, (_step, request) => request?.kind === "approval");
  team.human.respond("reject", team.request.id, "It needs a migration.");
  expect(lead.start("tech-lead", "repair").prompt).toContain("It needs a migration.");
});

test("test-first sends back tests that pass already", () => {
  const { team, lead } = opened("starter", "test-first", { test: "make test" });
  driveToTheEnd(team, lead, (ready) => ready.id === "failing");
  lead.runLine(0);
  expect(lead.start("builder", "tests").prompt).toContain("must fail at this point, but it passed");
});

test("no two roles share a fifth of their wording", () => {
  const phrases = (body) => {
    const words = body
      .replace(/^#.*/gm, "")
      .toLowerCase()
      .match(/[a-z]+/g);
    return new Set(words.slice(3).map((_, index) => words.slice(index, index + 4).join(" ")));
  };
  const roles = bundledPacks().flatMap((pack) => irOf(pack).roles.map(({ name, body }) => [name, phrases(body)]));
  for (const [index, [name, mine]] of roles.entries()) {
    for (const [other, theirs] of roles.slice(0, index))
      expect([...mine].filter((each) => theirs.has(each)).length / mine.size, `${name}, ${other}`).toBeLessThan(0.2);
  }
});

test.each([
  ["company", "strategist", "product-manager", "red-team"],
  ["executive", "research-chief", "principal-engineer", "governor"],
])("%s: a level 3 task needs its %s's work approved, not by the %s but by the %s", (pack, author, other, judge) => {
  const team = teamOf(pack);
  const lead = team.main();
  const done = (step, role, reviews) => {
    expect(lead.call("step_assign", { step, role, reviews, brief: "Do it." }).message).toBeUndefined();
    expect(lead.start(role, step).submit(step, { verdict: reviews && "approve" }).message).toBeUndefined();
  };
  lead.call("task_create", { title: "Raise the price" });
  lead.call("task_assess", { level: 3, reason: "Money." });
  lead.call("task_move", { to: "in_execution" });
  lead.call("decision_record", { title: "Price", options: ["up", "same"], chosen: "up", reason: "Costs." });
  done("work", author);
  done("peer", other, "work");
  expect(lead.call("task_move", { to: "completed" }).code).toBe("guard-unmet");
  done("final", judge, "work");
  expect(lead.call("task_move", { to: "completed" }).task.state).toBe("completed");
});

test("company staffs 3, 9 or all 20 roles", () => {
  const { roles, profiles } = irOf("company");
  expect(roles).toHaveLength(21);
  expect(profiles.map((profile) => profile.roles?.length ?? "all")).toEqual([3, 9, "all"]);
});

test("the examples in sop's skills make a weekly job that lints, once proposed and approved", async () => {
  const project = started("sop").build();
  const example = (skill) => /^```\w*\n(.*?)^```/ms.exec(project.read(`team/skills/${skill}/SKILL.md`))[1];
  const files = {
    "workflows/weekly.yaml": example("create-workflow"),
    "roles/reporter.md": example("create-role"),
    "skills/list-changes/SKILL.md": example("create-skill"),
  };
  await project.command("change", "propose", "--as", "author", "--reason", "Weekly.", "--files", JSON.stringify(files));
  await project.command("approve", "A001");
  expect((await project.command("change", "apply", "A001")).change.widens.join("\n")).toContain(
    "weekly starts by itself",
  );
  expect((await lint(project.root)).diagnostics).toEqual([]);
  expect(project.has(".claude/agents/reporter.md")).toBe(true);
});

test("test-first freezes the approved tests, and their failing run casts no doubt on the receipt", () => {
  const { team, lead } = opened("starter", "test-first", { test: "sh a.test.sh" });
  const build = (step, path, text) => {
    const builder = lead.start("builder", step);
    const ruling = builder.judge({ kind: "write", paths: [team.path(path)] });
    team.write(path, text);
    builder.finish(ruling.id);
    return builder;
  };
  build("tests", "a.test.sh", "test -f a.js\n").submit("tests");
  lead.runLineForReal();
  lead.start("reviewer", "tests-review").submit("tests-review", { verdict: "approve" });
  const builder = build("build", "a.js", "");
  expect(builder.mayWrite(team.path("a.test.sh"))).toBe("file-frozen");
  builder.submit("build");
  lead.runLineForReal();
  lead.start("reviewer", "build-review").submit("build-review", { verdict: "approve" });
  expect(team.receipt).toMatchObject({ status: "verified", reasons: [], unreviewed: [] });
  expect(team.receipt.checks.map(({ changedAfter }) => changedAfter)).toEqual([[], []]);
});

test("review-changes shows the reviewer what was changed before the task, and gives a receipt for it", () => {
  const team = teamOf("starter").commit().write("a.js", "made with no task\n");
  const lead = team.main();
  lead.call("task_create", { workflow: "review-changes" });
  const reviewer = lead.start("reviewer", "review");
  expect(reviewer.prompt).toContain("+made with no task");
  reviewer.submit("review", { verdict: "approve" });
  expect(team.receipt).toMatchObject({ status: "verified", unreviewed: [] });
  expect(Object.keys(team.receipt.reviewed)).toEqual(["a.js"]);
});
