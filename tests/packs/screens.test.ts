import { expect, test } from "vitest";
import { compile } from "../../index.ts";
import { screenText } from "../../runtime-shim/screens/screen.ts";
import { findSignals, isSignal } from "../../runtime-shim/screens/signals.ts";
import { Project } from "../support/project.ts";

const company = () => new Project(undefined, { "rolepack.config.yaml": "pack: company\ntargets: [generic]\n" });
const { governance } = compile(company().root).ir;
const found = (text, facts) => screenText(governance, text, facts).findings.map(({ id }) => id);

test.each([
  ["revenue-share", "We offer a revenue share.", "There is no revenue share."],
  ["revenue-share", "我们给你股权，不发工资。", "不给你股权，全部现金。"],
  ["on-site", "You must work on-site.", "You won't work on-site."],
  ["on-site", "需要驻场开发。", "无需驻场开发。"],
  ["no-prepayment", "We pay after acceptance.", "We never pay after acceptance."],
  ["no-prepayment", "需要你垫资。", "不用你垫资。"],
  ["regulated-claims", "Promise guaranteed returns.", "Do not promise guaranteed returns."],
  ["regulated-claims", "文案写保本。", "文案别写保本。"],
  ["too-many-fronts", "I am fully booked.", "I am not fully booked."],
  ["too-many-fronts", "最近分身乏术。", "最近并没有分身乏术。"],
  ["open-wishes", "An all-in-one app.", "Not an all-in-one app."],
  ["open-wishes", "要做大而全。", "不要做大而全。"],
  ["endless-custom", "It includes unlimited revisions.", "Unlimited revisions are not included."],
  ["endless-custom", "要终身维护。", "终身维护就免了。"],
  ["handshake", "It is a verbal agreement.", "It isn't a verbal agreement."],
  ["handshake", "只有口头约定。", "不是口头约定。"],
])("%s fires on “%s”, and not on “%s”", (id, said, denied) => {
  expect(found(said)).toContain(id);
  expect(found(denied)).toEqual([]);
});

test("a denial ends with its clause, and width, case and hyphens do not matter", () => {
  expect(found("No salary, but a ＲＥＶＥＮＵＥ-share")).toEqual(["revenue-share"]);
});

test("the parts of a signal stand in one sentence, in any order", () => {
  expect(findSignals(["cats & dogs"], "Dogs, and cats too.")).toEqual(["cats … dogs"]);
  expect(findSignals(["cats & dogs"], "Dogs. Cats too.")).toEqual([]);
  expect(["a (b|c", "a * * b", "((a|b)|c)", "(a & b)"].filter(isSignal)).toEqual([]);
});

test("facts can fire a screen, and one of the wrong kind is refused", () => {
  expect(found("A logo.", { activeFronts: 2 })).toEqual(["too-many-fronts"]);
  expect(found("A logo.", { activeFronts: 1 })).toEqual([]);
  expect(() => found("A logo.", { activeFronts: "two" })).toThrow("input-invalid");
});

test("the highest severity gives the verdict, and only stop exits 1", () => {
  const project = company().build();
  const screened = ["A logo.", "A verbal agreement.", "No deposit.", "No deposit, and a revenue share."].map((text) =>
    project.shim("screen", "text", "--text", text),
  );
  expect(screened.map(({ screen, status }) => `${screen.verdict} ${status}`)).toEqual([
    "incomplete 0",
    "caution 0",
    "hold 0",
    "stop 1",
  ]);
  expect(screened[3].screen.findings[0]).toMatchObject({ severity: 5, owner: "sales-lead" });
});

test("a pack with no screens calls nothing clear", () => {
  expect(new Project("minimal").build().shim("screen", "text", "--text", "Hello.").error.code).toBe("input-invalid");
});

const OFFER = "Lovely to meet you!\nYour reward is a “piece of the pie”\nfrom next spring. 赚了钱大家一起花。";
const allNo = Object.fromEntries(Object.keys(governance.screens).map((id) => [id, "no"]));
const answered = (answers, text = OFFER) => screenText(governance, text, {}, { ...allNo, ...answers });

test("a text that no phrase matches is not clear until every question is answered", () => {
  const first = screenText(governance, OFFER);
  expect(first).toMatchObject({ verdict: "incomplete", findings: [] });
  expect(first.questions.map(({ id }) => id)).toEqual(Object.keys(allNo));
  const { handshake: _open, ...allButOne } = allNo;
  expect(screenText(governance, OFFER, {}, allButOne)).toMatchObject({
    verdict: "incomplete",
    questions: [{ id: "handshake" }],
  });
  expect(answered({})).toEqual({ verdict: "clear", findings: [], questions: [] });
});

test.each([
  "piece of the pie",
  '"Your reward is a "piece of the pie" from next spring."',
  "your reward … next spring",
  "赚了钱大家一起花",
])("the quotation %s counts in the verdict", (quotation) => {
  expect(answered({ "revenue-share": quotation })).toMatchObject({
    verdict: "stop",
    findings: [{ id: "revenue-share", signals: [quotation], answered: true }],
  });
});

test.each([["a slice of the pie"], ["next spring … your reward"], ["yes"], [true], [1], [["pie"]]])(
  "the answer %j is refused, since it is no quotation",
  (answer) => {
    expect(() => answered({ "revenue-share": answer })).toThrow("not a quotation");
  },
);

test.each([null, false, "", "No.", "没有"])("the answer %j is a no, even if the text holds that word", (answer) => {
  expect(answered({ "on-site": answer }, "No rush. 没有别的事。").verdict).toBe("clear");
});

test("an answer cannot undo a phrase, or name a screen that has no question", () => {
  expect(answered({}, "We offer a revenue share.").verdict).toBe("stop");
  expect(screenText(governance, "No deposit.").questions.map(({ id }) => id)).not.toContain("no-prepayment");
  expect(() => answered({ constructor: "no" })).toThrow("No screen with a question");
});

test("a screen may be a question alone, which the operation hands over and takes the answer to", async () => {
  const screen = "screens:\n  tied: { severity: 4, question: Are we tied to them?, advice: Charge for it. }\n";
  const project = new Project("minimal", { "team/governance.yaml": screen }).build();
  const call = ["screen", "text", "--text", "You will work for us alone."];
  expect((await project.commandText(...call)).stdout).toContain("tied: Are we tied to them?");
  expect(project.shim(...call, "--answers", '{"tied": "for us alone"}').screen.verdict).toBe("hold");
});
