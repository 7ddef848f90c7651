/** The team as a plugin: the shim and its policy, with each host's files around them. */
import { digest } from "../../core/hash.ts";
import { PLUGIN_FILE, type PluginFile, pluginName } from "../../core/plugin.ts";
import type { Toolchain } from "../compile.ts";
import { runtimeFiles } from "../emit/emit.ts";
import { jsonFile } from "../emit/formats.ts";
import { policyOf } from "../emit/policy.ts";
import { rulesInOwnFiles } from "../emit/rules.ts";
import type { Ir, Rule, Skill } from "../ir.ts";
import type { FileOutput, Target } from "../target.ts";
import { contentHash } from "../write/content.ts";

export type PluginTarget<Known extends Target = Target> = Known & Required<Pick<Target, "packaging">>;

export function pluginTargets<Known extends Target>(targets: Known[]): PluginTarget<Known>[] {
  return targets.filter((target): target is PluginTarget<Known> => target.packaging !== undefined);
}

function skillFor({ name, description = "", globs, body }: Rule): Skill {
  const when = `Load this rule before you work on a file that matches ${globs.join(", ")}.`;
  return { name: `rule-${name}`, description: `${when} ${description}`.trim(), fields: {}, body, files: [] };
}

/**
 * The pack stays behind, so nothing may point into it. No host loads rule files from a plugin, or lets an agent read
 * there unasked, so rules that are too long for a prompt become skills.
 */
function asShipped(ir: Ir, targets: Target[]): Ir {
  const apart = rulesInOwnFiles(ir);
  return {
    ...ir,
    targets: targets.map(({ name }) => name),
    sources: [],
    packFolder: undefined,
    rules: ir.rules.filter((rule) => !apart.includes(rule)),
    skills: [...ir.skills, ...apart.map(skillFor)],
  };
}

function pluginFile(ir: Ir, targets: PluginTarget[], known: Target[]): PluginFile {
  const guarded = targets.map((target) => ({
    ...target,
    policy: { ...target.policy, hookSettings: [...target.policy.hookSettings, ...target.packaging.installedIn] },
  }));
  const hosts = targets.map(({ name, packaging: { isNamespaced, hasBareSkills, startVariable } }) => [
    name,
    { isNamespaced, hasBareSkills, startVariable },
  ]);
  return { hosts: Object.fromEntries(hosts), policy: policyOf(ir, guarded, known) };
}

/** Hosts keep an installed plugin until its version changes, so the version also names the content. */
function versionOf({ version }: Ir, files: FileOutput[]): string {
  const [major = 0, minor = 0, patch = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  const hash = digest(files.map(({ path, content }) => [path, contentHash(content)]));
  return `${major}.${minor}.${patch}+${hash.slice(0, 8)}`;
}

export function pluginFolderOf({ name }: Ir, { packaging }: PluginTarget): string {
  return `${packaging.kind}/${pluginName(name)}`;
}

export function emitPlugin(written: Ir, toolchain: Toolchain): { files: FileOutput[]; version: string } {
  const targets = pluginTargets(toolchain.targets);
  const ir = asShipped(written, targets);
  const placed = (target: PluginTarget, files: FileOutput[]): FileOutput[] =>
    files.map((file) => ({ ...file, path: `${pluginFolderOf(ir, target)}/${file.path}` }));
  const policy = jsonFile(PLUGIN_FILE, pluginFile(ir, targets, toolchain.targets));
  const files = targets.flatMap((target) => {
    // A plugin has a hook for each of its hosts, so none borrows another's.
    const runtime = runtimeFiles(toolchain, [{ ...target, borrowers: [] }], true);
    return placed(target, [...runtime, policy, ...target.packaging.emit(ir)]);
  });
  const manifests = (version: string): FileOutput[] =>
    targets.flatMap((target) => {
      const identity = { name: pluginName(ir.name), version, description: ir.description };
      const { packaging } = target;
      return [...placed(target, packaging.manifests(identity, ir)), ...(packaging.listings?.(identity, ir) ?? [])];
    });
  const version = versionOf(ir, [...files, ...manifests("")]);
  // Hosts that share a plugin each ask for the shim.
  const byPath = new Map([...files, ...manifests(version)].map((file) => [file.path, file]));
  return { files: [...byPath.values()], version };
}
