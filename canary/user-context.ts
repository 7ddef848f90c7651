import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Ir } from "../compiler/ir.ts";
import { followLinks } from "../core/real-paths.ts";
import { TARGETS } from "../targets/index.ts";
import type { Requirement, UserContext, UserPlace } from "../targets/shared/host.ts";

export interface UserOptions {
  /** Default: the config's targets. */
  targets?: string[];
  /** The user's environment, which says where hosts keep their settings. Default: this process's. */
  env?: Record<string, string | undefined>;
}

export function userPlace(cwd: string, root: string, env: UserOptions["env"] = process.env): UserPlace {
  return { root, cwd: followLinks(resolve(cwd)), home: env.HOME ?? homedir(), env };
}

export function userContext(cwd: string, root: string, ir: Ir, env?: UserOptions["env"]): UserContext {
  return { ir, ...userPlace(cwd, root, env) };
}

/** Returns, for each target, what this user must still do before a build is enforced there. */
export function unmetRequirements(
  root: string,
  ir: Ir,
  { targets = ir.targets, env }: UserOptions = {},
): Record<string, Requirement[]> {
  const user = userContext(root, root, ir, env);
  const hosts = TARGETS.filter(({ name }) => targets.includes(name));
  return Object.fromEntries(
    hosts.map(({ name, requirements }) => [name, requirements(user).filter(({ met }) => !met)]),
  );
}
