/** Lists the files of a source as a host would reach them: through links, but never out of the project. */
import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { errorCode, unlessMissing } from "../../core/disk.ts";
import { relativeInside } from "../../core/paths.ts";
import { listedByGit } from "../write/git-checks.ts";

export interface Listed {
  /** Absolute, by the way that it was reached. */
  path: string;
  /** Absolute, with links resolved. */
  real: string;
  /** Why it cannot be read. It may then be a folder. */
  problem?: string;
}

export interface Listing {
  files: Listed[];
  /** Every link that was passed, to a file or to a folder. */
  links: Listed[];
}

export interface Bounds {
  /** The folders into which a link may lead. */
  within: string[];
  /** Folders that are not entered. */
  excluded: string[];
  /** The names of the hosts' folders. Git may ignore these, and hosts still load them. */
  hostFolders: string[];
}

const NEVER_READ = /^(?:node_modules|\.git|\.rolepack|\.?worktrees|\.venv|__pycache__|\.DS_Store|\._.*)$/;
/** Links to folders of links multiply, so only this many in a row are followed. */
const MAX_LINKS = 4;

function ignoredFolders(folder: string): Set<string> {
  const ignored = listedByGit(folder, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  return new Set(ignored.filter((path) => path.endsWith("/")).map((path) => resolve(folder, path)));
}

/** `start` is a file or a folder. */
export function listSource(start: string, { within, excluded, hostFolders }: Bounds): Listing {
  const listing: Listing = { files: [], links: [] };
  const entry = unlessMissing(() => statSync(start));
  if (!entry) return listing;
  if (!entry.isDirectory()) return { files: [{ path: start, real: realpathSync(start) }], links: [] };
  const ignored = ignoredFolders(start);

  function follow(path: string, parent: string, trail: string[], isLoaded: boolean): void {
    let real: string;
    try {
      real = realpathSync(path);
    } catch {
      return void listing.files.push({ path, real: path, problem: "it is a link that leads nowhere" });
    }
    listing.links.push({ path, real });
    if (!within.some((folder) => relativeInside(folder, real) !== undefined))
      return void listing.files.push({ path, real, problem: "it is a link that leads out of the project" });
    if (!statSync(real).isDirectory()) return void listing.files.push({ path, real });
    const isCircle = [...trail, parent].some((folder) => relativeInside(real, folder) !== undefined);
    if (isCircle || trail.length >= MAX_LINKS)
      return void listing.files.push({ path, real, problem: "it is a link that leads in a circle" });
    walk(path, real, [...trail, parent], isLoaded);
  }

  function walk(folder: string, real: string, trail: string[], isLoaded: boolean): void {
    if (excluded.includes(real)) return;
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      return void listing.files.push({ path: folder, real, problem: `the system says ${errorCode(error)}` });
    }
    for (const each of entries.filter(({ name }) => !NEVER_READ.test(name))) {
      const path = join(folder, each.name);
      const isInHost = isLoaded || hostFolders.includes(each.name);
      if (each.isSymbolicLink()) follow(path, real, trail, isInHost);
      else if (!each.isDirectory()) listing.files.push({ path, real: join(real, each.name) });
      else if (isInHost || !ignored.has(path)) walk(path, join(real, each.name), trail, isInHost);
    }
  }

  walk(
    start,
    realpathSync(start),
    [],
    hostFolders.some((name) => start.replaceAll("\\", "/").includes(`/${name}`)),
  );
  return listing;
}
