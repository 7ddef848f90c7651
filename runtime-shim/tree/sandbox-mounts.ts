/**
 * While a sandboxed command runs, bubblewrap keeps an empty, read-only file wherever it guards a path that does not
 * exist. That is nobody's change. A file that only looks like one is.
 */
import { lstatSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { errorCode, listFolder, unlessMissing } from "../../core/disk.ts";
import { pause } from "../../core/pause.ts";

/** Such a file is made just before it is mounted on, and removed just after its sandbox has ended. */
const GRACE_MS = 1000;
const POLL_MS = 50;

function looksLikeMount(path: string): boolean {
  const entry = unlessMissing(() => lstatSync(path));
  return entry?.size === 0 && entry.mode === 0o100444;
}

function mountPointsOf(pid: string): string[] {
  try {
    return readFileSync(`/proc/${pid}/mountinfo`, "utf8")
      .split("\n")
      .map((line) => line.split(" ")[4] ?? "")
      .map((path) => path.replace(/\\([0-7]{3})/g, (_all, code) => String.fromCharCode(Number.parseInt(code, 8))));
  } catch (error) {
    // The process has ended, or is somebody else's.
    if (errorCode(error)) return [];
    throw error;
  }
}

/** It goes by name, since a host leaves one sandbox's files in their folder for as long as another runs. */
function namesMountedIn(root: string): Set<string> {
  const processes = listFolder("/proc").filter((name) => /^\d+$/.test(name));
  return new Set(
    processes.flatMap(mountPointsOf).flatMap((path) => (path.startsWith(`${root}/`) ? basename(path) : [])),
  );
}

/** Of the new files at these paths from `root`, those that a sandbox has put there. */
export function sandboxMounts(root: string, paths: string[]): string[] {
  let undecided = process.platform === "linux" ? paths.filter((path) => looksLikeMount(join(root, path))) : [];
  const mounts = new Set(undecided);
  for (const deadline = Date.now() + GRACE_MS; undecided.length > 0; ) {
    const mounted = namesMountedIn(root);
    undecided = undecided.filter((path) => !mounted.has(basename(path)) && looksLikeMount(join(root, path)));
    if (undecided.length === 0 || Date.now() > deadline) break;
    pause(POLL_MS);
  }
  for (const path of undecided) mounts.delete(path);
  return [...mounts];
}
