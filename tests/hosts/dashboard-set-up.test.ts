/** What the page shows of the hosts, the build, the config and its own server. Each test stands for one kind of fault. */
import { once } from "node:events";
import { expect, test } from "vitest";
import { browse, named, shareBrowser, shows, visit } from "../dashboard/browser.ts";
import { startServer, Workshop } from "../dashboard/support.ts";
import { role } from "../support/team.ts";
import { PATH } from "./hosts.ts";

shareBrowser();

test("Hosts agrees with doctor, and a pending receipt has its next step or says that there is none", async () => {
  const site = new Workshop({ config: { targets: ["claude-code", "codex", "cursor"] } }).open();
  site.env.PATH = PATH;
  const { article, region, press, go } = await visit(site, "hosts");
  const green = () => region("Rules by target").locator(".good").count();
  const doctor = () => Object.fromEntries(site.cli("doctor").targets.map((each) => [each.target, each.enforcement]));
  await shows(article("claude-code"), "enforcement is on", /Next step: Run rolepack verify --target claude-code/);
  await shows(article("codex"), "enforcement is OFF", "does not trust this project");
  await shows(article("cursor"), "receipt pending", "Next step: There is none.");
  expect(doctor()).toEqual({ "claude-code": "on", codex: "off", cursor: "unknown" });
  expect(await green()).toBe(site.cli("explain").rules.length);

  site.write(".claude/settings.local.json", '{"disableAllHooks":true}');
  await press("Check again");
  await shows(article("claude-code"), "enforcement is OFF", "disableAllHooks");
  expect([doctor()["claude-code"], await green()]).toEqual(["off", 0]);

  await go("task/T001");
  await shows(region("Receipt"), "pending", "Next step: Finish the task.");
  site.human.cancel();
  await shows(region("Receipt"), "Next step: There is none for this task");
});

test("a pack that is edited and not built is shown as it is built, and a build is due", async () => {
  const site = new Workshop();
  site.edit("team/roles/planner.md", "plans/**", "drafts/**").write("team/roles/intern.md", role({}));
  const { main, go, submit, press, page } = await visit(site, "team");
  await shows(main, "A build is due.", "writes plans/**");
  expect(await main.innerText()).not.toMatch(/drafts\/|intern(?!\.md)/);
  await go("hosts");
  await shows(main, "planner writes: plans/**", "A build is due.");

  site.write("team/roles/intern.md", "---\ntools: [nonsense]\n---\n");
  await press("Check again");
  await shows(main, "team/roles/intern.md", "not checked, since the pack has errors", "planner writes: plans/**");
  expect(await named(page, "button", "Build now").count()).toBe(0);

  site.remove("team/roles/intern.md");
  site.edit("team/roles/planner.md", "drafts/**", "plans/*.md");
  await press("Check again");
  await submit("Build now");
  await shows(main, "planner writes: plans/*.md");
  expect(await main.innerText()).not.toContain("A build is due");
});

test("a suspended, ended or restarted server is shown at once, and there is a way back", async () => {
  const site = new Workshop().open().untilRelease();
  const first = await startServer(site);
  const { page, press, submit } = await browse(first.url, "request/A001", { viewport: { width: 1280, height: 400 } });
  const alert = page.getByRole("alert");
  await page.getByLabel("Note or reason").fill("Typed before.");
  await page.getByText("const limit = 100;").scrollIntoViewIfNeeded();
  first.kill("SIGSTOP");
  await shows(alert, "The dashboard does not answer");
  expect([(await alert.boundingBox()).y, await named(page, "button", "Approve").isDisabled()]).toEqual([0, true]);
  first.kill("SIGCONT");
  await alert.waitFor({ state: "detached" });

  first.kill("SIGKILL");
  await once(first, "close");
  await shows(alert, "run rolepack dashboard again");
  const second = await startServer(site);
  await shows(alert, "This link is no longer valid.");
  await page.reload();
  await page.getByLabel("The new link").fill(second.url);
  await press("Reconnect");
  await submit("Approve");
  expect(site.receipt.approvals).toMatchObject([{ status: "approved", answer: "Typed before." }]);
});

test("a model is saved to a config that has an alias, and an export replaces only an export", async () => {
  const config =
    "pack: ./team # ours\ntargets: [claude-code]\nmodels:\n  deep: &dear\n    claude-code:   opus  # slow\n  quick: *dear\n";
  const site = new Workshop({ files: { "rolepack.config.yaml": config } });
  const { submit, region } = await visit(site, "team");
  await submit("Change a model", { Category: "quick", Host: "Claude Code", Model: "haiku" });
  await shows(region("Models"), /deep\s+opus on claude-code\s+quick\s+haiku on claude-code/);
  expect(site.read("rolepack.config.yaml")).toBe(config.replace("*dear", '{ claude-code: "haiku" }'));

  const app = site.read("src/app.js");
  const exits = ["src/app.js", "src", "copy.html", "copy.html"].map(
    (file) => site.cli("dashboard", "--export", file).status,
  );
  expect([exits, site.read("src/app.js")]).toEqual([[1, 1, 0, 0], app]);
});
