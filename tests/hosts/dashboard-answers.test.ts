/** Answering requests and steering tasks on the page. Each test stands for one kind of fault. */
import { expect, test } from "vitest";
import { eventually, named, optionsOf, shareBrowser, shows, visit } from "../dashboard/browser.ts";
import { EDITED, flowOf, RELEASE, Workshop } from "../dashboard/support.ts";
import { role } from "../support/team.ts";

shareBrowser();

const REVIEWED = { build: RELEASE.build, review: RELEASE.review };

test("an approval with no files shows the diff, the checks and the verdicts", async () => {
  const site = new Workshop().open().untilRelease();
  const { article } = await visit(site);
  await shows(
    article("A001"),
    "Release this change?",
    /src\/app\.js.*line 7.*const limit = 100;/s,
    `Check test (npm test) passed on tree ${site.receipt.checks[0].tree.slice(0, 12)}`,
    /reviewer approved step build\s+It does what was asked\./,
    "No changed file is unreviewed.",
  );
  site.write("notes.txt", "Mine.\n");
  await shows(article("A002"), "but 1 file changed afterwards", /Unreviewed: 1 file\s+notes\.txt/, "Mine.");
});

test("a level 5 risk and a missing decision are shown as holding their task, with their controls", async () => {
  const site = new Workshop({ steps: REVIEWED }).open();
  site.lead.call("task_assess", { level: 3 });
  site.lead.call("risk_record", { title: "Data loss", probability: 5, impact: 5 });
  const { region, submit } = await visit(site);
  await shows(region("Waiting for you"), 'Risk R001, "Data loss", is level 5.');
  site.buildStep();
  site.reviewStep();
  await shows(region("Waiting for you"), /A level 3 task needs a decision\.$/m);
  await submit("Update R001", { Probability: "1" });
  await submit("Record a decision", {
    "What had to be decided": "Limit",
    "What was chosen": "100",
    Why: "It is enough.",
  });
  await shows(region("Waiting for you"), "Nothing waits for you.");
  expect(site.receipt.status).toBe("verified");
});

test("of two proposals on one file, the second is stale, is not approved, and is still shown", async () => {
  const site = new Workshop();
  const [first, second, third] = ["One", "Two", "Three"].map((word) =>
    site.propose("roles/scout.md", `${site.read("team/roles/scout.md")}${word}.\n`),
  );
  site.human.respond("approve", third);
  const { article, press, dialog, submit } = await visit(site);
  await shows(article(third), "It is approved, and has not been applied.");
  await press("Approve and apply", article(second));
  site.human.respond("approve", first);
  expect(site.cli("change", "apply", first).status).toBe(0);
  await article(first).waitFor({ state: "detached" });
  await press("Confirm: Approve and apply");
  await shows(dialog, "roles/scout.md has changed since it was proposed.");
  await press("Close");

  for (const id of [second, third]) {
    await shows(article(id), "It is stale, and cannot be applied.");
    expect(await article(id).getByRole("button").allInnerTexts()).toEqual(["Reject"]);
  }
  const statuses = () => site.cli("change", "list").changes.map(({ status }) => status);
  expect(statuses()).toEqual(["applied", "pending", "approved"]);
  await press("Reject", article(third));
  await article(third).waitFor({ state: "detached" });

  const fourth = site.propose("roles/docs.md", role({ tools: ["read"] }));
  await submit("Approve and apply", {}, article(fourth));
  expect([statuses(), site.has(".claude/agents/docs.md")]).toEqual([
    ["applied", "pending", "rejected", "applied"],
    true,
  ]);
});

test("a new step for a task that has closed meanwhile is refused, and goes to no other", async () => {
  const site = new Workshop();
  for (const title of ["First", "Second"]) site.human.call("task_create", { title });
  const { region, fill, press } = await visit(site, "team");
  const form = region("New step");
  await fill(form, { Task: "T001", "Step name": "look", Role: "scout", Brief: "Look around." });
  site.human.cancel();
  await shows(form, "T001 (takes no new step now)");
  await press("Add a step");
  await shows(form.getByRole("alert"), "T001 is cancelled, so nothing was changed.");
  expect(site.tasks.map(({ steps }) => steps.length)).toEqual([0, 0]);

  await fill(form, { Task: "T002" });
  await press("Add a step");
  await eventually(() => site.tasks[1].steps.map(({ id, def }) => [id, def.brief])).toEqual([["look", "Look around."]]);
});

test("a note outlasts a new request and a reload, and is recorded with the approval", async () => {
  const site = new Workshop().open().untilRelease();
  const { page, article, submit, notice } = await visit(site);
  await page.getByLabel("Note or reason").fill("Ship it ");
  site.write("src/app.js", `${EDITED}more\n`);
  await shows(article("A002"), "What A001 was about has changed");
  await page.keyboard.type("on Monday.");
  await page.reload();
  expect(await page.getByLabel("Note or reason").inputValue()).toBe("Ship it on Monday.");
  await submit("Approve");
  await shows(notice, "A002 is approved. T001 is completed.");
  expect(site.receipt.approvals[1]).toMatchObject({ status: "approved", answer: "Ship it on Monday." });

  site.open("Another", "two").lead.start("builder").submit("build", { blocked: "Which limit?" });
  await page.getByLabel("Your answer").fill("Half a thought");
  site.human.respond("answer", "A003", "Ten.");
  await shows(named(page, "region", "Not sent"), /A003.*Half a thought/s);
});

test("a task that is opened with no title is named after its input, which its page shows", async () => {
  const site = new Workshop();
  site.human.call("task_create", { workflow: "survey", input: { packages: ["api", "web"] } });
  const { region, fill, press, notice, go, article } = await visit(site, "team");
  await fill(region("New task"), { Workflow: "flow", Goal: "Limit the uploads\nto 100 MB each." });
  await press("Open a task");
  await shows(notice, "T002 is open. No agent has T002 yet. Type /task resume T002 in Claude Code");
  await go("");
  await shows(article("T001"), "offer to fix the weak ones: api, web");
  await shows(article("T002"), /^T002 Limit the uploads$/m);
  await go("task/T002");
  await shows(region("Input"), /goal\s+Limit the uploads\nto 100 MB each\./);
});

test("a form is made from the schema, offers only what can work, and speaks to a person", async () => {
  const input = {
    goal: { type: "string" },
    stage: { enum: ["test", "live"] },
    copies: { type: "integer", minimum: 1, maximum: 3 },
    dryRun: { type: "boolean", default: true },
    paths: { type: "array", items: { type: "string" }, minItems: 2 },
    owner: { type: "object", properties: { team: { type: "string" } }, required: ["team"] },
  };
  const governance = { requireTask: ["flow"] };
  const site = new Workshop({ files: { ...flowOf(REVIEWED, input), "team/governance.yaml": governance } });
  const { page, region, fill, press, go, dialog, notice } = await visit(site, "team");
  const form = region("New task");
  await fill(form, { Goal: "Copy it", Stage: "live", Copies: "2", "Dry run": "No", Paths: "a", Team: "web" });
  expect(await optionsOf(form.getByLabel("Workflow"))).toEqual(["flow"]);
  await press("Open a task");
  await shows(form.getByRole("alert"), /^The input for flow is wrong: paths must NOT have fewer than 2 items\.$/);
  await fill(form, { Paths: "a\n b\n" });
  await press("Open a task");
  await shows(notice, "T001 is open.");
  expect(site.state.input).toEqual({
    goal: "Copy it",
    stage: "live",
    copies: 2,
    dryRun: false,
    paths: ["a", "b"],
    owner: { team: "web" },
  });
  await shows(region("New step"), "No open task takes a new step.");

  site.lead = site.main();
  site.lead.call("task_resume", { task: "T001" });
  site.buildStep();
  site.write("late.txt", "Mine.\n");
  site.lead.call("risk_record", { title: "Loss", probability: 5, impact: 5 });
  site.reviewStep();
  await go("task/T001");
  await press("Add a step", region("Steps"));
  await fill(dialog, { "What it reviews": "Step build" });
  expect(await optionsOf(dialog.getByLabel("Kind"))).toEqual(["A review"]);
  expect(await optionsOf(dialog.getByLabel("Role"))).toEqual(["lead", "planner", "reviewer", "scout"]);
  expect(await named(page, "button", "Complete the task").count()).toBe(0);
});

test("a double-click on Pause pauses once, and Override is explained and confirmed", async () => {
  const site = new Workshop({ steps: { build: RELEASE.build, test: { run: "npm test" } } }).open();
  const { page, press, dialog, submit, article } = await visit(site, "task/T001");
  await named(page, "button", "Pause").dblclick({ delay: 120 });
  // However slowly it follows, the second click of a double-click is no new command.
  await named(page, "button", "Resume").hover();
  await eventually(() => named(page, "button", "Resume").isEnabled()).toBe(true);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect(await named(page, "button", "Resume").isEnabled()).toBe(true);
  expect([site.state.paused, site.receipt.pauses]).toEqual([true, 1]);
  await press("Resume");
  await named(page, "button", "Pause").waitFor();

  site.buildStep();
  site.lead.runLine(1, "1 test failed");
  await shows(article("A001"), "Check test (npm test) failed");
  await named(page, "button", "Override").dblclick();
  await shows(dialog, "Step test counts as passed although it did not", "cannot be undone");
  await press("Close");
  expect(site.task.state).toBe("escalated");
  await submit("Override");
  expect(site.receipt.overrides).toEqual(["test"]);
});
