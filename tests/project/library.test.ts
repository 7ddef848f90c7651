import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as rolepack from "../../index.ts";
import { Project, REPO, run } from "../support/project.ts";

const PAGE = readFileSync(join(REPO, "docs/library.md"), "utf8");
const OPERATIONS = {
  compile: (cwd) => rolepack.compile(cwd),
  lint: (cwd) => rolepack.lint(cwd),
  clean: (cwd) => rolepack.clean(cwd),
  build: (cwd, targets) => rolepack.build(cwd, { targets }),
  init: (cwd, targets) => rolepack.init(cwd, { targets }),
  importFolder: (cwd, targets) => rolepack.importFolder(cwd, ".", targets),
  verify: (cwd, targets) => rolepack.verify(cwd, { targets }),
  doctor: (cwd, targets) => rolepack.doctor(cwd, { targets }),
};
const codes = async (result) => (await result).diagnostics.map(({ code }) => code);

test.each(Object.entries(OPERATIONS))("%s returns a bad folder or target as a diagnostic", async (_name, call) => {
  const project = new Project("minimal");
  project.link("loop", "loop");
  const before = project.tree();
  expect(await codes(call(project.path("nowhere")))).toEqual(["folder-missing"]);
  expect(await codes(call(project.path("team/pack.yaml")))).toEqual(["folder-missing"]);
  expect(await codes(call(project.path("loop")))).toEqual(["disk-failed"]);
  if (call.length > 1)
    expect((await call(project.root, ["cusror"])).diagnostics).toMatchObject([
      { code: "target-unknown", fix: "Did you mean `cursor`?" },
    ]);
  expect(project.tree()).toEqual(before);
});

test("explain returns a bad target as a diagnostic", async () => {
  const { ir } = rolepack.compile(new Project("minimal").root);
  expect(await codes(rolepack.explain(ir, ["nope"]))).toEqual(["target-unknown"]);
  expect(await codes(rolepack.explain(ir))).toEqual([]);
});

test("a disk error in the middle of an operation is a diagnostic, whether it is synchronous or not", async () => {
  const project = new Project("minimal", { ".rolepack/manifest.json/file": "" });
  expect(await codes(rolepack.build(project.root))).toEqual(["disk-failed"]);
  expect(await codes(rolepack.verify(project.root, { statusOnly: true }))).toEqual(["disk-failed"]);
});

test("the manual names every export, its types can be imported, and its example runs", () => {
  expect(Object.keys(rolepack).filter((name) => !new RegExp(`\`(?:await )?${name}\\b`).test(PAGE))).toEqual([]);
  const types = new Set([...PAGE.matchAll(/`([A-Z][a-z]\w*)`/g)].map(([, name]) => name));
  const project = new Project("minimal", {
    "types.mts": `export type { ${[...types]} } from "rolepack";`,
    "example.mjs": /```js\n(.*?)```/s.exec(PAGE)[1],
  });
  project.link("node_modules/rolepack", REPO);
  const tsc = [join(REPO, "node_modules/typescript/bin/tsc"), "--noEmit", "--module", "nodenext", "--skipLibCheck"];
  expect(spawnSync(process.execPath, [...tsc, "types.mts"], { cwd: project.root, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
  expect(run("example.mjs", [], project.root).status).toBe(1);
  expect(run("example.mjs", [], project.build().root)).toMatchObject({
    status: 0,
    stdout: "A build would change 0 files.\n",
  });
});
