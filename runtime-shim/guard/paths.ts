/** Where a path really leads, however it is spelt. */
import { lstatSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { unlessMissing } from "../disk.ts";
import { type Project, rootFor } from "../project.ts";

const MAX_LINKS = 40;

export interface Place {
  /** Absolute, with links and `..` resolved. */
  real: string;
  /** Absolute, as it was named. A link can be protected by its name and lead somewhere else. */
  named: string;
  /** The project's root in the worktree that holds it. */
  root: string;
  /** From `root`, with forward slashes. Absent outside the project. */
  path?: string;
  /** Everything below it is written too. */
  tree: boolean;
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
    if (++links > MAX_LINKS) throw new Error(`too many links in ${path}`);
    const target = readlinkSync(next);
    current = isAbsolute(target) ? parse(target).root : dirname(next);
    remaining.unshift(...target.slice(parse(target).root.length).split(sep));
  }
  return current;
}

export function relativeInside(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  return inner === ".." || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner.replaceAll(sep, "/");
}

/** Windows reads either slash, and ignores a device prefix, a stream name, and dots or spaces that end a name. */
export function asWindowsReadsIt(path: string): string {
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

function spellingsOf(project: Project, path: string): string[] {
  if (sep === "\\")
    return [
      asWindowsReadsIt(path)
        .replace(/^\/([a-z])\//i, "$1:/")
        .replaceAll("/", sep),
    ];
  // The project's own folder may have a backslash in its name, so only what follows is read both ways.
  const kept = path.startsWith(`${project.root}/`) ? project.root : "";
  return [...new Set([path, kept + asWindowsReadsIt(path.slice(kept.length))])];
}

/** Loaded here so that a call which names no such path does not pay for it. */
export function homedir(): string {
  return process.getBuiltinModule("node:os").homedir();
}

export function expandHome(path: string): string {
  return /^~(?:[/\\]|$)/.test(path) ? homedir() + path.slice(1) : path;
}

/** One place for each way that the path can be read. A write must be allowed at all of them. */
export function locate(project: Project, cwd: string, path: string, { tree = false, follow = true } = {}): Place[] {
  return spellingsOf(project, expandHome(path)).map((spelling) => {
    const absolute = isAbsolute(spelling) ? spelling : `${cwd}${sep}${spelling}`;
    const { dir, base } = parse(absolute);
    const real = follow || absolute.endsWith(sep) ? followLinks(absolute) : join(followLinks(dir), base);
    const root = rootFor(project, real);
    return { real, named: resolve(absolute), root, path: relativeInside(root, real), tree };
  });
}

/** Letter case and Unicode form are ignored, as some file systems ignore them. */
export function foldName(path: string): string {
  return path.replaceAll(sep, "/").normalize("NFC").toLowerCase();
}

/** Whether `inner` is `outer` or lies below it. The empty path is the root. */
export function contains(outer: string, inner: string): boolean {
  return outer === "" || `${foldName(inner)}/`.startsWith(`${foldName(outer).replace(/\/$/, "")}/`);
}

export function touches({ path, tree }: Place, file: string): boolean {
  return path !== undefined && (tree ? contains(path, file) : foldName(path) === foldName(file));
}

export function nameOfPlace({ path, real }: Place): string {
  return path === undefined ? real : path || ".";
}
