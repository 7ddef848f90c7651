/** What the compiler is told about a host. It knows none by name. */

import type { Json } from "../core/json.ts";
import type { HostPolicy, Mode } from "../core/policy.ts";
import type { ChatSandbox } from "./emit/sandbox.ts";
import type { Importer } from "./import/limits.ts";
import type { Ir, McpServer, Role } from "./ir.ts";
import type { Packaging } from "./plugin/packaging.ts";

/** A list is text in pieces. A role's body is a piece of its own, so that it is encoded once for all targets. */
export type Content = string | Buffer | string[];

/** A file that rolepack owns as a whole. */
export interface FileOutput {
  path: string;
  content: Content;
  executable?: boolean;
}

export interface Entry {
  at: string[];
  value: Json;
  /** `at` is a list that others add to as well, and `value` is one item of it. */
  item?: true;
  /** The file is void without it, so it stays while the user has entries of their own there. */
  scaffold?: true;
  /** The host keeps this key up to date by itself, so a value that is already there will do. */
  anyValue?: true;
}

/** Entries in a JSON file whose other bytes are the user's. */
export interface SharedOutput {
  path: string;
  entries: Entry[];
  /** The file differs from one checkout to the next, so it is never drift. */
  local?: true;
}

/** A marked part of a Markdown or TOML file whose other bytes are the user's. */
export interface BlockOutput {
  path: string;
  block: string;
}

export type Output = FileOutput | SharedOutput | BlockOutput;

export type RoleLimit = "tools" | "writes" | "commands" | "delegates";
export type RuleKind =
  RoleLimit | "protection" | "gate" | "order" | "owner" | "frozen" | "lifecycle" | "staffing" | "task" | "budget";
export type Enforcer = "host" | "shim" | "prompt";

/** What a build gives a role on one host. Each is absent where the host's own default holds. */
export interface BuiltRole {
  model?: string;
  /** The only tools that the host offers it, by the host's names. */
  tools?: string[];
  /** The tools that the host withholds. */
  denied?: string[];
}

export interface Target {
  name: string;
  title: string;
  /** How its hooks know which role makes a call. */
  caller: "observed" | "inferred" | "unnamed" | "claimed";
  /** The variables that it sets in the shells of its agents. */
  agentMarkers?: string[];
  policy: Omit<HostPolicy, "mode">;
  /** A folder whose presence shows that a project uses this host. */
  folder?: string;
  reservedNames?: string[];
  acceptsModel(model: string): boolean;
  /** Judges a field under a role's `targets`. A field is `owned` if the role's limits decide its value. */
  vetField(key: string, value: Json, role: Role): "passed" | "dropped" | "owned";
  mode(ir: Ir): { mode: Mode; reason: string };
  enforcer(kind: RuleKind, ir: Ir, role?: Role): Enforcer;
  /** Present if a project's files can switch its own sandbox on. */
  chatSandbox?(ir: Ir): ChatSandbox;
  /** Present if the host was never run, and its hook is tried only on documented payloads. */
  replay?: { reason: string };

  /** The host's own chat commands, which a skill or workflow of that name would replace or lose to. */
  builtInCommands?: string[];
  /** The most that the host takes: characters of a role's prompt, and bytes of the team's shared text with the rules. */
  caps?: { role?: number; brief?: number };
  /** Its settings files in the project. A personal one is kept out of git. */
  settings?: { path: string; isPersonal?: true }[];
  /** The hosts that run its hooks as well as their own, and so need their adapters even if they are no targets. */
  borrowers?: string[];
  /** It calls rolepack's operations in its own process, and starts no MCP server. */
  inProcess?: true;
  importer?: Importer;
  /** What the host lacks for one of the config's MCP servers, if anything. */
  serverGap?(server: McpServer): string | undefined;
  /** For a host that has no file for each agent from which to read it. */
  builtRole?(ir: Ir, role: Role): BuiltRole;
  /** Present if `run` can send a step to this host. */
  headless?: { program: string; hooksCountTokens?: true };
  /** Present if it can load the team as a plugin. */
  packaging?: Packaging<FileOutput>;
  /** Pure: the same IR gives the same bytes. */
  emit(ir: Ir): Output[];
}

/** Every host counts, built for or not, since any of them may be started in the project. Several set `AI_AGENT`. */
export function agentMarkersOf(targets: Target[]): string[] {
  return ["AI_AGENT", ...targets.flatMap(({ agentMarkers = [] }) => agentMarkers)];
}
