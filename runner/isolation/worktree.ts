/** Gives a new task a worktree and a branch of its own. */
import { constants, existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { basename, join, relative, resolve } from "node:path";
import { Report } from "../../compiler/diagnostics/report.ts";
import { LOCAL_MANIFEST, MANIFEST, readManifest } from "../../compiler/write/manifest.ts";
import { randomToken, sha256 } from "../../core/hash.ts";
import { relativeInside } from "../../core/paths.ts";
import { refuse } from "../../core/refusal.ts";
import { findTask } from "../../runtime-shim/journal/tasks.ts";
import { checkNewTask } from "../../runtime-shim/kernel/commands/tasks.ts";
import { records } from "../../runtime-shim/tree/git.ts";
import { hostFiles } from "../host-trust.ts";
import { idFor, type NewTask } from "../ownership.ts";
import { hostsIn } from "../routes.ts";
import { engineContext, homeOf, type Setup } from "../setup.ts";
import { git, literally } from "./git.ts";
import { type Isolation, publishNote, readNote } from "./record.ts";

/** Claude Code and Codex read this list of ignored files for their own worktrees. */
const INCLUDE_LIST = ".worktreeinclude";
const COPY = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };

/** Returns the commit that a run would start from. */
export async function requireCommit(setup: Setup): Promise<string> {
  const head = await git(setup, ["rev-parse", "--verify", "--quiet", "HEAD^{commit}"], {
    cwd: setup.root,
    mayFail: true,
  });
  if (!head || !engineContext(setup).project.checkout)
    refuse("run-unready", "--isolate needs a git repository with a commit.", "commit the project, or leave it out.");
  return head;
}

/** Outside the checkout, where none of the user's tools would come across a second copy of the project. */
function worktreesFolder(setup: Setup): string {
  const state = setup.env.XDG_STATE_HOME || join(homeOf(setup), ".local/state");
  const folder = join(state, "rolepack/worktrees", `${basename(setup.root)}-${sha256(setup.root).slice(0, 8)}`);
  mkdirSync(folder, { recursive: true });
  return realpathSync(folder);
}

/** The rules that were checked and trusted are those of the checkout, committed or not. So are the files that the input names. */
function neededPaths({ root, ir }: Setup, { input = {}, file }: NewTask): string[] {
  const manifests = [MANIFEST, LOCAL_MANIFEST];
  const built = manifests
    .map((path) => readManifest(root, path, new Report()))
    .flatMap(({ files, shared, blocks }) => Object.keys({ ...files, ...shared, ...blocks }));
  const ofHosts = hostsIn(ir).flatMap((host) => Object.values(hostFiles(root, host)).flat());
  const named = [file, ...Object.values(input)]
    .flat()
    .flatMap((value) => (typeof value === "string" && existsSync(resolve(root, value)) ? resolve(root, value) : []))
    .filter((path) => statSync(path).isFile())
    .flatMap((path) => relativeInside(root, path) ?? []);
  return [...manifests, ...built, ...ir.sources, ...ofHosts, ...named];
}

async function copyInto(to: string, from: string, paths: string[]): Promise<void> {
  for (const path of paths) {
    await rm(join(to, path), { recursive: true, force: true });
    if (existsSync(join(from, path))) await cp(join(from, path), join(to, path), COPY);
  }
}

/** Copies, and does not link: a workspace's packages must lead to the worktree's own code, and an install must stay there. */
async function copyDependencies(setup: Setup, top: string, worktree: string): Promise<void> {
  const list = async (...args: string[]): Promise<string[]> =>
    records(await git(setup, ["ls-files", "-z", "--others", "--ignored", "--directory", ...args], { cwd: top }));
  const ignored = await list("--exclude-standard");
  const included = existsSync(join(top, INCLUDE_LIST)) ? await list(`--exclude-from=${INCLUDE_LIST}`) : [];
  const isIgnored = (path: string): boolean =>
    ignored.some((each) => path === each || (each.endsWith("/") && path.startsWith(each)));
  await copyInto(worktree, top, [
    ...ignored.filter((path) => basename(path) === "node_modules"),
    ...included.filter(isIgnored),
  ]);
}

export async function removeWorktree(setup: Setup, { worktree }: Pick<Isolation, "worktree">): Promise<void> {
  // Git would refuse a worktree that has submodules, and `prune` would also forget the user's own missing ones.
  await rm(worktree, { recursive: true, force: true, maxRetries: 3 });
  await git(setup, ["worktree", "remove", "--force", worktree], { cwd: setup.root, mayFail: true });
}

async function discard(setup: Setup, isolation: Pick<Isolation, "worktree" | "branch">): Promise<void> {
  await removeWorktree(setup, isolation);
  await git(setup, ["update-ref", "-d", `refs/heads/${isolation.branch}`], { cwd: setup.root, mayFail: true });
}

async function makeWorktree(setup: Setup, id: string, newTask: NewTask): Promise<Isolation> {
  const cwd = setup.root;
  const base = await requireCommit(setup);
  const top = engineContext(setup).project.checkout?.top as string;
  // Task ids are counted on each machine, and the branch is going to be pushed.
  const name = `${newTask.workflow}-${id}-${randomToken().slice(0, 6)}`;
  const [branch, worktree] = [`rolepack-${name}`, join(worktreesFolder(setup), name)];
  const root = join(worktree, relative(top, cwd));
  try {
    await git(setup, ["worktree", "add", "--quiet", "-B", branch, worktree, base], { cwd });
    const needed = ["--", ...literally(neededPaths(setup, newTask))];
    const carried = [
      ...records(
        await git(setup, ["diff", "-z", "--name-only", "--no-renames", "--relative", base, ...needed], { cwd }),
      ),
      ...records(await git(setup, ["ls-files", "-z", "--others", ...needed], { cwd })),
    ];
    await copyDependencies(setup, top, worktree);
    await copyInto(root, cwd, carried);
    return { branch, base, worktree, root, carried };
  } catch (error) {
    await discard(setup, { branch, worktree });
    throw error;
  }
}

/** Calls `open` with a request that opens the task in its worktree. If that is refused, nothing is left behind. */
export async function openIsolated<Opened>(
  setup: Setup,
  given: NewTask,
  open: (newTask: NewTask) => Promise<Opened>,
): Promise<Opened> {
  const engine = engineContext(setup);
  const { project, caller } = engine;
  const newTask = { ...given, idempotencyKey: given.idempotencyKey ?? randomToken() };
  checkNewTask({ policy: project.policy, caller }, newTask);
  const id = idFor(engine, newTask.idempotencyKey);
  if (findTask(project, id) || readNote(project, id, "isolation")) return open(newTask);
  const made = await makeWorktree(setup, id, newTask);
  if (publishNote(project, id, "isolation", made).branch !== made.branch) await discard(setup, made);
  try {
    return await open(newTask);
  } catch (error) {
    if (!findTask(project, id) && given.idempotencyKey === undefined) await discard(setup, made);
    throw error;
  }
}
