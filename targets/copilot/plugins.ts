/** The plugins that Copilot CLI loads for a user. */
import { join } from "node:path";
import type { JsonObject } from "../../core/json.ts";
import { readSettings, type UserPlace, valueAt } from "../shared/host.ts";
import { packaging } from "./packaging.ts";

export function userFolder({ home, env }: UserPlace): string {
  return env.COPILOT_HOME ?? join(home, ".copilot");
}

export function enabledPlugins(user: UserPlace): string[] {
  const settings = readSettings(join(userFolder(user), "settings.json"));
  const copies = [readSettings(join(userFolder(user), "config.json")).installedPlugins ?? []].flat() as JsonObject[];
  const copied = copies.flatMap((copy) =>
    (valueAt(settings, "enabledPlugins", `${copy?.name}@${copy?.marketplace}`) ?? copy?.enabled) === true
      ? String(copy.cache_path)
      : [],
  );
  // From a marketplace that is a folder, nothing is copied.
  const inPlace = Object.entries(settings.enabledPlugins ?? {}).flatMap(([id, isEnabled]) => {
    const [name = "", marketplace = ""] = id.split("@");
    const folder = valueAt(settings, "extraKnownMarketplaces", marketplace, "source", "path");
    return isEnabled === true && typeof folder === "string" ? join(folder, packaging.kind, name) : [];
  });
  return [...inPlace, ...copied];
}
