/** What a role is told of its sandbox, so that it does not take a refusal for a fault and try to repair it. */
import { relativeInside } from "../../core/paths.ts";
import { shellQuote } from "../../core/shell-quote.ts";
import { records, tryGit } from "../../runtime-shim/tree/git.ts";
import type { Bounds } from "../../targets/shared/sandbox.ts";

const MOST_NAMED = 20;

export function noticeOf(root: string, { hidden }: Bounds): string {
  const inProject = hidden.flatMap((path) => relativeInside(root, path) || []).slice(0, MOST_NAMED);
  const listed = inProject.length > 0 && tryGit(root, ["--literal-pathspecs", "ls-files", "-z", "--", ...inProject]);
  const tracked = inProject.filter((path) => records(listed || "").includes(path));
  const exclusions = tracked.map((path) => shellQuote(`:!${path}`)).join(" ");
  return [
    "Your shell is in a sandbox: it writes only the project, temporary folders and package caches, and reads no secrets.",
    ...(exclusions
      ? [`Git cannot read them either, so end \`git diff\` and \`git add\` with \`-- . ${exclusions}\`.`]
      : []),
  ].join(" ");
}

/** For the output of a failed check, which passes when the user runs it by hand. */
export function hintFor(output: string): string {
  return /Read-only file system|Permission denied|Operation not permitted|EROFS|EACCES|EPERM/i.test(output)
    ? "\nrolepack: a check runs in a sandbox, where it can neither read secrets nor write outside the project. A `run` step can.\n"
    : "";
}
