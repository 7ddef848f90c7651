import { expect, test } from "vitest";
import { bundledPacks } from "../../index.ts";
import { Project } from "../support/project.ts";
import { verify } from "./hosts.ts";

test.each(bundledPacks())("%s is verified on Claude Code", async (pack) => {
  const project = new Project();
  project.cli("init", "--pack", pack);
  expect(await verify(project.build(), "claude-code")).toMatchObject({ status: "verified", failed: [] });
});
