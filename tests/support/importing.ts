import { expect } from "vitest";
import { build, compile, importFolder } from "../../index.ts";
import { Project } from "./project.ts";

export const agent = (fields = "", body = "Body\n") => `---\ndescription: An agent.\n${fields}\n---\n${body}`;

const errorsIn = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");

/** Imports into a project, or into a new one with these files, and compiles the result. */
export function imported(files, path = ".", targets = undefined, options = undefined) {
  const project = files instanceof Project ? files : new Project(undefined, files);
  const result = importFolder(project.root, path, targets, options);
  const compilation = compile(project.root);
  expect(errorsIn(compilation)).toEqual([]);
  const { ir } = compilation;
  const role = (name) => ir.roles.find((each) => each.name === name);
  const statuses = Object.fromEntries(result.files.map(({ path, status }) => [path, status]));
  return { project, ir, ...result, role, one: role("one"), statuses };
}

/** Builds in this process, and returns the codes of its warnings. */
export function built(project) {
  const result = build(project.root);
  expect(errorsIn(result)).toEqual([]);
  return result.diagnostics.map(({ code }) => code);
}
