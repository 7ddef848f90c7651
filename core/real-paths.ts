/** Where the system takes a path to lead. */
import { lstatSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, parse, sep } from "node:path";
import { unlessMissing } from "./disk.ts";

const MAX_LINKS = 40;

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
