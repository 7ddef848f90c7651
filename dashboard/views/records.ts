import { currentDecision, currentRisk } from "../../runtime-shim/kernel/records.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { allRecords } from "../../runtime-shim/records/archive.ts";
import { stateInWords } from "../wording.ts";
import { inputOf } from "./task.ts";

export interface SearchEntry {
  at: number;
  kind: string;
  id?: string;
  task?: string;
  title: string;
  text: string;
}

/** Tasks, decisions, risks and memory, newest first. The page searches them, so that an exported one can too. */
export function searchEntriesIn(project: Project): SearchEntry[] {
  const { tasks, decisions, risks, memories, notes } = allRecords(project);
  const lines = (...all: (string | false | undefined)[]): string => all.filter(Boolean).join("\n");
  const entries: SearchEntry[] = [
    ...tasks.map((task) => ({
      ...{ at: task.createdAt, kind: "task", task: task.id, title: task.title },
      text: lines(
        task.paused ? "paused" : stateInWords(task.state),
        ...inputOf(task).map(([, text]) => text !== task.title && text),
      ),
    })),
    ...decisions.map(currentDecision).map(({ id, at, task, title, chosen, options, reason, assumptions, lessons }) => ({
      ...{ at, id, task, kind: "decision", title: `${title}: ${chosen}` },
      text: lines(
        reason,
        ...options.map((option) => option !== chosen && `Rejected: ${option}`),
        ...assumptions.map(({ text, status }) => `Assumed: ${text} (${status})`),
        ...lessons,
      ),
    })),
    ...risks.map(currentRisk).map(({ id, at, task, title, level, status, mitigation }) => ({
      ...{ at, id, task, title, kind: "risk" },
      text: lines(`Level ${level}, ${status}`, mitigation),
    })),
    ...[...memories, ...notes].map(({ at, task, tier, category = "", text }) => ({
      ...{ at, task, text, title: category },
      kind: tier === "long" ? "memory" : tier,
    })),
  ];
  return entries.sort((a, b) => b.at - a.at);
}
