import { currentDecision } from "../../runtime-shim/kernel/records.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { allRecords } from "../../runtime-shim/records/archive.ts";

export interface SearchEntry {
  kind: string;
  task?: string;
  title: string;
  text: string;
}

/** Decisions and memory, newest first. The page searches them, so that an exported one can too. */
export function searchEntriesIn(project: Project): SearchEntry[] {
  const { decisions, memories, notes } = allRecords(project);
  const ofDecisions = decisions
    .map(currentDecision)
    .map(({ id, at, task, title, chosen, reason, assumptions, lessons }) => ({
      ...{ at, task, kind: `decision ${id}`, title: `${title}: ${chosen}` },
      text: [reason, ...assumptions.map(({ text, status }) => `Assumed: ${text} (${status})`), ...lessons].join("\n"),
    }));
  const ofMemory = [...memories, ...notes].map(({ at, task, tier, category = "", text }) => ({
    at,
    task,
    kind: tier === "long" ? "memory" : tier,
    title: category,
    text,
  }));
  return [...ofDecisions, ...ofMemory].sort((a, b) => b.at - a.at);
}
