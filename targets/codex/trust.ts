/** Codex skips a hook without a word unless the project, and that exact entry, are trusted. */

import { join } from "node:path";
import { parse } from "smol-toml";
import { readText } from "../../core/disk.ts";
import { digest } from "../../core/hash.ts";
import type { JsonObject } from "../../core/json.ts";
import { hasTool } from "../../core/policy.ts";
import { mainRootAt } from "../../runtime-shim/index.ts";
import { modelsFor } from "../shared/driver.ts";
import { type Requirement, readSettings, startsShim, type UserContext, valueAt } from "../shared/host.ts";
import { isFalse, isTrue, managedRequirements, systemFolder } from "../shared/managed.ts";
import { unloadableSettings } from "../shared/settings.ts";
import { CONFIG, HOOKS } from "./emit.ts";
import { HOOK_SWITCHES, settings } from "./settings.ts";

export const INSTRUCTIONS_BYTES = 32_768;

function readToml(path: string): object {
  try {
    return parse(readText(path) ?? "");
  } catch {
    // Codex does not start with such a file, and trusts nothing from it.
    return {};
  }
}

/** The key and the hash under which Codex records its trust in each of rolepack's hooks. */
export function trustEntries(root: string): [key: string, hash: string][] {
  const events = Object.entries(readSettings(join(root, HOOKS)).hooks ?? {});
  return events.flatMap(([event, groups]) => {
    const name = event.replace(/(?<=.)(?=[A-Z])/g, "_").toLowerCase();
    const index = [groups].flat().findIndex(startsShim);
    const handler = valueAt(groups, String(index), "hooks", "0") as JsonObject | undefined;
    if (!handler) return [];
    const hash = digest({ event_name: name, hooks: [{ async: false, ...handler }] });
    return [[`${join(root, HOOKS)}:${name}:${index}:0`, `sha256:${hash}`]];
  });
}

function managedSettings(): Requirement[] {
  const folder = systemFolder({ linux: "/etc/codex", darwin: "/etc/codex", win32: "C:\\ProgramData\\OpenAI\\Codex" });
  const features = Object.fromEntries(HOOK_SWITCHES.map((name) => [`features.${name}`, isFalse]));
  const [defaults, required] = [join(folder, "managed_config.toml"), join(folder, "requirements.toml")];
  return [
    ...managedRequirements([defaults, required], features, readToml),
    ...managedRequirements([required], { allow_managed_hooks_only: isTrue }, readToml),
  ];
}

export function requirements({ ir, root, home, env }: UserContext): Requirement[] {
  const path = join(env.CODEX_HOME ?? join(home, ".codex"), "config.toml");
  const [user, project] = [readToml(path), readToml(join(root, CONFIG))];
  const folders = [...new Set([root, mainRootAt(root)])];
  const trusts = ([key, hash]: [string, string]): boolean =>
    valueAt(user, "hooks", "state", key, "trusted_hash") === hash &&
    valueAt(user, "hooks", "state", key, "enabled") !== false;
  const instructions = Buffer.from(readText(join(root, "AGENTS.md")) ?? "");
  const setting = (key: string): unknown => valueAt(project, key) ?? valueAt(user, key);
  const cap = Number(setting("project_doc_max_bytes") ?? INSTRUCTIONS_BYTES);
  const mayUseOlderModel = setting("model") !== undefined || modelsFor(ir, "codex").length > 0;
  return [
    ...unloadableSettings(root, settings),
    ...managedSettings(),
    {
      id: "project-trust",
      met: folders.some((folder) => valueAt(user, "projects", folder, "trust_level") === "trusted"),
      problem: "Codex does not trust this project, so it ignores its hooks.",
      fix: "Start `codex` here, and answer yes when it asks whether you trust the folder.",
    },
    {
      id: "hook-trust",
      met: folders.map(trustEntries).some((entries) => entries.length > 0 && entries.every(trusts)),
      problem: "Codex has not been told to trust rolepack's hooks, and skips them without a warning.",
      fix: `Type /hooks in Codex, and trust every entry of ${HOOKS}.`,
    },
    ...[project, user].map(
      (config, index): Requirement => ({
        id: "hooks-on",
        met: HOOK_SWITCHES.every((name) => valueAt(config, "features", name) !== false),
        problem: `${index === 0 ? CONFIG : path} switches hooks off.`,
        fix: "Remove `hooks = false`, or `codex_hooks = false`, under [features].",
        inProject: index === 0 || undefined,
      }),
    ),
    {
      id: "hosted-search",
      met:
        !mayUseOlderModel ||
        setting("web_search") === "disabled" ||
        ir.roles.every((role) => hasTool(role, "web")) ||
        null,
      problem: "With gpt-5.5 and models that Codex does not list, every agent gets a web search that passes no hook.",
      fix: `If you use one, put \`web_search = "disabled"\` at the top of ${CONFIG}.`,
    },
    {
      id: "instructions",
      met: instructions.indexOf("rolepack:end") < cap,
      problem: `Codex reads only ${cap} bytes of AGENTS.md, which cuts the team's brief short.`,
      fix: `Put \`project_doc_max_bytes = ${instructions.length + INSTRUCTIONS_BYTES}\` at the top of ${CONFIG}.`,
    },
  ];
}
