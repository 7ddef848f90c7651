import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { BIN, ENV, Project, scratch } from "../support/project.ts";

/** Runs a script in a copy of the reference project, on a small file system of its own. Returns each command's JSON. */
function onSmallDisk(script) {
  const setup = `mount -t tmpfs -o size=4m none "$DISK"; cp -r . "$DISK"; cd "$DISK"; echo '{ "model": "opus" }' > mine
    mkdir .claude; cp mine .claude/settings.json
    rolepack() { node "$BIN" "$@" --json; }; fill() { head -c 4m /dev/zero > filler 2> /dev/null; }`;
  const options = { cwd: new Project("ship").root, env: { ...ENV, BIN, DISK: scratch() }, encoding: "utf8" };
  const asUser = process.getuid() === 0 ? [] : ["--map-current-user", "--keep-caps"];
  return execFileSync("unshare", [...asUser, "--mount", "sh", "-c", `${setup}\n${script}; true`], options)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("a full disk stops a build and a task clearly, and loses nothing", () => {
  const [build, settings, again, , refused, , receipt] =
    onSmallDisk(`fill; truncate -s -300K filler; rolepack build; cat .claude/settings.json
    rm filler; rolepack build; rolepack task create --title One
    fill; rolepack task progress T001 --message Lost
    rm filler; rolepack task progress T001 --message Kept; rolepack receipt T001`);
  for (const { error } of [build, refused])
    expect(error).toMatchObject({ code: "disk-unusable", message: expect.stringContaining("The disk is full") });
  expect([settings, again.ok, receipt.receipt.chain]).toMatchObject([
    { model: "opus" },
    true,
    { whole: true, commits: 2 },
  ]);
});

test("a read-only folder can be looked at, and refuses a change clearly", () => {
  const [, , list, unchanged, ...refused] = onSmallDisk(`rolepack build; rolepack task create --title One
    mount -o remount,ro "$DISK"; rolepack task list; rolepack build; rolepack task create --title Two; rolepack clean`);
  expect([list.tasks.length, unchanged.ok]).toEqual([1, true]);
  expect(refused.map(({ error }) => error.message)).toEqual([
    expect.stringContaining("read-only"),
    expect.stringContaining("read-only"),
  ]);
});
