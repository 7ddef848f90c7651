/** A lesson that two tasks have recorded is proposed as a skill. */
import { sha256 } from "../../core/hash.ts";
import type { CallContext } from "../context.ts";
import type { Memory } from "../kernel/records.ts";
import { allRecords } from "../records/archive.ts";
import { proposeChange } from "./proposals.ts";

const DESCRIPTION_CHARS = 300;

export function isLesson({ tier = "long", category = "" }: Partial<Memory>): boolean {
  return tier === "long" && /^(?:lessons?|pitfalls?|教训|避坑指南)$/i.test(category);
}

/** Case, punctuation and spacing do not make another lesson. */
function keyOf(lesson: string): string {
  return sha256(
    lesson
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, ""),
  ).slice(0, 6);
}

function skillFor(lesson: string, key: string, tasks: string[]): { path: string; content: string } {
  const words = lesson.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const name = ["lesson", words.slice(0, 4).join("-").slice(0, 30).replace(/-$/, ""), key].filter(Boolean).join("-");
  const description = JSON.stringify(
    `A lesson from earlier tasks: ${[...lesson.replace(/\s+/g, " ")].slice(0, DESCRIPTION_CHARS).join("")}`,
  );
  return {
    path: `skills/${name}/SKILL.md`,
    content: `---\nname: ${name}\ndescription: ${description}\n---\nThe team learned this in ${tasks.join(" and ")}. Check whether it applies before you begin.\n\n${lesson}\n`,
  };
}

/** Returns what to tell the caller. */
export function proposeLessons(context: CallContext, lessons: string[]): string[] {
  const { project } = context;
  if (lessons.length === 0 || project.policy.packFolder === undefined) return [];
  const { decisions, memories } = allRecords(project);
  const recorded = [
    ...decisions.flatMap(({ task, updates }) =>
      updates.flatMap((update) => update.lessons ?? []).map((text) => ({ task, text })),
    ),
    ...memories.filter(isLesson),
  ];
  return lessons.flatMap((lesson) => {
    const key = keyOf(lesson);
    const tasks = [...new Set(recorded.flatMap(({ task, text }) => (task && keyOf(text) === key ? task : [])))];
    const isSkill = project.policy.skills.some((name) => name.startsWith("lesson-") && name.endsWith(key));
    if (tasks.length < 2 || isSkill) return [];
    return proposeChange(
      context,
      { reason: `${tasks.join(" and ")} taught the same lesson.`, ...skillFor(lesson, key, tasks) },
      key,
    ).next;
  });
}
