import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { init } from "../../index.ts";
import { BIN, ENV, Project, REPO, scratch } from "../support/project.ts";

const recipes = readFileSync(join(REPO, "docs/recipes.md"), "utf8")
  .split(/^## /m)
  .slice(1)
  .map((text) => [text.split("\n")[0], text]);

test.each(recipes)("%s", (_title, text) => {
  const project = new Project();
  init(project.root);
  for (const [, file, content] of text.matchAll(/^```\w+ file=(\S+)\n(.*?)^```$/gms)) project.write(file, content);
  project.build().commit();
  const bin = new Project(undefined, {}, "bin");
  bin.link("rolepack", BIN);
  const [, script] = /^```sh\n(.*?)^```$/ms.exec(text);
  const env = { PATH: `${bin.root}:${ENV.PATH}`, HOME: scratch() };
  const { stdout, stderr } = spawnSync("sh", ["-ec", script], { cwd: project.root, env, encoding: "utf8" });
  const promised = script.match(/(?<=# )\w+$/gm);
  expect(new Set(promised).size).toBeGreaterThan(1);
  expect(stdout.match(/^(?:allow|ask|deny)\b/gm), stdout + stderr).toEqual(promised);
});
