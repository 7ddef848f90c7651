/** Which files a call reads and which hosts it asks, whatever kind of call it is. */
import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Search } from "../../core/action.ts";
import { memoize } from "../../core/memoize.ts";
import { entryIn, expandHome, splitName } from "../../core/paths.ts";
import type { Project } from "../project.ts";
import type { Effects } from "./effects.ts";
import { listedFileTest } from "./listed-files.ts";
import { locator, type Place } from "./paths.ts";
import { type FileRead, UNKNOWN } from "./shell/types.ts";

export interface Read {
  /** The path as it was given and as it resolves, which is enough to rule most globs out. */
  names: string;
  places(): Place[];
  tree: boolean;
  /** Its name, if it is known to be a plain file. */
  file?: string;
  search?: Search;
}

const MAX_PATH_CHARS = 1024;
const MAX_NAME_BYTES = 255;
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

export function readsOf(project: Project, { action, shell, cwd }: Effects): Read[] {
  const isListed = listedFileTest();
  const realFolder = memoize(realPathOf);
  const locate = locator(project);
  const at = (from: string, path: string, { tree = false, search, isGuess }: Omit<FileRead, "path"> = {}): Read[] => {
    if (!couldBePath(path)) return [];
    const full = expandHome(path);
    const named = isAbsolute(full) ? full : `${from}/${full}`;
    const [dir, name] = splitName(named);
    const folder = isListed(dir, name) && realFolder(dir);
    const real = folder ? entryIn(folder, name) : realPathOf(named);
    let places: Place[] | undefined;
    const placesOf = (): Place[] => {
      places ??= locate(from, path, { tree });
      return places;
    };
    if (isGuess && real === undefined) return [];
    const names = real === named ? named : `${named}\n${real}`;
    return [{ names, tree, file: folder ? name : undefined, search, places: placesOf }];
  };
  if (action.kind === "read") {
    const { paths = [], search } = action;
    return paths.flatMap((path) => at(cwd, path, { tree: search !== undefined, search }));
  }
  if (shell)
    return shell.reads.flatMap(({ cwd: from, list }) =>
      list().flatMap((read) => at(from, read.path.text.replaceAll(UNKNOWN, "_"), read)),
    );
  return textsIn("input" in action ? action.input : undefined).flatMap(([key, text]) => {
    if (text.startsWith("file://")) return at(cwd, text.slice("file://".length));
    return action.kind === "web" ? [] : at(cwd, text, { isGuess: !/path|file/i.test(key) });
  });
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
