import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import fastGlob from "fast-glob";
import { expect, test } from "vitest";
import { REPO } from "../support/project.ts";

const BELOW = ["core", "runtime-shim", "compiler", "targets", "templates"];
const MAY_IMPORT = {
  core: [],
  "runtime-shim": ["core"],
  compiler: ["core", "runtime-shim"],
  templates: [],
  targets: ["core", "runtime-shim", "compiler", "templates"],
  canary: BELOW,
  "toolchain.ts": ["targets"],
  "index.ts": [...BELOW, "canary", "toolchain.ts"],
  runner: [...BELOW, "canary", "toolchain.ts"],
  dashboard: [...BELOW, "canary", "runner", "toolchain.ts"],
  cli: [...BELOW, "canary", "dashboard", "runner", "index.ts", "toolchain.ts", "package.json"],
};

const ignore = ["{node_modules,dist,tests}/**", "**/*.d.ts"];
const imports = fastGlob.sync("**/*.{ts,tsx}", { cwd: REPO, ignore }).flatMap((file) => {
  const names = [...readFileSync(join(REPO, file), "utf8").matchAll(/(?:\bfrom |^import |\bimport\()"([^"]+)"/gm)];
  return names.map(([, name]) => ({
    file,
    isOwn: name.startsWith("."),
    to: name.startsWith(".") ? posix.join(file, "..", name) : name,
  }));
});
const top = (path) => path.split("/")[0];
const offending = (isWrong) => imports.filter(isWrong).map(({ file, to }) => `${file} imports ${to}`);

test("each folder imports only those that the layout allows", () => {
  expect([...new Set(imports.map(({ file }) => top(file)))].sort()).toEqual(Object.keys(MAY_IMPORT).sort());
  expect(
    offending(({ file, isOwn, to }) => isOwn && top(to) !== top(file) && !MAY_IMPORT[top(file)].includes(top(to))),
  ).toEqual([]);
});

test("a host's hook imports nothing but the shim, and its host's table of names", () => {
  expect(
    offending(
      ({ file, to }) =>
        file.endsWith("/hook.ts") &&
        to !== "runtime-shim/adapter-api.ts" &&
        !to.startsWith("node:") &&
        !to.endsWith("/names.ts"),
    ),
  ).toEqual([]);
});

test("no host imports another", () => {
  const hostOf = (path) => /^targets\/([^/]+)\//.exec(path)?.[1];
  expect(
    offending(({ file, to }) => hostOf(file) && hostOf(to) && hostOf(to) !== "shared" && hostOf(file) !== hostOf(to)),
  ).toEqual([]);
});

test("the kernel and the emitters touch no disk, clock or process", () => {
  const isPure = (file) => file.startsWith("runtime-shim/kernel/") || /^targets\/.*\/emit\.ts$/.test(file);
  expect(
    offending(({ file, to }) => isPure(file) && /^node:|\/(?:disk|workspace\.lazy)\.ts$|\/journal\//.test(to)),
  ).toEqual([]);
  const sources = [...new Set(imports.map(({ file }) => file))].filter(isPure);
  expect(
    sources.filter((file) =>
      /Date\.now|new Date|Math\.random|\bprocess\.(?:env|cwd)/.test(
        readFileSync(join(REPO, file), "utf8").replace(/"[^"\n]*"/g, ""),
      ),
    ),
  ).toEqual([]);
});
