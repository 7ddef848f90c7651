/** Which files a call reads and which hosts it asks, whatever kind of call it is. */
import { existsSync } from "node:fs";
import type { Search } from "../../core/action.ts";
import type { Project } from "../project.ts";
import type { Effects } from "./effects.ts";
import { locate, type Place } from "./paths.ts";
import { UNKNOWN } from "./shell/types.ts";

export interface Read {
  place: Place;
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
    text.split("/").every((name) => Buffer.byteLength(name) <= MAX_NAME_BYTES)
  );
}

export function readsOf(project: Project, { action, shell, cwd }: Effects): Read[] {
  const at = (from: string, path: string, tree = false, search?: Search): Read[] =>
    couldBePath(path) ? locate(project, from, path, { tree }).map((place) => ({ place, search })) : [];
  const exists = ({ place }: Read): boolean => existsSync(place.real);
  if (action.kind === "read")
    return (action.paths ?? []).flatMap((path) => at(cwd, path, action.search !== undefined, action.search));
  if (shell)
    return shell.reads
      .flatMap((list) => list())
      .flatMap(({ path, cwd: from, tree, search, isGuess }) => {
        const reads = at(from, path.text.replaceAll(UNKNOWN, "_"), tree, search);
        return isGuess ? reads.filter(exists) : reads;
      });
  return textsIn("input" in action ? action.input : undefined).flatMap(([key, text]) => {
    if (text.startsWith("file://")) return at(cwd, text.slice("file://".length));
    if (action.kind === "web") return [];
    return /path|file/i.test(key) ? at(cwd, text) : at(cwd, text).filter(exists);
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
