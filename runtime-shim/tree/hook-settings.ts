/**
 * A snapshot leaves out ignored files, and a user's personal host settings are ignored. They can switch the hooks off,
 * so they are compared on their own.
 */
import { join } from "node:path";
import { readText } from "../../core/disk.ts";
import { tryParseJson } from "../../core/json.ts";
import { hookSettingsFiles, type Policy } from "../../core/policy.ts";
import type { FileChange, Version } from "../kernel/files.ts";
import { absentFrom } from "./compare.ts";
import { git, type Store } from "./git.ts";

/** The text of each settings file that exists, by its path. */
export type SettingsTexts = Record<string, string>;

/** The host itself writes other keys during a call, as when the user answers "don't ask again". */
const BEARS_ON_HOOKS = /hook|^env$/i;

function partOnHooks(text = ""): string {
  const settings = tryParseJson<object>(text.trim() || "{}");
  return settings ? JSON.stringify(Object.entries(settings).filter(([key]) => BEARS_ON_HOOKS.test(key))) : text;
}

function storeText(store: Store, text: string | undefined): Version {
  if (text === undefined) return null;
  return `100644 ${git(store, ["hash-object", "-w", "--stdin"], { input: text, isolated: true }).trim()}`;
}

export function readSettings(policy: Policy, root: string): SettingsTexts {
  return Object.fromEntries(
    hookSettingsFiles(policy).flatMap((path) => {
      const text = readText(join(root, path));
      return text === undefined ? [] : [[path, text]];
    }),
  );
}

export function versionOfSettings(store: Store, path: string): Version {
  return storeText(store, readText(join(store.root, path)));
}

/** The changes to settings since `before` that bear on hooks, in the files that none of `trees` holds. */
export function ignoredSettingsChanges(
  policy: Policy,
  store: Store,
  before: SettingsTexts,
  trees: string[],
): FileChange[] {
  const after = readSettings(policy, store.root);
  const changed = hookSettingsFiles(policy).filter(
    (path) => before[path] !== after[path] && partOnHooks(before[path]) !== partOnHooks(after[path]),
  );
  return absentFrom(store, trees, changed).map((path) => ({
    path,
    before: storeText(store, before[path]),
    after: storeText(store, after[path]),
  }));
}
