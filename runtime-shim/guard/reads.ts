/** Which files a call reads and which hosts it asks, whatever kind of call it is. */
import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Search } from "../../core/action.ts";
import { memoize } from "../../core/memoize.ts";
import { entryIn, expandHome, splitName } from "../../core/paths.ts";
import type { Effects } from "./effects.ts";
import { foldNames } from "./path-hints.ts";
import { bestGuess, type FileRead, UNKNOWN } from "./shell/types.ts";

export interface Read {
  /** The path as it was given and as it resolves, folded. That is enough to rule most globs out. */
  names: string;
  /** The path, and the folder that it starts from. */
  path: string;
  from: string;
  tree: boolean;
  /** Its name, if it is known to be a plain file. */
  file?: string;
  search?: Search;
}

const MAX_PATH_CHARS = 1024;
const MAX_NAME_BYTES = 255;
/** Gates know the environment by the name that it has on Linux. */
const ENVIRONMENT_FILE = "/proc/self/environ";
const ADDRESS = /\b(?:https?|ftp|wss?):\/\/[^\s"'<>]+/gi;

/** Each text in a tool's input, with the key that it stands under. */
function textsIn(value: unknown, key = "", depth = 0): [string, string][] {
  if (typeof value === "string") return [[key, value]];
  if (value === null || typeof value !== "object" || depth > 8) return [];
  return Object.entries(value).flatMap(([name, item]) => textsIn(item, Array.isArray(value) ? key : name, depth + 1));
}

function couldBePath(text: string): boolean {
  return (
    text !== "" &&
    text.length <= MAX_PATH_CHARS &&
    !/[\n\0]/.test(text) &&
    (Buffer.byteLength(text) <= MAX_NAME_BYTES ||
      text.split("/").every((name) => Buffer.byteLength(name) <= MAX_NAME_BYTES))
  );
}

/** Where the path leads, if something is there. */
function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    // Whatever keeps the guard from the file keeps the call from it too.
    return undefined;
  }
}

export function readsOf({ action, shell, cwd, isListed }: Effects): Read[] {
  const realFolder = memoize(realPathOf);
  const reads: Read[] = [];
  const add = (from: string, path: string, { tree = false, search, isGuess }: Omit<FileRead, "path"> = {}): void => {
    if (!couldBePath(path)) return;
    const full = expandHome(path);
    const named = isAbsolute(full) ? full : `${from}/${full}`;
    const [dir, name] = splitName(named);
    const folder = isListed?.(dir, name) && realFolder(dir);
    const real = folder ? entryIn(folder, name) : realPathOf(named);
    if (isGuess && real === undefined) return;
    reads.push({ names: foldNames(named, real), path, from, tree, file: folder ? name : undefined, search });
  };
  if (action.kind === "read") {
    const { paths = [], search } = action;
    for (const path of paths) add(cwd, path, { tree: search !== undefined, search });
  } else if (shell) {
    for (const { cwd: from, list } of shell.reads) for (const read of list()) add(from, bestGuess(read.path), read);
    if (shell.printsCredential && !(action.kind === "shell" && action.isMasked)) add(cwd, ENVIRONMENT_FILE);
  } else {
    for (const [key, text] of textsIn("input" in action ? action.input : undefined)) {
      if (text.startsWith("file://")) add(cwd, text.slice("file://".length));
      else if (action.kind !== "web") add(cwd, text, { isGuess: !/path|file/i.test(key) });
    }
  }
  return reads;
}

function hostOf(address: string): string {
  const url = /^[a-z][\w+.-]*:\/\//i.test(address) ? address : `http://${address.replace(/^([^/]*):(?!\d)/, "$1/")}`;
  // A part that is not known ends the host only if a slash stands before it.
  const host = URL.canParse(url) && !/^[^/]*\/\/[^/]*\0/.test(url) ? new URL(url).hostname : "";
  return host.toLowerCase().replace(/\.$/, "");
}

/** The empty text stands for a host that is not known, as that of a web search. */
export function hostsOf({ action, shell }: Effects): string[] {
  if (shell)
    return shell.urls.map(({ text, known }) =>
      known || text.includes(UNKNOWN) || text.includes("://") ? hostOf(text) : "",
    );
  const texts = textsIn("input" in action ? action.input : undefined);
  const named = texts.flatMap(([key, text]) =>
    /^(?:ur[il]s?|allowed_domains)$/i.test(key) && !text.startsWith("file:") ? text : [],
  );
  if (action.kind !== "web") return named.filter((text) => /^https?:/i.test(text)).map(hostOf);
  const addresses =
    named.length > 0 ? named : texts.flatMap(([key, text]) => (key === "query" ? [] : (text.match(ADDRESS) ?? [])));
  return addresses.length > 0 ? addresses.map(hostOf) : [""];
}
