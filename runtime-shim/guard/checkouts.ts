/** A commit from before rolepack has no shim, so checking it out would end a task's rules in the middle of the task. */
import { ROLEPACK_DIR } from "../../core/names.ts";
import { followLinks } from "../../core/real-paths.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import type { Project } from "../project.ts";
import { askGit } from "./ask-git.ts";
import type { Effects } from "./effects.ts";

/** `git checkout NAME` also takes `-` for the previous branch, and the bare name of a remote's branch. */
function resolveCommit(root: string, name: string): string | undefined {
  const revision = `${name === "-" ? "@{-1}" : name}^{commit}`;
  return (
    askGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", revision]) ||
    askGit(root, ["for-each-ref", "--count=1", "--format=%(objectname)", `refs/remotes/*/${name}`]) ||
    undefined
  );
}

function hasBuild(root: string, commit: string): boolean {
  return askGit(root, ["cat-file", "-e", `${commit}:./${ROLEPACK_DIR}/shim.cjs`]) !== undefined;
}

export function checkCheckouts({ root, checkout }: Project, task: string, { shell }: Effects): Refusal | undefined {
  const isThisWorkTree = (cwd: string): boolean => {
    const top = askGit(cwd, ["rev-parse", "--show-toplevel"]);
    return top !== undefined && followLinks(top) === checkout?.top;
  };
  const checkouts = shell?.checkouts.filter(({ cwds }) => cwds.some(isThisWorkTree)) ?? [];
  // A build that is not committed stays in place, whatever is checked out.
  if (checkouts.length === 0 || !hasBuild(root, "HEAD")) return undefined;
  for (const { commit } of checkouts) {
    if (commit && !commit.known)
      return refusal(
        "protected-file",
        `The command does not show which commit it checks out, and one without rolepack's files would end the rules of ${task}.`,
        "write the branch or commit out in the command.",
      );
    const resolved = commit && resolveCommit(root, commit.text);
    if (!commit || (resolved && !hasBuild(root, resolved)))
      return refusal(
        "protected-file",
        `${commit?.text ?? "An orphan branch"} has none of rolepack's files, so checking it out would end the rules of ${task}.`,
        "read it with `git show COMMIT:PATH` or `git diff COMMIT`, or ask the user to check it out.",
      );
  }
  return undefined;
}
