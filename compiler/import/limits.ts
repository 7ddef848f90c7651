/** What an imported agent may do. Where a pack cannot say what the source said, the role gets less. */

import type { Json, JsonObject } from "../../core/json.ts";
import type { RolePolicy } from "../../core/policy.ts";
import { toolNamesIn } from "../lower/tools.ts";
import type { SettingsReader } from "./host-settings.ts";

export type Limits = Partial<Pick<RolePolicy, "tools" | "writes" | "commands" | "delegates">>;
/** Reports that something under a key was not carried over. */
export type Drop = (key: string, what: string) => void;

/** What a list of a team's agents says about one of them. */
export interface Member extends Limits {
  id: string;
  /** Its workspace. */
  folder?: string;
  title?: string;
  description?: string;
  doNotUseWhen?: string;
  skills?: string[];
  isMain?: boolean;
}

export interface CommandText {
  fields: JsonObject;
  body: string;
}

/** Reads one host's files. */
export interface Importer {
  /** The host's folder in a project, which holds `agents/`, `skills/` and its rules. */
  folder: string;
  olderFolders?: string[];
  /** Other programs use that folder too, so it does not show that this host is in use. */
  sharesFolder?: true;
  /** What shows it then. */
  marks?: string[];
  /** A further folder in it that holds chat commands. */
  commandFolder?: string;
  /** The files of standing instructions that it alone reads. */
  instructions?: string[];
  settings?: SettingsReader[];
  /** The agents that the host's own config lists, for a host whose agents are workspaces. */
  members?(config: JsonObject, drop: Drop): Member[];
  /** The paths that show a file from anywhere to be of this host's formats. */
  endings?: RegExp;
  /** A build can give the host's own fields of a command back to it. */
  keepsCommandFields?: true;
  /** Spells a command's placeholders as a pack does. Without it, the host is one that runs no shell for a command. */
  command?(command: CommandText, drop: Drop): CommandText;
  /** Whether a file from anywhere is of this format. Its limits then apply, whatever folder it lies in. */
  recognises(fields: JsonObject, path: string): boolean;
  /** The keys that `convert` deals with. The rest are host-only fields. */
  keys: string[];
  /** Its `tools` is a list of all that the agent has. */
  listsTools?: true;
  /** `fields` are host-only ones that keep the agent as narrow there as it was. */
  convert(fields: JsonObject, drop: Drop): Limits & { fields?: JsonObject };
  /** Undoes what a build does to a body for this host. */
  unescape?(body: string): string;
}

export const READ_ONLY: Limits = { tools: ["read", "web"] };

export function namesIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return toolNamesIn(value.map(String));
  if (value === null || typeof value !== "object") return toolNamesIn(String(value ?? ""));
  return Object.keys(value).filter((name) => value[name] === true);
}

/**
 * Converts a list of a host's tool names. `toolOf` returns `null` for a name that grants no right, and undefined for
 * an unknown one. `prefixed` matches the host's way of narrowing its shell to a command prefix.
 */
export function limitsFromList(
  names: string[],
  toolOf: (name: string) => string | null | undefined,
  drop: Drop,
  prefixed?: RegExp,
): Limits {
  if (names.includes("*")) return {};
  const commands = names.flatMap((name) => prefixed?.exec(name)?.[1] ?? []);
  const tools = names.flatMap((name) => {
    const tool = prefixed?.test(name) ? "shell" : toolOf(name);
    if (tool === undefined) drop("tools", `The tool \`${name}\``);
    return tool === undefined || tool === null || /^mcp:rolepack\b(?!-)/.test(tool) ? [] : tool;
  });
  const isNarrowed = commands.length > 0 && !names.some((name) => toolOf(name) === "shell");
  return { tools: [...new Set(tools)], commands: isNarrowed ? commands : undefined };
}

function intersection(
  a: string[] | undefined,
  b: string[] | undefined,
  covers: (wide: string, narrow: string) => boolean,
): string[] | undefined {
  if (!a || !b) return a ?? b;
  const within = (items: string[], others: string[]): string[] =>
    items.filter((item) => others.some((other) => other === item || covers(other, item)));
  return [...new Set([...within(a, b), ...within(b, a)])];
}

/** Returns the limits that allow only what all of the given ones allow. */
export function narrowest(all: Limits[]): Limits {
  const { tools, writes, commands, delegates } = all.reduce<Limits>(
    (a, b) => ({
      tools: intersection(a.tools, b.tools, (wide, narrow) => narrow.startsWith(`${wide}/`)),
      commands: intersection(a.commands, b.commands, (wide, narrow) => narrow.startsWith(`${wide} `)),
      writes:
        a.writes && b.writes
          ? [
              ...(intersection(a.writes, b.writes, () => false) ?? []),
              ...[...a.writes, ...b.writes].filter((glob) => glob.startsWith("!")),
            ]
          : (a.writes ?? b.writes),
      delegates: intersection(a.delegates, b.delegates, () => false),
    }),
    {},
  );
  const has = (tool: string): boolean => tools?.includes(tool) ?? true;
  return {
    tools,
    writes: has("write") && writes ? [...new Set(writes)] : undefined,
    commands: has("shell") ? commands : undefined,
    delegates,
  };
}
