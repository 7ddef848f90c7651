/** `rolepack plugin`: compile, emit, plan, write. As in a build, nothing is written unless all of it can be. */
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { ancestors, relativeInside } from "../../core/paths.ts";
import { pluginName } from "../../core/plugin.ts";
import { followLinks } from "../../core/real-paths.ts";
import type { BuildOptions, FileChange } from "../build.ts";
import { type Compilation, compileProject, type Toolchain } from "../compile.ts";
import { Report } from "../diagnostics/report.ts";
import type { FileOutput } from "../target.ts";
import type { Change } from "../write/change.ts";
import { emptyManifest, readManifest } from "../write/manifest.ts";
import { Planner } from "../write/planner.ts";
import { applyChanges } from "../write/writer.ts";
import { emitPlugin } from "./emit.ts";

/** It lies outside `.rolepack/`, where a manifest would make hooks take the folder for a built project. */
export const PLUGIN_MANIFEST = ".rolepack-plugin.json";

export type PluginOptions = Pick<BuildOptions, "check" | "force">;

export interface PluginResult extends Compilation {
  /** With paths from the plugin's folder. */
  changes: FileChange[];
  /** Absent if the pack has an error. */
  plugin?: { folder: string; name: string; version: string };
}

function planPlugin(root: string, files: FileOutput[], sources: string[], force: boolean, report: Report): Change[] {
  const outputs = files.map((file) => ({ ...file, owner: "plugin" }));
  const planner = new Planner({ root, outputs, covers: () => true, sources, force }, report);
  const [before, after] = [readManifest(root, PLUGIN_MANIFEST, force ? new Report() : report), emptyManifest()];
  for (const output of outputs) planner.planFile(output.path, [output], before, after);
  const wanted = new Set(files.map(({ path }) => path));
  for (const path of Object.keys(before.files)) if (!wanted.has(path)) planner.planFile(path, [], before, after);
  planner.planManifest(PLUGIN_MANIFEST, after);
  // Each file is replaced whole, so a killed run leaves none that the next would take for somebody else's.
  return [...planner.backups, ...planner.changes].map((change) => ({ ...change, isNew: false }));
}

export function writePlugin(
  cwd: string,
  path: string,
  toolchain: Toolchain,
  { check, force = false }: PluginOptions = {},
): PluginResult {
  const compilation = compileProject(cwd, toolchain);
  const { ir, folders } = compilation;
  if (!ir) return { ...compilation, changes: [] };
  const report = new Report();
  const folder = followLinks(resolve(cwd, path));
  const packs = folders.map(followLinks);
  const { files, version } = emitPlugin(ir, toolchain);
  // A pack that is the project itself reads only folders of its own, so the plugin may lie beside them.
  const isInPack = (pack: string): boolean =>
    pack === folder || (pack !== compilation.root && relativeInside(pack, folder) !== undefined);
  const isFile = (each: string): boolean => unlessMissing(() => statSync(each))?.isDirectory() === false;
  const file = [...ancestors(folder)].find(isFile);
  const problem = file ? `${file} is a file` : packs.some(isInPack) && "the folder is part of the pack";
  if (problem) report.add("output-blocked", path, { problem });
  const sources = packs.flatMap((pack) => relativeInside(folder, pack) ?? []);
  const changes = report.failed ? [] : planPlugin(folder, files, sources, force, report);
  const explained = new Set(report.diagnostics.map(({ file }) => file));
  for (const { path: changed, action } of check ? changes : [])
    if (!explained.has(changed)) report.add("plugin-stale", changed, { change: action });
  if (!check && !report.failed) applyChanges(folder, changes);
  const inFolder = report.diagnostics.map((each) =>
    each.file === path ? each : { ...each, file: `${path.replace(/[/\\]+$/, "")}/${each.file}` },
  );
  return {
    ...compilation,
    diagnostics: [...compilation.diagnostics, ...inFolder],
    changes: report.failed && !check ? [] : changes.map((change) => ({ path: change.path, action: change.action })),
    plugin: { folder, name: pluginName(ir.name), version },
  };
}
