/** What is given on the page reaches the agents, in a real chat and in an unattended run. */
import { expect, test } from "vitest";
import { shareBrowser, shows, visit } from "../dashboard/browser.ts";
import { flowOf, RELEASE, Workshop } from "../dashboard/support.ts";
import { flowSite, submit } from "../support/unattended.ts";
import { Conversation, call } from "./hosts.ts";

shareBrowser();

const FIRST = "export const unit = 'MB';\nexport const limit = 1000;\n";
const SECOND = FIRST.replace("1000", "100");
const COMMENT = "limit.js:2: That is ten times too much.";

async function answer({ page, press }) {
  await page.getByLabel("Your answer").fill("One hundred megabytes.");
  await press("Answer");
}

async function sendBack({ comment, submit }) {
  await comment("limit.js", "line 2", "That is ten times too much.");
  await submit("Send back", { Note: "Nearly there." });
}

async function approveSecondRound({ region, submit }) {
  await shows(region("Since your last answer, in A003"), COMMENT, /limit = 1000;.*limit = 100;/s);
  await submit("Approve");
}

test("Claude Code picks up an answer and a comment on a line", async () => {
  const site = new Workshop({ files: flowOf({ build: RELEASE.build, release: RELEASE.release }) });
  const chat = new Conversation(site);
  const dashboard = await visit(site);
  const build = (expected, content) =>
    function* ({ news }) {
      expect(news).toContain("Start the agent builder for step build");
      yield chat.start("builder", function* ({ prompt }) {
        for (const text of expected) expect(prompt).toContain(text);
        if (site.has("limit.js")) yield { kind: "raw", name: "Read", input: { file_path: site.path("limit.js") } };
        yield { ...chat.write("limit.js"), content };
        yield call("step_submit", { step: "build", summary: "Built." });
      });
    };

  await chat.say("/flow limit the uploads", function* () {
    yield chat.start("builder", function* () {
      yield call("step_submit", { step: "build", blocked: "Which limit?" });
    });
  });
  await answer(dashboard);
  await shows(dashboard.notice, "A001 is answered. If the lead in Claude Code is idle, tell it to go on.");
  await chat.say("go on", build(["One hundred megabytes."], FIRST));
  await sendBack(dashboard);
  await chat.say("go on", build(["Nearly there.", COMMENT], SECOND));
  await approveSecondRound(dashboard);
  expect([site.receipt.status, site.read("limit.js")]).toEqual(["verified", SECOND]);
});

test("`run` picks up an answer and a comment on a line", async () => {
  const steps = { build: { role: "writer" }, release: RELEASE.release };
  const { site, turns } = await flowSite(steps, (turn) => {
    const content = turn.prompt.includes(COMMENT) ? SECOND : turn.prompt.includes("One hundred megabytes.") && FIRST;
    const work = content
      ? [["write", { path: "limit.js", content }], submit(turn)]
      : [submit(turn, { blocked: "Which limit?" })];
    return work[turn.n];
  });
  const dashboard = await visit(site);
  expect((await site.run("flow")).status).toBe(3);
  await answer(dashboard);
  await shows(dashboard.region("Waiting for you"), "Its run has stopped. rolepack run --resume T001 goes on");
  expect((await site.run("--resume", "T001")).status).toBe(3);
  await sendBack(dashboard);
  expect((await site.run("--resume", "T001")).status).toBe(3);
  expect(turns.at(-1).prompt).toContain("Nearly there.");
  await approveSecondRound(dashboard);
  expect([site.receipt.status, site.read("limit.js")]).toEqual(["verified", SECOND]);
});

test("a run that has stopped at its budget goes on once that is raised on the page", async () => {
  const steps = { first: { role: "writer" }, second: { role: "writer" } };
  const { site } = await flowSite(steps, undefined, { files: { "team/governance.yaml": { budget: { task: 1 } } } });
  const { article, press, fill, dialog, notice } = await visit(site);
  expect((await site.run("flow")).status).toBe(3);
  await shows(article("A001"), /and its budget is 1\.$/m, "Allow 1 more", "Lift the limit");
  await press("Set a budget");
  await fill(dialog, { "New budget, in tokens": "1" });
  await press("Set a budget", dialog);
  await shows(dialog.getByRole("alert"), /tokens are used already\.$/);
  await fill(dialog, { "New budget, in tokens": "5k" });
  await press("Set a budget", dialog);
  await shows(notice, "A001 is answered.");
  expect([(await site.run("--resume", "T001")).status, Object.values(site.state.budgets)]).toEqual([0, [5000]]);
});
