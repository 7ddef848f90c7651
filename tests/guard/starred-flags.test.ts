import { expect, test } from "vitest";
import { Team } from "../support/team.ts";

test.each(["* --no-verify", "git commit --no-verify*"])(
  "the entry %j stops a flag that also has a short name",
  (entry) => {
    const main = new Team("minimal", { "team/governance.yaml": { gates: { hooks: { commands: [entry] } } } }).main();
    const isStopped = (command) => main.judge({ kind: "shell", command }).code !== undefined;
    expect(["git commit --no-verify", "git commit -nm x", "git commit -m x"].map(isStopped)).toEqual([
      true,
      true,
      false,
    ]);
  },
);
