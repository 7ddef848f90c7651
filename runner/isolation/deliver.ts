/** Ends a completed isolated run: one commit on its branch, with the receipt in it. Every step is safe to repeat. */
import { existsSync } from "node:fs";
import { copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { temporaryBeside } from "../../core/disk.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import type { Task } from "../../runtime-shim/kernel/state.ts";
import { findCheckout, type Project } from "../../runtime-shim/project.ts";
import { readReceipt } from "../../runtime-shim/records/present.ts";
import { exportPathOf, exportReceipt } from "../../runtime-shim/records/receipt-file.ts";
import { shareable } from "../../runtime-shim/records/shareable.ts";
import { asInput, records } from "../../runtime-shim/tree/git.ts";
import { matchFiles } from "../../runtime-shim/workspace.lazy.ts";
import { type Env, engineContext, type Setup } from "../setup.ts";
import { git, literally } from "./git.ts";
import { type Delivery, type Isolation, publishNote, readNote, setupFor } from "./record.ts";
import { removeWorktree } from "./worktree.ts";

const SUBJECT_CHARS = 72;

/** A server often has no git identity. */
async function identityOf(setup: Setup): Promise<Env> {
  const missing: [string, string][] = [];
  for (const who of ["AUTHOR", "COMMITTER"]) {
    if (!(await git(setup, ["var", `GIT_${who}_IDENT`], { cwd: setup.root, mayFail: true })))
      missing.push([`GIT_${who}_NAME`, "rolepack"], [`GIT_${who}_EMAIL`, "rolepack@localhost"]);
  }
  return Object.fromEntries(missing);
}

async function ignoredWork(setup: Setup, { steps }: Task): Promise<string[]> {
  const { root: cwd } = setup;
  const made = steps.flatMap(({ written, entry }) => [...written, ...matchFiles(cwd, entry.produces ?? [])]);
  const input = asInput([...new Set(made)].filter((path) => existsSync(join(cwd, path))));
  return records(await git(setup, ["check-ignore", "-z", "--stdin"], { cwd, input, mayFail: true }));
}

/** The commit holds no more than an id of a submodule, or of any other repository inside the project. */
function workInOtherRepositories(root: string, files: { path: string }[] = []): string[] {
  const top = findCheckout(root)?.top;
  return files.flatMap(({ path }) => (findCheckout(join(root, path))?.top === top ? [] : path));
}

/** It uses an index of its own, so that two processes can both get this far. */
async function makeCommit(setup: Setup, task: Task, { carried }: Isolation): Promise<Delivery> {
  const { project } = engineContext(setup);
  const { root: cwd } = setup;
  const { receipt } = readReceipt(project, task.id);
  const path = exportPathOf(receipt);
  exportReceipt(receipt, join(cwd, path));

  const ownIndex = join(project.checkout?.gitDir as string, "index");
  const index = temporaryBeside(ownIndex);
  const env = { GIT_INDEX_FILE: index, ...(await identityOf(setup)) };
  const run = (args: string[], input?: string): Promise<string> => git(setup, args, { cwd, env, input });
  const untouched = carried.filter((each) => !receipt.files?.some((file) => file.path === each));
  try {
    await copyFile(ownIndex, index);
    await run(["add", "--all", "."]);
    await run(["add", "--force", ...literally([path])]);
    if (untouched.length > 0) await run(["reset", "--quiet", "HEAD", "--", ...literally(untouched)]);
    const [title = ""] = shareable(task.title).split("\n");
    const subject = title.length > SUBJECT_CHARS ? `${title.slice(0, SUBJECT_CHARS - 1)}…` : title;
    const message = `${subject}\n\nMade by the workflow ${task.workflow}, unattended. Its receipt is ${receipt.status}:\n${path}\n`;
    const signs = await git(setup, ["config", "--bool", "commit.gpgSign"], { cwd, mayFail: true });
    const tree = await run(["write-tree"]);
    const isCommitted = tree === (await run(["rev-parse", "HEAD^{tree}"]));
    const commit = await run(
      isCommitted ? ["rev-parse", "HEAD"] : ["commit-tree", tree, "-p", "HEAD", ...(signs === "true" ? ["-S"] : [])],
      message,
    );
    const ignored = [...(await ignoredWork(setup, task)), ...workInOtherRepositories(cwd, receipt.files)];
    return { commit, receipt: path, ignored };
  } finally {
    await rm(index, { force: true });
  }
}

/** Whether the task ran in a worktree, has completed, and is not on its branch yet. */
export function awaitsDelivery(project: Project, { id, state }: Pick<Task, "id" | "state">): boolean {
  return state === "completed" && !!readNote(project, id, "isolation") && !readNote(project, id, "delivery");
}

/** Does nothing for any other task. */
export async function deliver(setup: Setup, id: string): Promise<void> {
  const { project } = engineContext(setup);
  const task = readTask(project, id);
  if (!awaitsDelivery(project, task)) return;
  const isolation = readNote(project, id, "isolation") as Isolation;
  const cwd = setup.root;
  try {
    const inWorktree = setupFor(setup, id);
    const ref = `refs/heads/${isolation.branch}`;
    const before = await git(setup, ["rev-parse", "--verify", "--quiet", ref], { cwd, mayFail: true });
    const delivery = await makeCommit(inWorktree, task, isolation);
    if (readNote(project, id, "delivery")) return;
    await git(setup, ["update-ref", "-m", "rolepack: deliver", ref, delivery.commit, before], { cwd });
    publishNote(project, id, "delivery", delivery);
    // A branch that a worktree holds cannot be checked out anywhere else.
    if (delivery.ignored.length === 0) return await removeWorktree(setup, isolation);
    await git(setup, ["update-ref", "--no-deref", "HEAD", delivery.commit], { cwd: isolation.root });
    await git(setup, ["reset", "--quiet"], { cwd: isolation.root });
  } catch (error) {
    // Another process was first, and has taken the worktree away.
    if (!readNote(project, id, "delivery")) throw error;
  }
}

/** Where an isolated task's work is, as JSON fields and as lines for a person. */
export function describeIsolation(project: Project, id: string): { data: object; lines: string[] } {
  const isolation = readNote(project, id, "isolation");
  if (!isolation) return { data: {}, lines: [] };
  const { branch, base, worktree } = isolation;
  const delivery = readNote(project, id, "delivery");
  if (!delivery)
    return { data: { branch, base, worktree }, lines: [`${id} works in ${worktree}, on the branch ${branch}.`] };
  const { commit, receipt, ignored } = delivery;
  const isKept = ignored.length > 0;
  return {
    data: { branch, base, commit, receiptFile: receipt, ...(isKept && { worktree }) },
    lines: [
      `${id} is committed with its receipt on the branch ${branch} (${commit.slice(0, 7)}).`,
      ...(isKept
        ? [`The commit cannot hold ${ignored.slice(0, 3).join(", ")}, so its worktree is kept: ${worktree}`]
        : []),
    ],
  };
}
