/** Snapshots are kept in the state folder, in one folder of git objects for each month. */
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { listFolder, readText, writeAtomically } from "../../core/disk.ts";
import { sha256 } from "../../core/hash.ts";
import { findCheckout, type Project } from "../project.ts";
import { ensureStateDir } from "../state-folder.ts";
import { type Store, tryGit } from "./git.ts";

const MONTH = /^\d{4}-\d\d$/;
const KEPT_MS = 31 * 86_400_000;

function monthOf(time: number): string {
  return new Date(time).toISOString().slice(0, 7);
}

function snapshotsDir({ stateDir }: Project): string {
  return join(stateDir, "snapshots");
}

function monthsIn(project: Project): string[] {
  return listFolder(snapshotsDir(project)).filter((name) => MONTH.test(name));
}

/** A repository that ignores the whole project, as one of dotfiles does, would show none of its files. */
function isIgnoredWhole(root: string, folder: string): boolean {
  const note = join(folder, "ignored");
  if (readText(note) === undefined)
    writeAtomically(note, String(tryGit(root, ["check-ignore", "-q", "."]) !== undefined));
  return readText(note) === "true";
}

export function openStore(project: Project, root: string): Store {
  const month = join(snapshotsDir(project), monthOf(Date.now()));
  const objects = join(month, "objects");
  const folder = join(month, root === project.mainRoot ? "main" : sha256(root).slice(0, 16));
  if (!existsSync(folder) || !existsSync(objects)) {
    ensureStateDir(project, folder);
    mkdirSync(objects, { recursive: true });
  }
  const earlier = monthsIn(project)
    .map((name) => join(snapshotsDir(project), name, "objects"))
    .filter((path) => path !== objects);
  const checkout = findCheckout(root, project.checkout?.common);
  if (!checkout || (checkout.top !== root && isIgnoredWhole(root, folder))) {
    const gitDir = join(project.stateDir, ".git");
    return {
      root,
      top: root,
      prefix: "",
      gitDir,
      commonDir: gitDir,
      isRepository: false,
      folder,
      objects,
      borrowed: earlier,
    };
  }
  const { top, gitDir, common: commonDir } = checkout;
  const prefix = top === root ? "" : `${relative(top, root).replaceAll(sep, "/")}/`;
  const borrowed = [...earlier, join(commonDir, "objects")];
  return { root, top, prefix, gitDir, commonDir, isRepository: true, folder, objects, borrowed };
}

/** Deletes each month that ended more than 31 days ago, unless a task that is still open had begun by its end. */
export function pruneSnapshots(project: Project, oldestOpenTask: () => number): void {
  const old = monthsIn(project).filter((month) => month < monthOf(Date.now() - KEPT_MS));
  const needed = old.length > 0 ? monthOf(oldestOpenTask()) : "";
  for (const month of old.filter((each) => each < needed))
    rmSync(join(snapshotsDir(project), month), { recursive: true, force: true });
}
