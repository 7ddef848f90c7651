import { expect, test } from "vitest";
import { replyText } from "../../runtime-shim/operations/reply.ts";
import { running } from "../support/team.ts";

test("a reply's text does not grow with a loop's rounds", () => {
  const items = JSON.stringify(Array.from({ length: 100 }, (_each, n) => n));
  const { team, work } = running({
    loop: { each: items, do: { role: "writer", brief: "Write." } },
    last: { role: "writer" },
  });
  for (const round of [0, 1]) work("writer", `loop[${round}]`);
  const reply = team.human.call("task_status");
  expect(
    replyText(reply)
      .split("\n")
      .slice(1, -1)
      .map((row) => row.trim().split(/ {2,}/).slice(0, 2)),
  ).toEqual([
    ["loop", "running"],
    ["loop[0]", "done"],
    ["loop[1]", "done"],
    ["loop[2]", "ready"],
    ["loop[3] to loop[99]", "waiting"],
    ["last", "waiting"],
  ]);
  expect(reply.task.steps).toHaveLength(102);
});
