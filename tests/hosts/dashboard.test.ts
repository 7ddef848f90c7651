import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { browse, busySite, serve } from "../dashboard/support.ts";

const VIEWS = {
  "": "Board",
  "task/T001": "Timeline",
  team: "Roles",
  hosts: "Receipts",
  search: "Decisions and memory",
};
const MARKUP = '</script><img src=x onerror="document.title=1">';
const named = (within, role, name) => within.getByRole(role, { name, exact: true });

async function opened(options) {
  const { site, ship } = busySite();
  const url = await serve(site);
  return { site, ship, url, ...(await browse(url, options)) };
}

test("an approval finishes the task, and a command-line change arrives without a reload", async () => {
  const { site, page, region, faults } = await opened();
  await page.evaluate(() => Object.assign(window, { isSamePage: true }));
  const request = named(page, "article", "A001");
  expect(await request.innerText()).toContain("Add a session table.");
  expect(await named(page, "article", "A002").innerText()).toContain("git push origin main");
  await named(request, "button", "Approve").click();
  await named(region("Done"), "article", "T001").waitFor();
  expect(site.receipt.status).toBe("verified");

  await page.getByLabel("Reason for rejecting").first().fill("Half typed");
  site.cli("task", "create", "--title", "From the terminal");
  await region("Waiting").getByText("From the terminal").waitFor();
  expect(await page.getByLabel("Reason for rejecting").first().inputValue()).toBe("Half typed");
  expect([await page.evaluate(() => window.isSamePage), faults]).toEqual([true, []]);
});

test("a question, an escalation, a risk and a pack change are answered by their buttons", async () => {
  const { site, ship, page } = await opened();
  ship("name", "Rename it", "plan").submit("plan", { blocked: "Which name?" });
  site.human.call("task_move", { task: "T004", to: "escalated", reason: "Stuck." });
  site.human.call("risk_record", { task: "T006", title: "Lock-in", probability: 4, impact: 4 });
  await page.getByLabel("Your answer").fill("Zebra");
  for (const [id, button] of [
    ["A005", "Answer"],
    ["A006", "retry"],
    ["R002", "Accept the risk"],
    ["A004", "Approve and apply"],
  ]) {
    await named(named(page, "article", id), "button", button).click();
    await named(page, "article", id).waitFor({ state: "detached" });
  }
  const answers = site.tasks.flatMap(({ requests }) => requests.filter(({ channel }) => channel === "dashboard"));
  expect(answers.map(({ answer, status }) => answer ?? status)).toEqual(["retry", "approved", "Zebra"]);
  await expect.poll(() => site.has(".claude/agents/docs.md"), { timeout: 10_000 }).toBe(true);
});

test("it works by keyboard alone, and Enter after a reason rejects", async () => {
  const { site, page, region } = await opened();
  const tabTo = async (locator) => {
    await locator.waitFor();
    for (let presses = 0; !(await locator.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(80);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(named(page, "article", "A002").getByLabel("Reason for rejecting"));
  await page.keyboard.type("Not yet.\n");
  await expect.poll(() => site.tasks[1].requests[0]).toMatchObject({ status: "rejected", answer: "Not yet." });
  await tabTo(named(page, "article", "T001").getByRole("link"));
  await page.keyboard.press("Enter");
  expect(await region("Steps").locator("[aria-current]").innerText()).toContain("release");
  expect(await region("Timeline").innerText()).toContain("planner may not write src/app.js");
  expect(await region("Risks").getByRole("row").nth(2).getByRole("cell").allInnerTexts()).toEqual([
    "",
    "",
    "R001",
    "",
    "",
  ]);
});

test("a human opens a task, assigns a step, changes a model and searches", async () => {
  const { site, page, region } = await opened();
  const send = async (name, fields, told) => {
    const form = named(page, "form", name);
    for (const [key, value] of Object.entries(fields)) {
      const field = form.locator(`[name="${key}"]`);
      await (["workflow", "task", "role"].includes(key) ? field.selectOption(value) : field.fill(value));
    }
    await form.getByRole("button").click();
    await page.getByRole("status").getByText(told).waitFor();
  };
  await named(page.getByRole("navigation"), "link", "Team").click();
  expect(await region("Organisation chart").locator("[aria-current]").innerText()).toContain("T003 plan");
  await send("Open a task", { workflow: "survey", "input packages": "api" }, "must be array");
  await send("Open a task", { "input packages": '["api"]' }, "T008");
  await send("Assign a step", { task: "T006", role: "scout", step: "look", brief: "Look." }, "T006");
  await send("Change a model", { model: "sonnet" }, "saved");
  await region("Models").getByText("sonnet on claude-code").waitFor();
  expect([site.tasks[7].input, site.tasks[5].steps[0].id]).toEqual([{ packages: ["api"] }, "look"]);

  await named(page, "link", "Search").click();
  for (const [query, found] of [
    ["备份", "数据库迁移"],
    ["cookie", "Session store"],
  ]) {
    await page.getByRole("searchbox", { name: "Search decisions" }).fill(query);
    await expect
      .poll(() => page.getByRole("article").allInnerTexts(), { timeout: 10_000 })
      .toEqual([expect.stringContaining(found)]);
  }
});

test.each([
  ["light", "rgb(245, 246, 248)"],
  ["dark", "rgb(18, 21, 26)"],
])("in %s, at a phone's width, no view overflows", async (colorScheme, background) => {
  const { site, page, region, url, faults } = await opened({ colorScheme, viewport: { width: 360, height: 700 } });
  site.human.call("task_progress", { message: "x".repeat(300) });
  for (const [path, section] of Object.entries(VIEWS)) {
    await page.goto(`${url}#/${path}`);
    await region(section).waitFor();
    expect(
      await page.evaluate(() => [
        document.documentElement.scrollWidth,
        getComputedStyle(document.body).backgroundColor,
      ]),
      path,
    ).toEqual([360, background]);
  }
  expect(faults).toEqual([]);
});

test("live and exported, an agent's text stays text, and one damaged task hides no other", async () => {
  const { site, url } = await opened();
  site.human.call("task_create", { title: `${MARKUP}\u202e` });
  site.edit(".rolepack/state/tasks/T002/000002.json", "planner", "builder");
  expect(site.cli("dashboard", "--export", "copy.html").status).toBe(0);
  expect(site.read("copy.html")).not.toMatch(new RegExp(`session table|${url.split("=")[1]}|${site.root}`));

  for (const [address, isLive] of [
    [url, true],
    [pathToFileURL(site.path("copy.html")).href, false],
  ]) {
    const { page, region, faults } = await browse(address);
    expect(await named(page, "article", "T008").innerText()).toContain(`${MARKUP}\\u202e`);
    expect(await region("Board").innerText()).toMatch(/T002 is damaged.*Speed up search/s);
    expect([await page.locator("img").count(), (await page.getByRole("button").count()) > 0]).toEqual([0, isLive]);
    for (const [path, section] of Object.entries({ ...VIEWS, "task/T002": "Receipt" })) {
      await page.goto(`${address}#/${path}`);
      await region(section).waitFor();
    }
    expect([await region("Receipt").innerText(), faults]).toEqual([expect.stringContaining("commit 2 was edited"), []]);
  }
});
