import { join } from "node:path";
import { hasErrors, plugin } from "../../index.ts";
import { PROJECT_STREAM } from "../../runtime-shim/journal/stream.ts";
import { Project } from "./project.ts";

/** The reference team, written as a plugin into a folder whose path has a space. */
export class Team extends Project {
  constructor(files = {}) {
    super("ship", files, "my team");
    this.folder = this.path("out");
    this.plugin = join(this.folder, "plugins/ship");
  }

  pack() {
    const { diagnostics } = plugin(this.root, "out");
    if (hasErrors(diagnostics)) throw new Error(JSON.stringify(diagnostics));
    return this;
  }
}

/** A repository that has never seen rolepack. */
export function plainRepository(files = {}) {
  return new Project(undefined, { "apps/api/index.js": "", ...files }, "my repository").commit();
}

/** How often a refusal with this code was recorded outside a task. Two hooks that judge one call record it twice. */
export function timesRefused(project, code) {
  const stream = `.rolepack/state/${PROJECT_STREAM}`;
  const journal = project.has(stream) ? project.tree(stream) : {};
  const commits = Object.entries(journal).flatMap(([name, text]) => (/^\d+\.json$/.test(name) ? text : []));
  return commits.join("").split(`"code":"${code}"`).length - 1;
}
