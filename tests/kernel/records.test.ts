import { cpSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { PACKET_MEMORY_CHARS } from "../../runtime-shim/records/memory.ts";
import { running, Team } from "../support/team.ts";

const write = { role: "writer", brief: "Write." };
const DECISION = {
  title: "Store",
  options: ["files", "database"],
  chosen: "files",
  reason: "No server.",
  assumptions: ["Few writers", "Small data"],
};

test("a decision only gains: a refuted assumption flags it, and its outcome is final", async () => {
  const { team, lead, work } = running({ draft: write });
  expect(lead.call("decision_record", DECISION).decision).toMatchObject({ id: "D001", needsReview: false });
  work("writer", "draft");
  const update = (args) => team.human.call("decision_update", { decision: "D001", ...args });
  update({ assumption: 2, status: "confirmed" });
  expect(update({ assumption: 1, status: "refuted", evidence: "Eight writers." }).decision.needsReview).toBe(true);
  update({ outcome: "partial", lessons: ["Count the writers."] });
  expect(update({ outcome: "success" }).code).toBe("record-final");
  expect(update({ assumption: 3, status: "confirmed" }).code).toBe("record-unknown");
  expect((await team.command("decision", "list")).decisions).toMatchObject([
    {
      outcome: "partial",
      lessons: ["Count the writers."],
      assumptions: [{ status: "refuted" }, { status: "confirmed" }],
    },
  ]);
});

test("decisions and risks are listed across tasks", async () => {
  const team = new Team("minimal");
  for (const task of ["T001", "T002"]) {
    team.human.call("task_create", { title: task });
    team.human.call("decision_record", { task, ...DECISION });
    team.human.call("risk_record", { task, title: "Slow", probability: 2, impact: 3 });
  }
  expect((await team.command("decision", "list")).decisions).toMatchObject([
    { id: "D001", task: "T001" },
    { id: "D002", task: "T002" },
  ]);
  expect((await team.command("risk", "list", "T002")).risks).toMatchObject([{ id: "R002", level: 2 }]);
});

describe("memory", () => {
  test("is searched in English and Chinese, by tier and category", () => {
    const { lead } = running({ draft: write });
    const [note, pitfall, chinese] = [
      "The staging port is 8080.",
      "Migrations need a backup first.",
      "上线前必须先备份数据库。",
    ];
    lead.call("memory_write", { text: note });
    lead.call("memory_write", { text: pitfall, category: "pitfalls" });
    lead.call("memory_write", { text: chinese, category: "避坑指南" });
    const found = (args) => lead.call("memory_read", args).memories.map(({ text }) => text);
    expect(found({ query: "migration backups" })).toEqual([pitfall]);
    expect(found({ query: "数据库备份" })).toEqual([chinese]);
    expect(found({ query: "weather" })).toEqual([]);
    expect(found({ tier: "note" })).toEqual([note]);
    expect(found({ category: "pitfalls" })).toEqual([pitfall]);
  });

  test("a completed task leaves a summary", () => {
    const { lead, work } = running({ draft: write });
    work("writer", "draft", { summary: "Moved sessions to Redis." });
    expect(lead.call("memory_read", { query: "redis" }).memories).toMatchObject([{ tier: "summary", task: "T001" }]);
  });

  test("a packet gets what is relevant, within the cap", () => {
    const { lead } = running({ draft: { role: "writer", brief: "Rotate the certificates." } });
    lead.call("memory_write", { text: "Lunch starts late.", tier: "long" });
    for (let count = 0; count < 30; count++)
      lead.call("memory_write", { text: `Certificate ${count}: ${"long ".repeat(200)}`, tier: "long" });
    const recalled = [...lead.start("writer").prompt.matchAll(/From memory: (.*)/g)].map(([, text]) => text).join("");
    expect(recalled).toContain("Certificate");
    expect(recalled).not.toContain("Lunch");
    expect(recalled.length).toBeLessThanOrEqual(PACKET_MEMORY_CHARS);
  });
});

test("a blocking message parks its sender until the reply, and only its addressee reads it", () => {
  const { team, lead } = running({ draft: write });
  const writer = lead.start("writer");
  writer.call("message_send", { to: "checker", text: "Which style?", blocking: true });
  expect([team.phases.draft, writer.mayWrite("a.txt"), writer.submit("draft").code]).toEqual([
    "blocked",
    "not-step-owner",
    "step-not-ready",
  ]);
  expect(lead.call("message_read").messages).toEqual([]);
  expect(lead.call("message_send", { reply_to: "M001", text: "Any." }).code).toBe("record-unknown");

  const checker = lead.start("checker");
  expect(checker.prompt).toContain("Which style?");
  checker.call("message_send", { reply_to: "M001", text: "Tabs." });
  expect(writer.call("message_read").messages).toMatchObject([{ by: "checker", text: "Tabs." }]);
  expect(writer.submit("draft").task.state).toBe("completed");
});

test("records are exported to a folder, restored on a new machine, and never overwritten", async () => {
  const { team, lead } = running({ draft: write });
  lead.call("decision_record", DECISION);
  lead.call("risk_record", { title: "<b>Slow</b>", probability: 2, impact: 3 });
  lead.call("memory_write", { text: "Back up first.", category: "pitfalls" });
  expect(await team.command("records", "export")).toMatchObject({ decisions: 1, risks: 1, memories: 1 });
  expect(team.read("records/MEMORY.md")).toMatch(/## pitfalls\n\n- Back up first\..*\\<b\\>Slow/s);

  const other = new Team("minimal");
  other.human.call("task_create", { title: "Mine" });
  other.human.call("decision_record", { ...DECISION, title: "Mine" });
  cpSync(team.path("records"), other.path("records"), { recursive: true });
  for (const _time of [1, 2]) expect((await other.command("records", "import")).ok).toBe(true);
  expect((await other.command("decision", "list")).decisions).toMatchObject([
    { id: "D001", title: "Mine" },
    { id: "D002", title: "Store" },
  ]);
  expect((await other.command("memory", "read", "--query", "back")).memories).toHaveLength(1);
  expect(await other.command("records", "export")).toMatchObject({ decisions: 2, risks: 1, memories: 1 });

  other.write("records/risks.json", "{");
  expect((await other.command("records", "import")).error).toMatchObject({
    code: "input-invalid",
    message: expect.stringContaining("risks.json"),
  });
});
