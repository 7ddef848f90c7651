import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import fastGlob from "fast-glob";
import { expect, test } from "vitest";
import { TARGETS } from "../../targets/index.ts";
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
const files = fastGlob.sync("**/*.{ts,tsx}", { cwd: REPO, ignore });
const source = (file) => readFileSync(join(REPO, file), "utf8");
const imports = files.flatMap((file) => {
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

test("a host's adapter takes from the shim only what is meant for adapters, and nothing from the compiler", () => {
  const isAdapter = (file) =>
    /^targets\/(?:[^/]+\/(?:hook|plugin|borrowing|usage)|borrowers|shared\/(?:answers|transcripts))\.ts$/.test(file);
  const mayUse = (to) =>
    to === "runtime-shim/adapter-api.ts" || isAdapter(to) || /^(?:node:|core\/)|\/names\.ts$/.test(to);
  expect(offending(({ file, to }) => isAdapter(file) && !mayUse(to))).toEqual([]);
});

test("every adapter is a table of tools, decode and encode, and catches nothing", async () => {
  const adapters = files.filter((file) => /^targets\/.*\/hook\.ts$/.test(file));
  expect(adapters).toHaveLength(TARGETS.filter(({ caller }) => caller !== "claimed").length);
  for (const file of adapters) {
    const { adapter } = await import(join(REPO, file));
    expect(Object.keys(adapter).filter((key) => key !== "borrowerOf")).toEqual(["host", "tools", "decode", "encode"]);
    expect(source(file)).not.toMatch(/\bcatch\b|\.enforce\b/);
  }
});

test("the compiler and the targets reach the shim only through its entries", () => {
  const entries = ["runtime-shim/index.ts", "runtime-shim/adapter-api.ts"];
  const isBelow = (file) => ["compiler", "targets"].includes(top(file));
  expect(offending(({ file, to }) => isBelow(file) && top(to) === "runtime-shim" && !entries.includes(to))).toEqual([]);
});

test("a host's environment markers are named only in its own folder", () => {
  const strays = TARGETS.flatMap(({ name, agentMarkers = [] }) =>
    agentMarkers.flatMap((marker) =>
      files
        .filter((file) => !file.startsWith(`targets/${name}/`) && new RegExp(`\\b${marker}\\b`).test(source(file)))
        .map((file) => `${file} names ${marker}`),
    ),
  );
  expect(strays).toEqual([]);
});

test("no file imports itself, however indirectly, and not for a type either", () => {
  const cycles = [];
  const done = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) return cycles.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    if (done.has(file)) return;
    for (const { to } of imports.filter((each) => each.file === file && each.isOwn)) visit(to, [...trail, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  expect(cycles).toEqual([]);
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
