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

test.each([
  ["git -c clean.requireForce=false clean", "git -c clean.requireForce=false clean", "git clean -n"],
  ["git --no-pager", "git --no-pager log", "git log"],
  ["git --help", "git --help", "git log"],
  ["{wipe,zap.*}", "/sbin/zap.ext4 x", "zapper x"],
  ["{wipe,zap.*}", "wipe x", "zap x"],
  ["./bin/deploy*", "bin/deploy-all", "bin/test"],
])("the entry %j stops %j and not %j", (entry, stopped, passed) => {
  const main = new Team("minimal", { "team/governance.yaml": { gates: { hooks: { commands: [entry] } } } }).main();
  const isStopped = (command) => main.judge({ kind: "shell", command }).code !== undefined;
  expect([stopped, passed].map(isStopped)).toEqual([true, false]);
});
