/** Searching and filtering on the page. Each test stands for one kind of fault. */
import { expect, test } from "vitest";
import { eventually, named, shareBrowser, visit } from "../dashboard/browser.ts";
import { Workshop } from "../dashboard/support.ts";
import { role } from "../support/team.ts";

shareBrowser();

test("a filter and a search are found again, at the same place, after opening a result and going back", async () => {
  const site = new Workshop();
  for (let n = 1; n <= 24; n++) site.human.call("task_create", { title: `Migrate table ${n}` });
  const { page, region, press, go } = await visit(site, "", { viewport: { width: 1280, height: 500 } });
  for (const place of ["", "search"]) {
    await go(place);
    await region(place ? "Tasks, decisions and memory" : "Board")
      .getByRole("searchbox")
      .fill("migrate");
    await press(place ? "Show more (4)" : "Show more (14)");
    const last = page.getByRole("article").last().getByRole("link");
    await last.scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    await last.click();
    await region("Timeline").waitFor();
    await page.goBack();
    await eventually(() => page.getByRole("article").count()).toBe(24);
    await eventually(() => page.evaluate(() => scrollY)).toBe(top);
    expect([await page.getByRole("searchbox").inputValue(), top > 500]).toEqual(["migrate", true]);
    expect(page.url()).toContain("q=migrate");
  }
});

test("a rejected option, a task's id, another form of a word and a paused task are all found", async () => {
  const site = new Workshop().open();
  site.lead.call("decision_record", {
    title: "Store",
    options: ["Redis", "files"],
    chosen: "files",
    reason: "Simple.",
  });
  site.human.call("task_create", { title: "Rewrite the Policies" });
  site.human.call("memory_write", { task: undefined, category: "pitfalls", text: "数据库迁移要先备份。" });
  site.human.pause();
  const { page, go, region } = await visit(site, "search");
  const holding = (...texts) => texts.map((text) => expect.stringContaining(text));
  for (const [query, found] of [
    ["redis", holding("Rejected: Redis")],
    ["t001", holding("Store: files", "Limit the uploads")],
    ["policy", holding("Rewrite the Policies")],
    ["备份", holding("数据库迁移")],
    ["absent", []],
  ]) {
    await page.getByRole("searchbox").fill(query);
    await eventually(() => page.getByRole("article").allInnerTexts()).toEqual(found);
  }
  await go("?q=paused");
  await eventually(() => region("Board").getByRole("article").allInnerTexts()).toEqual(holding("T001"));
});

test("158 roles are all in the chart, and they and their rules can be filtered", async () => {
  const experts = Array.from({ length: 153 }, (_each, n) => [
    `team/roles/expert-${n}.md`,
    role({ description: n === 140 ? "Knows Fortran." : "Knows a part.", tools: ["read"] }),
  ]);
  const site = new Workshop({ files: Object.fromEntries(experts) });
  const { page, region, press, article } = await visit(site, "team");
  const chart = () => named(page, "list", "Organisation chart").getByRole("button").allInnerTexts();
  await eventually(async () => (await chart()).length).toBe(158);
  await page.getByLabel("Filter roles").fill("fortran");
  await eventually(chart).toEqual(["lead", "expert-140"]);
  expect(await region("Roles and rights").getByRole("rowheader").count()).toBe(1);
  await press("expert-140");
  await article("expert-140").getByRole("link").click();
  await eventually(() => region("Rules by target").getByRole("rowheader").allInnerTexts()).toEqual([
    "expert-140 tools: read",
    "expert-140 delegates: none",
  ]);
  expect(Number(/\d+/.exec(await page.getByLabel("Filter rules").getAttribute("placeholder")))).toBeGreaterThan(300);
});
