/** The extensions that Gemini CLI loads for a user in a folder. */
import { join } from "node:path";
import { listFolder } from "../../core/disk.ts";
import { matchesWildcard } from "../../core/wildcards.ts";
import { readSettings, type UserPlace, valueAt } from "../shared/host.ts";
import { EXTENSIONS } from "./packaging.ts";

export function enabledPlugins({ cwd, home, env }: UserPlace): string[] {
  const folder = join(env.GEMINI_CLI_HOME ?? home, EXTENSIONS);
  const enablement = readSettings(join(folder, "extension-enablement.json"));
  const here = `/${cwd.replaceAll("\\", "/")}/`.replace(/^\/\/|\/\/$/g, "/");
  // The last rule that matches decides, and one that starts with `!` switches off.
  const isEnabled = (name: string): boolean =>
    ![valueAt(enablement, name, "overrides") ?? []]
      .flat()
      .map(String)
      .findLast((rule) => matchesWildcard(rule.replace(/^!/, ""), here))
      ?.startsWith("!");
  return listFolder(folder)
    .filter(isEnabled)
    .map((name) => join(folder, name));
}
