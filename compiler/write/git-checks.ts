/** Warns if git would not give a teammate what a build wrote, or would give them one user's own settings. */
import { spawnSync } from "node:child_process";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { findCheckout } from "../../runtime-shim/index.ts";
import type { Report } from "../diagnostics/report.ts";

const SHIM = `${ROLEPACK_DIR}/shim.cjs`;
const FILES_PER_FOLDER = 20;

/** Returns no paths if git is not installed, or fails. */
export function listedByGit(root: string, args: string[], input = ""): string[] {
  const { stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], { cwd: root, input, encoding: "utf8" });
  return stdout?.split("\0").filter(Boolean) ?? [];
}

function folderOf(path: string): string {
  return path.split("/", 2).join("/");
}

export function checkGit(root: string, built: string[], personal: string[], report: Report): void {
  if (!findCheckout(root)) return;
  // Git is slow to test thousands of paths, and a rule that ignores a folder shows in its first few.
  const counts = new Map<string, number>();
  const sample = built.filter((path) => {
    const count = counts.get(folderOf(path)) ?? 0;
    counts.set(folderOf(path), count + 1);
    return count < FILES_PER_FOLDER || path.startsWith(`${ROLEPACK_DIR}/parts/`);
  });
  const ignored = listedByGit(root, ["check-ignore", "-z", "--stdin"], sample.join("\0"));
  // A team that ignores the shim has chosen to build in every checkout.
  const firstOfEach = new Map(ignored.includes(SHIM) ? [] : ignored.toReversed().map((path) => [folderOf(path), path]));
  for (const path of firstOfEach.values()) report.add("output-ignored", path, {});
  for (const path of personal.length > 0 ? listedByGit(root, ["ls-files", "-z", "--", ...personal]) : [])
    report.add("output-personal", path, { path });
}
