/** A copy of the page that needs no server. It is made to be shared, so it holds no file's content and no command's values. */
import { homedir } from "node:os";
import { asRefusal } from "../core/refusal.ts";
import { readAllTasks } from "../runtime-shim/journal/tasks.ts";
import { atOneMoment, inspect, projectContext } from "../runtime-shim/journal/world.ts";
import { presentVersions } from "../runtime-shim/kernel/flow/trees.ts";
import type { Project } from "../runtime-shim/project.ts";
import { shareable } from "../runtime-shim/records/shareable.ts";
import { readView } from "./api.ts";
import { renderDocument } from "./document.ts";
import { boardOf } from "./views/board.ts";
import { PERIODS } from "./views/periods.ts";
import { requestPageOf } from "./views/request.ts";

/** These come from the pack and the config, which the project has committed anyway. */
const AS_WRITTEN = ["team", "hosts"];

function withoutOwnPaths({ root }: Project, value: unknown): unknown {
  const home = `${homedir()}/`;
  const shorten = (text: string): string => text.replaceAll(root, ".").replaceAll(home, "~/");
  return JSON.parse(JSON.stringify(value, (_key, each) => (typeof each === "string" ? shorten(each) : each)));
}

/** Each task's page says which of its reviewed files differ now. Asked for all tasks at once, git starts only once. */
function lookUpReviewedFiles(project: Project): void {
  const { tasks } = readAllTasks(project);
  const reviewed = tasks.flatMap(({ steps }) => steps.flatMap(({ covers = [] }) => covers));
  const newest = tasks.at(-1);
  if (newest) inspect(projectContext(project), newest, (draft) => presentVersions(draft, reviewed));
}

export async function exportedDocument(opened: Project): Promise<string> {
  const project = atOneMoment(opened);
  const board = await boardOf(project, { most: Number.POSITIVE_INFINITY });
  lookUpReviewedFiles(project);
  const readers = new Map<string, () => unknown>([["board", () => board]]);
  const reports = Object.keys(PERIODS).map((since) => `report?since=${since}`);
  for (const name of [
    ...AS_WRITTEN,
    "activity",
    "records",
    ...reports,
    ...board.cards.map(({ id }) => id),
    ...board.damaged,
  ])
    readers.set(name, () => readView(project, name));
  for (const { id } of board.waiting)
    readers.set(`request?id=${id}`, () => requestPageOf(project, id, { isExport: true }));

  const views: Record<string, unknown> = {};
  for (const [name, read] of readers) {
    try {
      const data = await read();
      views[name] = { data: AS_WRITTEN.includes(name) ? data : shareable(data) };
    } catch (error) {
      views[name] = { error: asRefusal(error).problem };
    }
  }
  return renderDocument(withoutOwnPaths(project, views) as Record<string, unknown>);
}

export function isExport(text: string): boolean {
  return text.startsWith("<!doctype html>") && text.includes('\n<script id="views" type="application/json">{');
}
