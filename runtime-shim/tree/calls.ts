/**
 * The calls that may be changing files right now, across all conversations. Each has a small file from its start until
 * no call that overlapped it is left.
 */
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Caller } from "../../core/caller.ts";
import { listFolder, readText, writeAtomically } from "../../core/disk.ts";
import { tryParseJson } from "../../core/json.ts";
import type { Snapshot } from "../kernel/files.ts";
import type { Project } from "../project.ts";
import { ensureStateDir } from "../state-folder.ts";
import { callsDir } from "./calls-folder.ts";
import type { SettingsTexts } from "./hook-settings.ts";
import type { WatchedFiles } from "./ignored-files.ts";

/** A call that has not ended after this long was cut off with its host. */
const LIFETIME_MS = 6 * 3_600_000;

export interface OpenCall {
  /** The name of its file. */
  name: string;
  /** The host's id for the call, and a digest of what it does, for a result that comes without the id. */
  id?: string;
  action: string;
  caller: Caller;
  /** The project's root in the worktree that is watched. */
  root: string;
  startedAt: number;
  /** The step that it is work for. */
  step?: string;
  /** The gates that it was let through. */
  gates: string[];
  scope:
    | { kind: "write"; paths: string[] }
    /** With `only`, nothing but those paths was looked at. `checks` are those that it runs. */
    | {
        kind: "program";
        before: Snapshot;
        only?: string[];
        checks: string[];
        settings: SettingsTexts;
        watched?: WatchedFiles;
      };
  /** Once it has ended: when, and the files that it has answered for. */
  ended?: { at: number; paths: string[] };
}

/** The oldest comes first. */
export function readCalls(project: Project): OpenCall[] {
  return listFolder(callsDir(project))
    .flatMap((name) =>
      name.startsWith(".") ? [] : (tryParseJson<OpenCall>(readText(join(callsDir(project), name))) ?? []),
    )
    .sort((a, b) => a.startedAt - b.startedAt);
}

export function saveCall(project: Project, call: OpenCall): void {
  ensureStateDir(project, callsDir(project));
  writeAtomically(join(callsDir(project), call.name), JSON.stringify(call));
}

/** Marks a call as ended, and drops every call that nothing can ask about any more. */
export function closeCall(project: Project, call: OpenCall, paths: string[]): void {
  saveCall(project, { ...call, ended: { at: Date.now(), paths } });
  const calls = readCalls(project);
  const isLive = ({ ended, startedAt }: OpenCall): boolean => !ended && Date.now() - startedAt < LIFETIME_MS;
  const oldest =
    calls.find((each) => isLive(each) && each.scope.kind === "program")?.startedAt ?? Number.POSITIVE_INFINITY;
  for (const each of calls)
    if (!isLive(each) && (each.ended?.at ?? 0) < oldest) rmSync(join(callsDir(project), each.name), { force: true });
}
