import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { setInYaml } from "../../compiler/change/yaml-edit.ts";
import { act } from "../../dashboard/actions.ts";
import { readView } from "../../dashboard/api.ts";
import { forPerson } from "../../dashboard/wording.ts";
import { titleFor } from "../../runtime-shim/kernel/views/title.ts";
import { openProject } from "../../runtime-shim/project.ts";
import { lines } from "../support/repository.ts";
import { EDITED, RELEASE, Workshop } from "./support.ts";

const view = (site, address) => readView(openProject(site.root), address);
const send = (site, name, fields) => act(() => openProject(site.root), name, fields);

test("a diff names each file rightly, and says what it does not show", () => {
  const files = { "old.txt": lines(30, "kept"), "gone.txt": "x\n", "run.sh": "x\n", "dos.txt": "a\r\nb\r\n" };
  const site = new Workshop({ files }).open();
  site.remove("old.txt");
  site.remove("gone.txt");
  chmodSync(site.path("run.sh"), 0o755);
  site.writeAll({
    "new.txt": files["old.txt"],
    'ü "q".txt': "-- a/x\n# not a note\n",
    "dos.txt": "a\r\nc\r\n",
    "logo.png": "\0\x01",
    ".env": "KEY=hunter2\n",
    "huge.txt": lines(10_001),
  });
  const shown = view(site, "diff?of=T001").map(({ path, status, hunks, notes }) => [
    path,
    [status, ...notes, ...hunks.flatMap((hunk) => hunk.lines)],
  ]);
  expect(Object.fromEntries(shown)).toEqual({
    "new.txt": ["renamed", "Renamed from old.txt."],
    "gone.txt": ["deleted", "-x"],
    "run.sh": ["changed", "Its mode changes from 100644 to 100755."],
    'ü "q".txt': ["new", "+-- a/x", "+# not a note"],
    "dos.txt": ["changed", " a", "-b", "+c"],
    "logo.png": ["new", "A binary file, which is not shown."],
    ".env": ["new", "Not shown, since reading it is gated."],
    "huge.txt": ["new", "Too long to show here. `rolepack task diff T001` prints it."],
  });
});

test("looking spends no id and records nothing, and a comment says if its file has changed since", async () => {
  const site = new Workshop({ steps: { ...RELEASE, announce: { role: "builder" } } }).open().untilRelease();
  const before = [site.tree(".rolepack/state/ids"), site.receipt.chain];
  const { offers, change } = await view(site, "request?id=A001");
  view(site, "offers?task=T001");
  expect([site.tree(".rolepack/state/ids"), site.receipt.chain]).toEqual(before);
  expect(offers.map(({ label, isFinal = false }) => [label, isFinal])).toEqual([
    ["Approve", false],
    ["Send back", false],
    ["Reject", false],
  ]);
  expect(offers[0].effect).toContain("builder gets step announce.");

  const [{ path, version }] = view(site, change.diff);
  const comments = [{ path, version, side: "new", line: 7, text: "Too low.\nSay why." }];
  site.write(path, `first\n${EDITED}`);
  await expect(send(site, "send_back", { task: "T001", id: "A001", step: "build", comments })).rejects.toThrow(
    "A001 is void",
  );
  await expect(send(site, "send_back", { task: "T001", id: "A002", step: "announce", comments })).rejects.toThrow(
    "not reached",
  );
  await send(site, "send_back", { task: "T001", id: "A002", step: "build", comments });
  expect(site.buildStep()).toMatch(/src\/app\.js:7 \(the file has changed since\): Too low\.\n +Say why\./);

  site.lead.runLine(0);
  site.reviewStep();
  await send(site, "approve", { id: "A003", text: "Tell support first." });
  expect(site.lead.start("builder").prompt).toContain("The user noted: Tell support first.");
});

test("a human can stand in for a role only where no agent has the task, and can release a step whose agent is gone", async () => {
  const site = new Workshop().open();
  site.human.call("task_create", { workflow: "flow", input: { goal: "By hand" } });
  const offer = (task, key) => view(site, `offers?task=${task}`).find((each) => each.key === key);
  const take = ({ action, fixed }, fields) => send(site, action, { ...fields, ...fixed });
  expect([offer("T001", "do build"), offer("T001", "restart")]).toEqual([undefined, undefined]);
  await take(offer("T002", "do build"), { summary: "Done by hand." });
  expect(site.receiptOf("T002").team).toEqual([{ role: "builder", evidence: ["claimed"] }]);

  site.lead.start("builder");
  await take(offer("T001", "restart"));
  expect(site.phases.build).toBe("ready");
});

test("the board flags a receipt that failed", async () => {
  const site = new Workshop({
    steps: { build: RELEASE.build, review: RELEASE.review, test: { run: "npm test" } },
  }).open();
  site.buildStep();
  site.reviewStep().write("src/app.js", "Changed after its review.\n");
  site.lead.runLine(0);
  site.human.call("task_move", { to: "completed" });
  expect([site.receipt.status, (await view(site, "board")).cards[0].flaw]).toEqual(["failed", "failed"]);
});

test.each([
  ["", "give `input` these fields: {}"],
  ["", "call task_status to see what comes next."],
  ["", "these are open: A002 (Release?)."],
  [" Run `rolepack build`.", "ask the user to run `rolepack build`."],
  [" Choose another id.", "choose another id."],
])("a person is told %j where an agent is told %j", (told, next) => {
  expect(forPerson({ code: "input-invalid", problem: "It needs a level (task_assess).", next })).toBe(
    `It needs a level.${told}`,
  );
});

test.each([
  [{ version: "1.2", goal: " Add a login\r\nwith a form" }, "Add a login"],
  [{ version: "1.2" }, "Release it: 1.2"],
  [{ goal: "添加登录" }, "添加登录"],
  [{ goal: "Call it with token=hunter2" }, "Call it with token=***"],
  [{ goal: `a ${"😀".repeat(200)}` }, `a ${"😀".repeat(118)}`],
  [{}, "Release it."],
])("a task with the input %j is named after it", (input, title) => {
  expect(titleFor({ description: "Release it.", input: { version: {}, goal: {} } }, input)).toBe(title);
});

test.each([
  "pack: ./team\n",
  "\ufeffpack: ./team # mine",
  "pack: ./team\r\nmodels:\r\n  quick: {b: y} # cheap\r\n\r\n# The end.\r\n",
  "models:\npack: ./team\n",
  "models: # later\npack: ./team\n",
  "models: {}\n",
  "models: {deep: {b: y,}}\n",
  "models:\n    deep:\n        b: y # why\n    quick:\n        a: x\nprefix: |\n  text\n",
  "models:\n  deep: &m {a: x, b: y}\n  quick: *m\n",
  "models:\n  quick: &m\n    a: x # cheap\n    b: y\n  deep: *m\n",
  "models:\n  deep: {a: &v x}\n  quick: {a: *v}\n",
  "models:\n  quick: {a: &v x}\n  deep: {a: *v}\n",
  "models:\n  quick: &m {a: x, b: y}\n  deep:\n    <<: *m\n",
  "models:\n  deep: &m {a: x}\n  quick: {<<: *m, b: y}\n",
  "models:\n  <<: {deep: {a: x, b: y}}\n",
  "---\n  targets:\n  - one\n...\n",
])("one value is set in %j, and the other values and the comments stay", (text) => {
  const read = (yaml) => JSON.parse(JSON.stringify(parse(yaml, { merge: true })));
  const edited = setInYaml(text, ["models", "deep", "a"], "new", text.includes("\r") ? "\r\n" : "\n");
  const { models, ...rest } = read(text);
  expect(read(edited)).toEqual({ ...rest, models: { ...models, deep: { ...models?.deep, a: "new" } } });
  expect([edited.match(/#.*/g), /[^\r]\n/.test(edited)]).toEqual([text.match(/#.*/g), !text.includes("\r")]);
});
