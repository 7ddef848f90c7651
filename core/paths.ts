import { lstatSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, parse, relative, sep } from "node:path";
import { unlessMissing } from "./disk.ts";

const MAX_LINKS = 40;

export function* ancestors(path: string): Generator<string> {
  for (let folder = path; ; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}

/** Follows links one segment at a time as the system does, dangling ones too: `link/..` is not the folder it began in. */
export function followLinks(path: string): string {
  let current = parse(path).root;
  const remaining = path.slice(current.length).split(sep);
  for (let links = 0; remaining.length > 0; ) {
    const next = join(current, remaining.shift() as string);
    if (!unlessMissing(() => lstatSync(next, { throwIfNoEntry: false }))?.isSymbolicLink()) {
      current = next;
      continue;
    }
    if (++links > MAX_LINKS) throw Object.assign(new Error(`too many links in ${path}`), { code: "ELOOP", path });
    const target = readlinkSync(next);
    current = isAbsolute(target) ? parse(target).root : dirname(next);
    remaining.unshift(...target.slice(parse(target).root.length).split(sep));
  }
  return current;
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

/** Windows reads either slash, and ignores a device prefix, a stream name, and dots or spaces that end a name. */
export function asWindowsReadsIt(path: string): string {
  if (!/[\\:]|^\/\/|[. ](?:\/|$)/.test(path)) return path;
  return path
    .replaceAll("\\", "/")
    .replace(/^\/\/[?.]\/UNC\//i, "//")
    .replace(/^(?:\/\/[?.])?\/([a-z]:)/i, "$1")
    .split("/")
    .map((name) =>
      /^(?:\.{1,2}|[a-z]:)$/i.test(name) ? name : name.replace(/::\$\w+$/, "").replace(/(?<![. ])[. ]+$/, ""),
    )
    .join("/");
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
