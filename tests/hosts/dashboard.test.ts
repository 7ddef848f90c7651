import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { expect, test } from "vitest";
import { browse, eventually, named, optionsOf, shareBrowser, shows, visit } from "../dashboard/browser.ts";
import { busySite, EDITED, RELEASE, serve, Workshop } from "../dashboard/support.ts";
import { lines } from "../support/repository.ts";

shareBrowser();

/** Each view, with a text that shows it to be fully loaded. */
const VIEWS = {
  "": "It widens these rights",
  "request/A001": "Release this change?",
  "task/T001": "Weak passwords",
  "task/T001/changes": "The whole task",
  team: "Organisation",
  hosts: "Who enforces each rule",
  report: "Refusals by rule over time",
  search: "Session store",
};
const MARKUP = '</script><img src=x onerror="document.title=1">';

test("each kind of request is answered by its buttons, and a change from elsewhere arrives by itself", async () => {
  const { site, ship } = busySite();
  const { page, region, article, press, submit } = await visit(site);
  await shows(article("A001"), "Add a session table.");
  await submit("Approve", {}, article("A001"));
  await named(region("Done"), "article", "T001").waitFor();
  expect(site.receipt.status).toBe("verified");

  // A note that reads like a scope gives none.
  await article("A002").getByLabel("Note or reason").fill("task");
  await submit("Approve", {}, article("A002"));
  const builder = ship("push", "Push it", "build");
  builder.mayRun("git push origin one");
  await submit("Approve for this task", {}, article("A005"));
  expect([site.tasks[1].requests[0].scope, builder.mayRun("git push origin two")]).toEqual([undefined, "allowed"]);

  site.human.call("task_move", { task: "T004", to: "escalated", reason: "Stuck." });
  site.human.call("risk_record", { task: "T006", title: "Lock-in", probability: 4, impact: 4 });
  await article("R002").waitFor();
  await press("Go on", article("A006"));
  await press("Reject", article("R002"));
  await article("R002").waitFor({ state: "detached" });
  await named(page, "article", "T006").getByRole("link").click();
  await submit("Accept R002 after all");
  expect([site.tasks[3].state, site.receiptOf("T006").risks[0].accepted]).toEqual(["in_execution", true]);
});

test("a change that is out of bounds is shown, and can be put back", async () => {
  const site = new Workshop({
    files: { "team/governance.yaml": { gates: { app: { writes: ["src/app.js"] } } } },
  }).open();
  const builder = site.lead.start("builder");
  const { id } = builder.judge({ kind: "shell", command: "./script" });
  site.write("src/app.js", EDITED);
  builder.finish(id);
  const { article, submit, notice } = await visit(site);
  await shows(article("A001"), "Out of bounds", "const limit = 100;");
  await submit("Put the files back");
  await shows(notice, "Put back: src/app.js. What stood there is kept in");
  expect(site.read("src/app.js")).toBe(lines(40));
});

test("a task's page shows each step's diff, and does what the command line does", async () => {
  const site = new Workshop({ files: { "package.json": '{ "scripts": { "test": "exit 0" } }' } }).open();
  site.buildStep({ "src/app.js": EDITED, "src/new.js": "fresh\n" });
  site.write("mine.txt", "Mine.\n");
  site.lead.call("memory_write", { text: "The old limit was 10." });
  const { page, region, submit, press, dialog, go, main, notice } = await visit(site, "task/T001");
  await shows(region("Where it stands"), "Step test is ready to run npm test.");
  await shows(region("Notes"), "The old limit was 10.");
  await submit("Run test");
  await shows(region("Where it stands"), "Step review is ready for reviewer.");
  await submit("Set the level", { Level: "1" });
  await submit("Record a risk", { "What could go wrong": "Big files", Probability: "2", Impact: "2" });
  await submit("Record a decision", {
    "What had to be decided": "Unit",
    "What was chosen": "MB",
    Why: "Usual.",
    "What must be true for it to be right": "Small files",
  });
  await submit("Add to D001", {
    "What to add": "Whether an assumption held",
    Assumption: "1",
    "What became of it": "refuted",
  });
  await submit("Send a message", { To: "reviewer", Message: "Mind the unit." });
  await submit("Change the state", { "New state": "blocked", Why: "Legal has to look." });
  await shows(region("Where it stands"), "It is marked as blocked: Legal has to look.");
  await submit("Change the state", { "New state": "in_execution" }, region("Where it stands"));
  expect(site.task).toMatchObject({
    level: 1,
    state: "in_execution",
    risks: [{ level: 1 }],
    decisions: [{ needsReview: true }],
  });
  expect(site.state.messages).toMatchObject([{ to: "reviewer", text: "Mind the unit." }]);

  await named(page, "listitem", "Step build").getByRole("link").click();
  await shows(main, "2 files", "const limit = 100;", "fresh");
  expect(await main.innerText()).not.toContain("Mine.");
  await submit("Undo build");
  expect([site.read("src/app.js"), site.has("src/new.js"), site.has("mine.txt")]).toEqual([lines(40), false, true]);

  await go("task/T001");
  await press("Send back");
  expect(await optionsOf(dialog.getByLabel("Step"))).toEqual([
    "build (builder)",
    "test (npm test)",
    "review (reviewer)",
  ]);
  await press("Send back", dialog);
  await shows(dialog.getByRole("alert"), "Write a note, or comment on a line.");
  await dialog.getByLabel("Note").fill("Start anew.");
  await press("Send back", dialog);
  await shows(notice, "T001 is back at step build.");
  expect(site.buildStep()).toContain("Start anew.");
  await submit("Cancel the task");
  await press("Export the receipt");
  await shows(notice, "Wrote .rolepack/receipts/tasks/T001-");
  expect(Object.keys(site.tree(".rolepack/receipts/tasks"))).toHaveLength(1);
});

test("a receipt with unreviewed files stands out on the board, and the report charts refusals", async () => {
  const site = new Workshop({ steps: { build: RELEASE.build, review: RELEASE.review } }).open();
  site.buildStep();
  const reviewer = site.lead.start("reviewer");
  for (const path of ["a.js", "b.js"]) reviewer.mayWrite(path);
  site.main("other").mayRun("git push");
  site.write("late.txt", "Late.\n");
  reviewer.submit("review", { verdict: "approve" });
  const { page, article, submit, go, region, press } = await visit(site);
  await shows(article("T001 is held up"), "No review has seen these files as they are now: late.txt.");
  await submit("Complete the task");
  await shows(article("T001"), "unreviewed files");

  await go("report");
  const lastBar = () => page.getByRole("figure").locator("li:has(.stack > div)").last().getAttribute("title");
  const { rules } = site.cli("report");
  expect(rules.map(({ count }) => count)).toEqual([2, 1]);
  await eventually(lastBar).toContain(`${rules[0].rule} 2, publish 1`);
  await press("publish", region("Stopped calls by rule"));
  await press("30 days");
  await eventually(lastBar).toMatch(/: publish 1$/);
  expect(page.url()).toContain("#/report?rule=publish&since=30d");
});

test("a long diff is commented on and sent back by keyboard alone", async () => {
  const site = new Workshop()
    .open()
    .untilRelease({ "src/app.js": EDITED, "src/big.js": lines(3000), "src/ü b.js": "x\n" });
  const { page, region, dialog, notice } = await visit(site, "request/A001");
  const tabTo = async (locator, key = "Tab") => {
    await locator.waitFor();
    for (let presses = 0; !(await locator.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(25);
      await page.keyboard.press(key);
    }
  };
  const lineButton = (line, path) => page.locator(`[aria-label="Comment on ${line} of ${path}"]`);
  await shows(region("The change, in A001"), "3 files +3002 −1", "src/ü b.js");
  await tabTo(lineButton("line 4", "src/app.js"));
  await tabTo(lineButton("removed line 7", "src/app.js"), "ArrowDown");
  await page.keyboard.press("Enter");
  await tabTo(page.getByLabel("Your comment on removed line 7"), "Shift");
  await page.keyboard.type("Keep this.");
  await tabTo(named(page, "button", "Send back"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await tabTo(named(dialog, "button", "Send back"));
  await page.keyboard.press("Enter");
  await shows(notice, "T001 is back at step build.");
  expect(site.receipt.approvals[0]).toMatchObject({ status: "rejected", channel: "dashboard" });
  expect(site.buildStep()).toContain("src/app.js:7 (a removed line, by its old number): Keep this.");

  site.lead.runLine(0);
  site.reviewStep();
  await named(page, "link", "A002").click();
  expect(await lineButton("line 3000", "src/big.js").count()).toBe(0);
  await page.locator("summary", { hasText: "src/big.js" }).click();
  await lineButton("line 3000", "src/big.js").waitFor();
});

test.each([
  ["light", 1280, "rgb(245, 246, 248)"],
  ["dark", 360, "rgb(18, 21, 26)"],
])(
  "in %s, at a width of %d, no view overflows and axe finds nothing serious",
  async (colorScheme, width, background) => {
    const { site } = busySite();
    site.human.call("task_progress", { message: "x".repeat(300) });
    const { page, main, go, press, comment } = await visit(site, "", { colorScheme, viewport: { width, height: 700 } });
    await page.evaluate(axe.source);
    const check = async (name) => {
      const found = await page.evaluate(async () => {
        const { violations } = await window.axe.run({ resultTypes: ["violations"] });
        const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
        const faults = serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
        return [faults, document.documentElement.scrollWidth, getComputedStyle(document.body).backgroundColor];
      });
      expect(found, name).toEqual([[], width, background]);
    };
    for (const [place, text] of Object.entries(VIEWS)) {
      await go(place);
      await shows(main, text);
      await eventually(() => main.innerText()).not.toContain("Loading…");
      await check(place);
    }
    await go("request/A001");
    await comment("plans/login.md", "line 3", "Which table?");
    await check("a comment");
    await press("Send back");
    await check("a dialog");
  },
);

test("live and exported, an agent's text stays text, and one damaged task hides no other", async () => {
  const { site } = busySite();
  site.write("plans/login.md", `${MARKUP}\nA session table.\n`);
  site.human.call("task_create", { title: `${MARKUP}\u202e` });
  site.edit(".rolepack/state/tasks/T002/000002.json", "planner", "builder");
  const url = await serve(site);
  expect(site.cli("dashboard", "--export", "../copy.html").status).toBe(0);
  expect(site.read("../copy.html")).not.toMatch(new RegExp(`session table|${url.split("=")[1]}|${site.root}`));

  for (const [address, isLive] of [
    [url, true],
    [pathToFileURL(site.path("../copy.html")).href, false],
  ]) {
    const { page, region, article, go, main } = await browse(address);
    await shows(article("T008"), `${MARKUP}\\u202e`);
    await shows(main, /T002 is damaged.*Speed up search/s);
    await shows(article("A005"), isLive ? MARKUP : "This copy holds no diffs. The files: plans/login.md.");
    expect([await page.locator("img").count(), (await named(page, "button", "Approve").count()) > 0]).toEqual([
      0,
      isLive,
    ]);
    for (const [place, text] of Object.entries({ ...VIEWS, "request/A001": undefined })) {
      await go(text ? place : "request/A005");
      await shows(main, text ?? "Release this change?");
    }
    await go("task/T002");
    await shows(region("Receipt"), "commit 2 was edited");
  }
});
