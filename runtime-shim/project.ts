import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { readText, unlessMissing } from "../core/disk.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { ancestors } from "../core/paths.ts";
import { POLICY_FORMAT, type Policy } from "../core/policy.ts";
import { REPAIR, refuse } from "../core/refusal.ts";
import type { Head } from "./journal/commit.ts";
import type { Files } from "./kernel/files.ts";

interface Checkout {
  top: string;
  /** The git folder of this worktree. */
  gitDir: string;
  /** The git folder that all worktrees of the repository share. */
  common: string;
}

export interface Project {
  /** The folder whose build is in force. */
  root: string;
  /** The same folder in the repository's main worktree. */
  mainRoot: string;
  stateDir: string;
  /** Remembers open tasks apart from `stateDir`, so that losing that folder is noticed. */
  witnessDir: string;
  checkout?: Checkout;
  policy: Policy;
  /** By folder, how far each stream has been read, so that a call reads no commit twice. Each call opens the project anew. */
  heads: Map<string, Head>;
  /** By worktree, the one look at the files that all questions share. Only a call that changes no file has this. */
  moment?: Map<string, Files>;
  /** Set when the shim that runs is a plugin's, and not the project's own. */
  plugin?: {
    folder: string;
    name: string;
    /** False if the policy is that of the project's build. */
    hasOwnPolicy: boolean;
    /** Whether the project's own settings name a hook for this host. The host may still not run it. */
    buildHook: "absent" | "present" | "other-version";
  };
}

function checkoutAt(top: string): Checkout | undefined {
  // The state folder is a repository only so that git leaves it alone.
  if (basename(dirname(top)) === ROLEPACK_DIR) return undefined;
  const dotGit = join(top, ".git");
  const entry = unlessMissing(() => statSync(dotGit, { throwIfNoEntry: false }));
  if (!entry) return undefined;
  // A sandbox may put an empty folder of that name in place, and git does not take one for a repository either.
  if (entry.isDirectory())
    return existsSync(join(dotGit, "HEAD")) ? { top, gitDir: dotGit, common: dotGit } : undefined;
  const gitDir = resolve(top, (readText(dotGit) ?? "").replace(/^gitdir:/, "").trim());
  const common = readText(join(gitDir, "commondir"));
  const backlink = readText(join(gitDir, "gitdir"));
  // Without the backlink, any `.git` file that an agent wrote could pose as the root of a worktree.
  const registered = backlink && unlessMissing(() => realpathSync(resolve(gitDir, backlink.trim()))) === dotGit;
  if (common && registered) return { top, gitDir, common: realpathSync(resolve(gitDir, common.trim())) };
  return existsSync(join(gitDir, "objects")) ? { top, gitDir, common: gitDir } : undefined;
}

export function findCheckout(path: string, common?: string): Checkout | undefined {
  for (const folder of ancestors(path)) {
    const checkout = checkoutAt(folder);
    if (checkout && (common === undefined || checkout.common === common)) return checkout;
  }
  return undefined;
}

function mainRootOf(root: string, checkout: Checkout | undefined): string {
  if (!checkout || !existsSync(join(checkout.common, "worktrees"))) return root;
  const top = basename(checkout.common) === ".git" ? dirname(checkout.common) : checkout.common;
  return join(top, relative(checkout.top, root));
}

export function mainRootAt(root: string): string {
  return mainRootOf(root, findCheckout(root));
}

/** The project's root in whichever of its worktrees holds `path`, which must have no links left in it. */
export function rootFor(project: Project, path: string): string {
  const { checkout, root } = project;
  const holder = checkout && findCheckout(path, checkout.common);
  return checkout && holder ? join(holder.top, relative(checkout.top, root)) : root;
}

export function openProject(folder: string): Project {
  const root = realpathSync(folder);
  const text = readText(join(root, ROLEPACK_DIR, "policy.json"));
  if (text === undefined) refuse("cannot-decide", `${ROLEPACK_DIR}/policy.json is missing.`, REPAIR);
  const policy = JSON.parse(text) as Policy;
  if (policy.format !== POLICY_FORMAT)
    refuse(
      "cannot-decide",
      `${ROLEPACK_DIR}/policy.json was built by another version of rolepack.`,
      "ask the user to run `rolepack build`.",
    );
  return projectWith(root, policy);
}

/** The project in a folder, under a policy that need not be built. `root` has no links left in it. */
export function projectWith(root: string, policy: Policy): Project {
  const checkout = findCheckout(root);
  const mainRoot = mainRootOf(root, checkout);
  const witnessDir = checkout
    ? join(checkout.common, ROLEPACK_DIR, encodeURIComponent(`./${relative(checkout.top, root)}`))
    : join(root, ROLEPACK_DIR, "open");
  return {
    root,
    mainRoot,
    stateDir: join(mainRoot, ROLEPACK_DIR, "state"),
    witnessDir,
    checkout,
    policy,
    heads: new Map(),
  };
}
