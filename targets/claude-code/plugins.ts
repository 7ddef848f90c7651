/** The plugins that Claude Code loads for a user in a project. */
import { join } from "node:path";
import type { JsonObject } from "../../core/json.ts";
import { readSettings, type UserPlace, valueAt } from "../shared/host.ts";
import { LOCAL_SETTINGS, SETTINGS } from "./emit.ts";

function userFolder({ home, env }: UserPlace): string {
  return env.CLAUDE_CONFIG_DIR ?? join(home, ".claude");
}

export function userSettings(user: UserPlace): string {
  return join(userFolder(user), "settings.json");
}

export function enabledPlugins(user: UserPlace): string[] {
  const { root } = user;
  const settings = [join(root, LOCAL_SETTINGS), join(root, SETTINGS), userSettings(user)].map(readSettings);
  const isEnabled = (id: string): boolean =>
    settings.map((each) => valueAt(each, "enabledPlugins", id)).find((value) => value !== undefined) === true;
  const installed = readSettings(join(userFolder(user), "plugins/installed_plugins.json")).plugins ?? {};
  return Object.entries(installed).flatMap(([id, installs]) => {
    const here = ([installs].flat() as JsonObject[]).findLast((each) => (each?.projectPath ?? root) === root);
    return here && isEnabled(id) ? String(here.installPath) : [];
  });
}
