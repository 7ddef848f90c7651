/** Notices a checkout that lacks a host's settings, as a fresh clone does if git ignores them. */
import { join } from "node:path";
import { readText } from "../core/disk.ts";
import { own, tryParseJson } from "../core/json.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { ancestors } from "../core/paths.ts";
import { followLinks } from "../core/real-paths.ts";
import { refuse } from "../core/refusal.ts";
import type { CallContext } from "./context.ts";
import type { Project } from "./project.ts";

/** A file that is not strict JSON counts as missing, because the host skips it. */
export function startsShim(path: string): boolean {
  const text = readText(path)?.trimStart();
  return text?.includes(`${ROLEPACK_DIR}/shim.cjs`) === true && tryParseJson(text) !== undefined;
}

/** Without the MCP server no role could hand a step in, so the task would never end. */
export function requireOperations({ project, host }: CallContext): void {
  const file = own(project.policy.hosts, host)?.serverSettings;
  // A plugin brings its own server.
  if (project.plugin) return;
  // The host also reads the file in the folders above, such as the main checkout that holds a worktree.
  if (!file || [...ancestors(project.root)].some((folder) => startsShim(join(folder, file)))) return;
  refuse(
    "not-built",
    `${file} is missing here, is not strict JSON, or lacks rolepack's server. The team would have no tools to hand its work in with, so no task was started.`,
    "run `rolepack build` in this checkout, follow what it says, and restart the host.",
  );
}

/** Returns a warning for the model if the host that started this process runs no hooks where it was started. */
export function subfolderWarning({ root, mainRoot, policy }: Project, env: NodeJS.ProcessEnv): string | undefined {
  const unguarded = Object.values(policy.hosts).find(({ subfolders }) => {
    const start = subfolders && env[subfolders.variable];
    return (
      start &&
      followLinks(start) !== root &&
      ![root, mainRoot].some((folder) => startsShim(join(folder, subfolders.settings)))
    );
  });
  return (
    unguarded &&
    `rolepack's rules are NOT enforced in this session: it was started in a subfolder, and this checkout has no hooks in ${unguarded.subfolders?.settings}. Before your first tool call, tell the user so. They can restart at ${root}, or run \`rolepack build\` there once and restart here.`
  );
}
