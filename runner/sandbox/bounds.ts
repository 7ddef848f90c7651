/** Works out what a contained process may write, and what it must not read, on this machine. */
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { gatedReadsOf, networkRulesOf, PACKAGE_CACHES } from "../../compiler/emit/sandbox.ts";
import { errorCode } from "../../core/disk.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { relativeInside } from "../../core/paths.ts";
import { followLinks } from "../../core/real-paths.ts";
import { findCheckout, type Project } from "../../runtime-shim/project.ts";
import type { Bounds } from "../../targets/shared/sandbox.ts";
import { engineContext, homeOf, type Setup } from "../setup.ts";
import { findGatedFiles } from "./gated-files.ts";

const CACHE_VARIABLES = [
  ...["XDG_CACHE_HOME", "npm_config_cache", "NPM_CONFIG_CACHE", "YARN_CACHE_FOLDER", "PIP_CACHE_DIR", "UV_CACHE_DIR"],
  ...["GOCACHE", "GOMODCACHE", "NUGET_PACKAGES"],
];

function isWithin(folder: string, path: string): boolean {
  return relativeInside(folder, path) !== undefined;
}

/** A sandbox can open only a folder that exists, and a tool's first run could not make its own. */
function ensureFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    // What cannot be made here could not have been written without a sandbox either.
    if (!errorCode(error)) throw error;
  }
}

function cachesOf(setup: Setup): string[] {
  const caches = PACKAGE_CACHES.map((path) => join(homeOf(setup), path));
  for (const path of caches) if (existsSync(dirname(path))) ensureFolder(path);
  return [...caches, ...CACHE_VARIABLES.flatMap((name) => setup.env[name] || [])];
}

/** A commit needs these. Hooks and settings stay closed, because git would later run them outside the sandbox. */
function gitFolders({ checkout }: Project): Pick<Bounds, "writable" | "readOnly"> {
  if (!checkout) return { writable: [], readOnly: [] };
  const { top, gitDir, common } = checkout;
  const hooks = join(common, "hooks");
  // A repository need not have this folder, and a sandbox can close only one that is there.
  ensureFolder(hooks);
  return gitDir === common
    ? { writable: [common], readOnly: [hooks, join(common, "config")] }
    : {
        writable: [gitDir, ...["objects", "refs", "logs", "lfs"].map((name) => join(common, name))],
        readOnly: [join(top, ".git")],
      };
}

/** `own` are the folders of a host that runs inside the sandbox. Its hooks then write the journal from there too. */
export function boundsOf(setup: Setup, own?: string[]): Bounds {
  const { ir, env } = setup;
  const { project } = engineContext(setup);
  const { root, mainRoot, stateDir, witnessDir } = project;
  const home = followLinks(homeOf(setup));
  const checkouts = [...new Set([root, mainRoot])].map((each) => ({
    root: each,
    top: findCheckout(each)?.top ?? each,
  }));
  const real = (paths: string[]): string[] => [...new Set(paths.filter(existsSync).map(followLinks))];

  const temporary = real([env.TMPDIR ?? "/tmp", "/tmp", "/var/tmp"]);
  // As for the guard, the part of a temporary folder that holds the home or a checkout is not temporary.
  const holders = temporary.flatMap((folder) =>
    [home, ...checkouts.map(({ top }) => top)].flatMap((path) =>
      isWithin(folder, path) ? join(folder, relative(folder, path).split("/")[0] as string) : [],
    ),
  );
  for (const path of own ?? []) ensureFolder(path);
  const git = gitFolders(project);
  const journal = [stateDir, witnessDir];
  const writable = real([
    root,
    ...temporary,
    ...cachesOf(setup),
    ...git.writable,
    ...(own ? [...own, ...journal] : []),
  ]);
  const readOnly = real([...holders, ...git.readOnly, join(home, ROLEPACK_DIR), ...(own ? [] : journal)]);
  const gated = findGatedFiles(gatedReadsOf(ir), { home, checkouts });
  return {
    writable,
    readOnly: readOnly.filter((path) => !writable.includes(path)),
    hidden: gated.filter((path) => !real(own ?? []).some((folder) => isWithin(folder, path))),
    network: networkRulesOf(ir),
  };
}
