import { isUtf8 } from "node:buffer";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { relative, sep } from "node:path";
import { errorCode, WITHOUT_WAITING } from "../../core/disk.ts";
import type { Report } from "../diagnostics/report.ts";
import { LIMITS } from "../limits.ts";
import type { SourceFile } from "./source.ts";

const CR = 0x0d;

/** The path as diagnostics show it: from the project's root, with forward slashes. */
export function nameFrom(root: string, path: string): string {
  return (path.startsWith(root + sep) ? path.slice(root.length + 1) : relative(root, path)).replaceAll(sep, "/");
}

export function readBytes(path: string): Buffer | { problem: string } {
  let file: number | undefined;
  try {
    file = openSync(path, WITHOUT_WAITING);
    const entry = fstatSync(file);
    if (!entry.isFile()) return { problem: "it is not a file" };
    if (entry.size > LIMITS.fileBytes) return { problem: "it is larger than 1 MiB" };
    const bytes = Buffer.allocUnsafe(entry.size);
    return readSync(file, bytes, 0, entry.size, 0) === entry.size ? bytes : { problem: "it changed while it was read" };
  } catch (error) {
    return { problem: `the system says ${errorCode(error)}` };
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function readUtf8(path: string, bytes = readBytes(path)): string | { problem: string } {
  if ("problem" in bytes) return bytes;
  if (!isUtf8(bytes)) return { problem: "it is not UTF-8" };
  const text = bytes.toString().replace(/^\uFEFF/, "");
  return bytes.includes(CR) ? text.replace(/\r\n?/g, "\n") : text;
}

/** If `replacement` is given, it is read in place of the file. Null means that the file is taken as deleted. */
export function readSource(
  root: string,
  path: string,
  report: Report,
  replacement?: string | null,
): SourceFile | undefined {
  const name = nameFrom(root, path);
  const bytes =
    replacement === null
      ? { problem: "it would be deleted" }
      : replacement === undefined
        ? readBytes(path)
        : Buffer.from(replacement);
  const text = readUtf8(path, bytes);
  if (typeof text === "string") return { name, text };
  report.add("file-unreadable", name, { reason: text.problem });
  return undefined;
}
