/** A change as files and hunks, for the page's diff viewer. */
import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import { digest } from "../../core/hash.ts";
import { refuse } from "../../core/refusal.ts";
import { streamOf } from "../../runtime-shim/journal/ids.ts";
import { readHead } from "../../runtime-shim/journal/stream.ts";
import { projectContext } from "../../runtime-shim/journal/world.ts";
import type { FileChange, Version } from "../../runtime-shim/kernel/files.ts";
import { changeAskedFor } from "../../runtime-shim/operations/files.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { changeSinceLastAnswer, patchOfChanges } from "../../runtime-shim/records/diffs.ts";
import { byWorktree } from "../../runtime-shim/tree/undo.ts";

const MOST_LINES = { file: 10_000, all: 100_000 };

export interface DiffFile {
  path: string;
  worktree?: string;
  status: "new" | "deleted" | "renamed" | "changed" | "unchanged";
  /** The version of the file that the diff leads to. */
  version?: Version;
  added: number;
  removed: number;
  hunks: StructuredPatchHunk[];
  /** What the hunks do not show. */
  notes: string[];
}

/** The view that holds a diff. It names the content too, so the page loads it anew just when that changes. */
export function diffAddress(of: string, changes: FileChange[], more: { step?: string; round?: "last" } = {}): string {
  const version = digest(changes.map(({ path, before, after }) => [path, before, after])).slice(0, 12);
  return `diff?${new URLSearchParams({ of, ...more, version })}`;
}

/** A carriage return is left to be seen only where it is not simply how all the lines end. */
function withPlainEnds(hunks: StructuredPatchHunk[]): StructuredPatchHunk[] {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const isWindows = lines.every((line, index) => /\r$|^\\/.test(line) || lines[index + 1]?.startsWith("\\"));
  return isWindows
    ? hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map((line) => line.replace(/\r$/, "")) }))
    : hunks;
}

function fileOf({ oldFileName = "", newFileName = "", hunks, oldMode, newMode, ...patch }: StructuredPatch): DiffFile {
  const [from, to] = [oldFileName, newFileName].map((name) => name.replace(/^[ab]\//, "")) as [string, string];
  const count = (sign: string): number => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  const notes = [
    patch.isRename && `Renamed from ${from}.`,
    patch.isBinary && "A binary file, which is not shown.",
    oldMode && newMode && `Its mode changes from ${oldMode} to ${newMode}.`,
    !oldMode && { "100755": "It is executable.", "120000": "It is a symbolic link." }[newMode ?? ""],
  ];
  return {
    path: patch.isDelete ? from : to,
    status: patch.isCreate ? "new" : patch.isDelete ? "deleted" : patch.isRename ? "renamed" : "changed",
    added: count("+"),
    removed: count("-"),
    hunks: withPlainEnds(hunks),
    notes: notes.flatMap((note) => note || []),
  };
}

export function filesInPatch(text: string): DiffFile[] {
  return parsePatch(text)
    .filter(({ newFileName }) => newFileName !== undefined)
    .map(fileOf);
}

function filesOfChanges(project: Project, changes: FileChange[]): DiffFile[] {
  const { text, summary } = patchOfChanges(project, changes);
  const known = new Map(changes.map((change) => [change.path, change]));
  // The patch ends with a comment on each file that it leaves out, and its summary gives the reason.
  const shown = filesInPatch(text.replace(/^# .*\n/gm, ""));
  const withheld = summary.flatMap((line): DiffFile[] => {
    const [, path = "", status = "changed", reason] =
      /^(.*) \((?:(new|deleted), )?not shown, (.*)\)$/s.exec(line) ?? [];
    if (!reason) return [];
    return [
      { path, status: status as DiffFile["status"], added: 0, removed: 0, hunks: [], notes: [`Not shown, ${reason}.`] },
    ];
  });
  return [...shown, ...withheld].map((file) => ({
    ...file,
    worktree: known.get(file.path)?.worktree,
    version: known.get(file.path)?.after,
  }));
}

function withinLimits(files: DiffFile[], command: string): DiffFile[] {
  let room = MOST_LINES.all;
  return files.map((file) => {
    const lines = file.hunks.reduce((sum, hunk) => sum + hunk.lines.length, 0);
    if (lines > Math.min(room, MOST_LINES.file))
      return { ...file, hunks: [], notes: [...file.notes, `Too long to show here. \`${command}\` prints it.`] };
    room -= lines;
    return file;
  });
}

function changeSinceLastRound(project: Project, id: string): FileChange[] {
  const ledger = readHead(
    project,
    streamOf(project, id) ?? refuse("request-unknown", `There is no request ${id}.`, ""),
  ).state;
  const request = ledger.requests.findLast((each) => each.id === id);
  return (request && changeSinceLastAnswer(ledger, request)) ?? [];
}

/** `of` names a task or a request. */
export function diffViewOf(project: Project, { of = "", step, round }: Record<string, string | undefined>): DiffFile[] {
  const changes = round ? changeSinceLastRound(project, of) : changeAskedFor(projectContext(project), of, step);
  const files = byWorktree(project, changes).flatMap(([, each]) => filesOfChanges(project, each));
  return withinLimits(files, `rolepack task diff ${of}${step ? ` --step ${step}` : ""}`);
}
