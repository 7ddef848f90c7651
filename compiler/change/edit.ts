/** Edits the pack and rebuilds, or changes nothing. */
import { readFileSync, statSync } from "node:fs";
import { unlessMissing } from "../../core/disk.ts";
import { relativeInside } from "../../core/paths.ts";
import { followLinks } from "../../core/real-paths.ts";
import { type BuildResult, buildProject } from "../build.ts";
import type { Toolchain } from "../compile.ts";
import { hasErrors, Report } from "../diagnostics/report.ts";
import { nameFrom } from "../load/files.ts";
import type { Overlay } from "../load/pack.ts";
import { applyChanges } from "../write/writer.ts";

export function writeOverlay(root: string, overlay: Overlay, report: Report): (() => void) | undefined {
  const edits = [...overlay].map(([file, text]) => {
    const [path, real] = [nameFrom(root, file), followLinks(file)];
    if (real !== file || relativeInside(root, real) === undefined)
      report.add("output-blocked", path, { problem: "the path leads through a link" });
    return { path, real, content: text ?? undefined, mode: unlessMissing(() => statSync(real).mode & 0o777) };
  });
  if (report.failed) return undefined;
  const originals = edits.map((edit) => ({ ...edit, content: unlessMissing(() => readFileSync(edit.real)) }));
  const undo = (): void => applyChanges(root, originals);
  try {
    applyChanges(root, edits);
  } catch (error) {
    undo();
    throw error;
  }
  return undo;
}

export function editAndBuild(
  root: string,
  toolchain: Toolchain,
  overlay: Overlay,
): Pick<BuildResult, "diagnostics" | "changes"> {
  const report = new Report();
  const undo = writeOverlay(root, overlay, report);
  if (!undo) return { diagnostics: report.diagnostics, changes: [] };
  let built: BuildResult | undefined;
  try {
    built = buildProject(root, toolchain);
    return built;
  } finally {
    if (!built || hasErrors(built.diagnostics)) undo();
  }
}
