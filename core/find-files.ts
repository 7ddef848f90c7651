import { readdirSync } from "node:fs";
import fastGlob, { type Options } from "fast-glob";

/** fast-glob takes a backslash in a folder's own name for a separator, and would find nothing there. */
export function glob(patterns: string | string[], options: Options & { cwd: string }): string[] {
  const misread = options.cwd.replaceAll("\\", "/");
  const listing = (path: string, how: { withFileTypes: true }): unknown =>
    readdirSync(path.startsWith(misread) ? options.cwd + path.slice(misread.length) : path, how);
  return fastGlob.sync(patterns, { ...options, fs: { readdirSync: listing as typeof readdirSync } }).sort();
}
