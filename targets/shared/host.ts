/** All that is known of a host, beyond what the compiler needs. */

import { readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import type { ZodMiniType } from "zod/mini";
import type { Report } from "../../compiler/diagnostics/report.ts";
import type { Ir } from "../../compiler/ir.ts";
import type { Target } from "../../compiler/target.ts";
import { unlessMissing } from "../../core/disk.ts";
import { type Json, type JsonObject, tryParseJson } from "../../core/json.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import type { Driver, Replay } from "./driver.ts";
import type { Headless } from "./headless.ts";
import type { SandboxProof } from "./sandbox.ts";

/** Where one user works on one machine. */
export interface UserPlace {
  root: string;
  cwd: string;
  home: string;
  env: Record<string, string | undefined>;
}

export interface UserContext extends UserPlace {
  ir: Ir;
}

/** Something that enforcement depends on. */
export interface Requirement {
  id: string;
  /** Null if it cannot be seen from outside the host. */
  met: boolean | null;
  /** What is wrong if it is not met. */
  problem: string;
  fix: string;
  /** It is about the project's own files, so it holds for every user. */
  inProject?: true;
}

/** A file outside the project. No content means that it is to go. */
export interface Installed {
  path: string;
  content?: string | Uint8Array;
  /** It holds something of the user's, so it is backed up and its change is shown. */
  usersOwn?: boolean;
  mode?: number;
}

/** A file of the project that decides whether the host loads rolepack's hooks or its MCP server. */
export interface SettingsFile {
  path: string;
  /** What the host does if it cannot load the file. Absent if that does no harm. */
  ifUnloadable?: string;
  /** What the host does not accept, though rolepack can read it. */
  rejects?: ("comment" | "trailing-comma" | "bom" | "repeated-key" | "not-utf8")[];
  /** Values that the host was seen to reject the whole file for. It need not be complete. */
  schema?: ZodMiniType;
  /** Each user has their own, so `verify` relies on none of the hooks in it. */
  isPersonal?: true;
  /** The dotted keys that `verify` copies as they are, besides rolepack's entries. */
  kept?: string[];
  /**
   * Set if a wrong value anywhere makes the host skip the hooks. `verify` then keeps the user's other settings in a
   * harmless form for the host to judge, apart from `removed`. Otherwise it leaves them all out.
   */
  strict?: { removed?: string[]; switchedOff?: string[] };
}

export interface Host extends Target {
  settings?: SettingsFile[];
  requirements(user: UserContext): Requirement[];
  /** The files as they must be for the team to be installed or, with `remove`, gone. It writes nothing. */
  install?(user: UserContext, remove: boolean, report: Report): Iterable<Installed>;
  /** Present if it can load the team as a plugin. */
  plugins?: {
    /** The folders of the plugins that it loads for this user here. */
    enabled(user: UserPlace): string[];
    /** What the hooks of a plugin depend on. */
    requirements(user: UserPlace): Requirement[];
  };
  driver?: Driver;
  sandboxProof?: SandboxProof;
  headless?: Headless;
  /** For a host that cannot be driven. */
  replay?: Replay;
}

/** For what stops a project's hooks, where it cannot be seen whether a plugin's are excepted. */
export function asDoubt(requirement: Requirement): Requirement {
  return { ...requirement, met: requirement.met || null };
}

/** A host's own JSON settings, comments and all. Empty if the file is not there. */
export function readSettings(path: string): JsonObject {
  const text = new TextDecoder().decode(unlessMissing(() => readFileSync(path)));
  return (text && (tryParseJson<JsonObject>(text) ?? parse(text))) || {};
}

export function valueAt(value: unknown, ...keys: string[]): Json | undefined {
  return keys.reduce((inner, key) => (inner as JsonObject | null | undefined)?.[key], value as Json | undefined);
}

export function startsShim(value: unknown): boolean {
  return JSON.stringify(value ?? null).includes(`${ROLEPACK_DIR}/shim.cjs`);
}

/** The command of rolepack's entry in the list of hooks at `keys`. */
export function ownCommandIn(settings: unknown, ...keys: string[]): string | undefined {
  const entry = [valueAt(settings, ...keys)].flat().find(startsShim);
  return (valueAt(entry, "command") ?? valueAt(entry, "hooks", "0", "command")) as string | undefined;
}
