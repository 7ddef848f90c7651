/** Puts a plugin in front of the canary: a copy of its files, loaded by the host in a repository that has no built file. */
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Toolchain } from "../compiler/compile.ts";
import { hasErrors, Report } from "../compiler/diagnostics/report.ts";
import type { Ir } from "../compiler/ir.ts";
import { pluginFolderOf, pluginTargets } from "../compiler/plugin/emit.ts";
import { PLUGIN_MANIFEST, writePlugin } from "../compiler/plugin/write.ts";
import { contentHash } from "../compiler/write/content.ts";
import { readManifest } from "../compiler/write/manifest.ts";
import { unlessMissing } from "../core/disk.ts";
import { digest } from "../core/hash.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { relativeInside } from "../core/paths.ts";
import { pluginName } from "../core/plugin.ts";
import { followLinks } from "../core/real-paths.ts";
import type { Host } from "../targets/shared/host.ts";
import { withNamespace } from "../targets/shared/packaging.ts";
import { type Bundle, copyBundle } from "./bundle.ts";
import type { Subject } from "./subject.ts";

/** These name the config's MCP servers too, which the canary must not start. */
const WITH_SERVERS = /(?:^|\/)(?:\.mcp|gemini-extension)\.json$/;
const KEPT_KEYS = ["name", "version", "description", "contextFileName"];

export function pluginBundleOf(folder: string, paths: string[]): Bundle {
  const files = paths.map((path) => ({
    path,
    bytes: unlessMissing(() => readFileSync(join(folder, path))),
    settings: WITH_SERVERS.test(path) ? { path, kept: [...KEPT_KEYS, "mcpServers.rolepack"] } : undefined,
  }));
  return { files, hash: digest(files.map(({ path, bytes }) => [path, bytes && contentHash(bytes)])) };
}

/** The files of the plugin that is `inner` in the folder, with paths from there. Returns undefined if no plugin has been written to the folder. */
function readPluginBundle(folder: string, inner: string): Bundle | undefined {
  if (!unlessMissing(() => statSync(folder))?.isDirectory()) return undefined;
  const paths = Object.keys(readManifest(folder, PLUGIN_MANIFEST, new Report()).files)
    .filter((path) => path.startsWith(`${inner}/`) && relativeInside(folder, followLinks(join(folder, path))) === path)
    .map((path) => path.slice(inner.length + 1));
  return paths.length > 0 ? pluginBundleOf(join(folder, inner), paths) : undefined;
}

export function pluginIn(cwd: string, path: string, ir: Ir, host: Host, toolchain: Toolchain): Subject {
  const { packaging, driver } = host;
  const folder = followLinks(resolve(cwd, path));
  const [target] = pluginTargets([host]);
  const name = pluginName(ir.name);
  return {
    plugin: true,
    bundle: target && readPluginBundle(folder, pluginFolderOf(ir, target)),
    ifMissing: packaging ? `${path} holds no plugin; run \`rolepack plugin ${path}\`` : "it cannot load the plugin",
    requirements: () => [],
    staleness: () =>
      hasErrors(writePlugin(cwd, path, toolchain, { check: true }).diagnostics)
        ? `the plugin differs from the pack; run \`rolepack plugin ${path}\``
        : undefined,
    stage(bundle, project, scratch) {
      mkdirSync(project);
      const loose = join(scratch, "plugin");
      const { installedIn, ...changes } = driver?.plugin?.(name, loose) ?? {};
      const copy = installedIn ? join(scratch, "home", installedIn) : loose;
      copyBundle(bundle, copy);
      return {
        ir: packaging?.isNamespaced ? withNamespace(ir) : ir,
        shim: join(copy, ROLEPACK_DIR, "shim.cjs"),
        ...(driver && { driver: { ...driver, ...changes } }),
      };
    },
  };
}
