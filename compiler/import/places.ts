/** What a file's path says about it. */
import type { Target } from "../target.ts";
import type { SettingsReader } from "./host-settings.ts";

export type Part = "agent" | "skill" | "rule" | "command";

export interface HostPlace {
  host: Target;
  /** The folder that holds the host's own, with a last slash. It is empty at the top of the source. */
  within: string;
  /** Absent if the file is in none of the folders that a pack has a counterpart of. */
  part?: Part;
  /** The file's path under that folder. */
  inner: string;
}

const PARTS: [Part, RegExp][] = [
  ["agent", /^(?:agents?|chatmodes)$/],
  ["skill", /^skills?$/],
  ["rule", /^(?:rules|instructions)$/],
  ["command", /^(?:commands?|prompts)$/],
];

export const MARKDOWN = /\.(?:md|mdc|markdown)$/i;
export const PERSONAL = /\.(?:local|override)\.\w+$/i;
const SHARED_INSTRUCTIONS = /(?:^|\/)(?:agents?(?:\.override)?\.md|\.clinerules|\.goosehints|\.rules)$/i;

export function partNamed(folder: string | undefined, host?: Target): Part | undefined {
  if (folder !== undefined && host?.importer?.commandFolder === folder) return "command";
  return PARTS.find(([, pattern]) => pattern.test(folder ?? ""))?.[0];
}

export function foldersOf({ importer }: Target): string[] {
  return importer ? [importer.folder, ...(importer.olderFolders ?? [])] : [];
}

export function hostWithFolder(name: string, hosts: Target[]): Target | undefined {
  return hosts.find((host) => foldersOf(host).includes(name));
}

export function hostPlaceOf(name: string, hosts: Target[]): HostPlace | undefined {
  const segments = name.split("/");
  const at = segments.slice(0, -1).findLastIndex((segment) => segment[0] === "." && hostWithFolder(segment, hosts));
  const host = hostWithFolder(segments[at] ?? "", hosts);
  if (!host) return undefined;
  const part = partNamed(segments[at + 1], host);
  // Such a folder is the git host's too, and most of it is nothing that an agent's host loads.
  if (!part && host.importer?.sharesFolder && segments[at + 1] !== "hooks") return undefined;
  const within = segments.slice(0, at).map((segment) => `${segment}/`);
  return { host, within: within.join(""), part, inner: segments.slice(at + 2).join("/") };
}

/** A file of standing instructions, such as `AGENTS.md`. */
export function isInstructions(name: string, hosts: Target[]): boolean {
  const names = hosts.flatMap(({ importer }) => importer?.instructions ?? []);
  return SHARED_INSTRUCTIONS.test(name) || names.some((each) => `/${name}`.endsWith(`/${each}`));
}

export function readerFor(name: string, { importer }: Target): SettingsReader | undefined {
  return importer?.settings?.find(({ path }) => (typeof path === "string" ? path === name : path.test(name)));
}
