import { dirname, isAbsolute, relative, sep } from "node:path";

export function* ancestors(path: string): Generator<string> {
  for (let folder = path; ; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}

/** An absolute path's folder, with its last separator, and the name that follows. */
export function splitName(path: string): [folder: string, name: string] {
  const start = Math.max(path.lastIndexOf("/"), path.lastIndexOf(sep)) + 1;
  return [path.slice(0, start), path.slice(start)];
}

/** Like `join` for a folder that is already normal, and cheap enough to do for each match of a glob. */
export function entryIn(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

export function relativeInside(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  return inner === ".." || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner.replaceAll(sep, "/");
}

/** It is loaded here so that a call which names no such path does not pay for it. */
export function homedir(): string {
  return process.getBuiltinModule("node:os").homedir();
}

export function expandHome(path: string): string {
  return path.startsWith("~") && /^~(?:[/\\]|$)/.test(path) ? homedir() + path.slice(1) : path;
}

/** Letter case and Unicode form are ignored, as some file systems ignore them. */
export function foldName(path: string): string {
  return (sep === "/" ? path : path.replaceAll(sep, "/")).normalize("NFC").toLowerCase();
}

/** Whether `inner` is `outer` or lies below it. The empty path is the root. */
export function contains(outer: string, inner: string): boolean {
  if (outer === "") return true;
  const [folder, path] = [foldName(outer), foldName(inner)];
  const end = folder.endsWith("/") ? folder.length - 1 : folder.length;
  return path.startsWith(folder.slice(0, end)) && (path.length === end || path[end] === "/");
}
