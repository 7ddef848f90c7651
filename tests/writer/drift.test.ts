import { expect, test } from "vitest";
import { BundleReader } from "../../canary/bundle.ts";
import { driftOf } from "../../compiler/drift.ts";
import { build, compile, hasErrors } from "../../index.ts";
import { toolchain } from "../../toolchain.ts";
import { ALL_TARGETS, Project } from "../support/project.ts";

const TARGETS = ["claude-code", "cursor", "copilot"];
const CONFIG = { "rolepack.config.yaml": `pack: ./team\ntargets: [${TARGETS}]\n` };

test.each([
  ["nothing changes", () => {}, []],
  ["one host's file is edited", (project) => project.edit(".cursor/agents/planner.md", /$/, "More."), ["cursor"]],
  ["a file of two hosts is gone", (project) => project.remove(".mcp.json"), ["claude-code", "copilot"]],
  ["the policy is edited", (project) => project.edit(".rolepack/policy.json", "plans/**", "**"), TARGETS],
  ["the manifest is gone", (project) => project.remove(".rolepack/manifest.json"), TARGETS],
  [
    "a role changes for one host, and the manifest with it",
    (project) => project.edit("team/roles/planner.md", /^---\n/, "---\ntargets: { claude-code: { color: red } }\n"),
    ["claude-code"],
  ],
])("when %s, drift is found for the targets whose own check fails", (_what, change, expected) => {
  const project = new Project("ship", CONFIG).build();
  change(project);
  const drift = driftOf(project.root, compile(project.root).ir, toolchain, TARGETS, TARGETS);
  expect(TARGETS.filter((name) => drift.get(name).length > 0)).toEqual(expected);
  expect(
    TARGETS.filter((name) => hasErrors(build(project.root, { targets: [name], check: true }).diagnostics)),
  ).toEqual(expected);
});

test("a current build has the same hash by its manifest as by its files, also with other line ends", () => {
  const project = new Project("ship", ALL_TARGETS).build().edit(".claude/agents/planner.md", /\n/g, "\r\n");
  const reader = new BundleReader(project.root);
  for (const host of toolchain.targets) expect(reader.hashOfCurrent(host), host.name).toBe(reader.read(host).hash);
});
