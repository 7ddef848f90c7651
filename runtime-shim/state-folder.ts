import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { errorCode, readText, writeAtomically } from "../core/disk.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { findCheckout, mainRootAt, type Project } from "./project.ts";

const EXCLUDED = `**/${ROLEPACK_DIR}/state/`;
/** In the state folder, this holds the path of the plugin in force, by which the command line finds its policy. */
export const PLUGIN_POINTER = "plugin";

/** On a branch from before rolepack nothing else ignores the folder, and `git add -A` would stop at it. */
function excludeFromRepository(common: string): void {
  const path = join(common, "info/exclude");
  const text = readText(path) ?? "";
  if (text.includes(EXCLUDED)) return;
  try {
    mkdirSync(join(common, "info"), { recursive: true });
    appendFileSync(path, `${text === "" || text.endsWith("\n") ? "" : "\n"}${EXCLUDED}\n`);
  } catch (error) {
    // A sandbox may keep the repository read-only. The build's own .gitignore still holds then.
    if (!errorCode(error)) throw error;
  }
}

/**
 * Makes a folder under the state folder. That one is a git repository of its own, because `git clean -fdx` and
 * `git stash --all` leave a repository alone.
 */
export function ensureStateDir(project: Pick<Project, "stateDir" | "checkout" | "plugin">, dir: string): void {
  const { stateDir, checkout, plugin } = project;
  mkdirSync(dir, { recursive: true });
  const pointer = join(stateDir, PLUGIN_POINTER);
  if (plugin?.hasOwnPolicy && readText(pointer) !== plugin.folder) writeAtomically(pointer, plugin.folder);
  const gitDir = join(stateDir, ".git");
  if (existsSync(join(gitDir, "HEAD"))) return;
  if (checkout) excludeFromRepository(checkout.common);
  for (const name of ["objects", "refs"]) mkdirSync(join(gitDir, name), { recursive: true });
  writeAtomically(join(stateDir, ".gitignore"), "*\n");
  // A project that is no repository is listed through this one, and has nothing that ignores its dependencies.
  writeAtomically(join(gitDir, "info/exclude"), "node_modules/\n.venv/\n__pycache__/\n");
  writeAtomically(join(gitDir, "HEAD"), "ref: refs/heads/main\n");
}

/** State that an earlier release left gets the same protection, before anything new is written to it. */
export function protectExistingState(root: string): void {
  const stateDir = join(mainRootAt(root), ROLEPACK_DIR, "state");
  if (existsSync(stateDir)) ensureStateDir({ stateDir, checkout: findCheckout(root) }, stateDir);
}
