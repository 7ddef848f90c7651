/** From which folders Gemini CLI and Qwen Code load hooks. */
import { dirname } from "node:path";
import { contains } from "../../core/paths.ts";
import type { Requirement, UserContext } from "./host.ts";

/** `rules` is the content of the user's `trustedFolders.json`. */
export function isTrusted(root: string, rules: object): boolean {
  const applying = Object.entries(rules).filter(([path, rule]) =>
    contains(rule === "TRUST_PARENT" ? dirname(path) : path, root),
  );
  const [nearest] = applying.sort(([a], [b]) => b.length - a.length);
  return nearest !== undefined && nearest[1] !== "DO_NOT_TRUST";
}

export function startsAtRoot(host: string, { cwd, root }: UserContext): Requirement {
  return {
    id: "start-at-root",
    met: cwd === root,
    problem: `Started in this subfolder, ${host} loads no hooks.`,
    fix: `Start it in ${root}.`,
  };
}
