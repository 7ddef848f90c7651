/** The files that no agent may format during a task. A formatter's check that covered them could never be made to pass. */
import { hasTool } from "../../core/policy.ts";
import type { Ir } from "../ir.ts";
import { workStepsOf } from "./team.ts";

/** The Markdown files directly in one folder. A wider glob would take in the project's own documentation. */
const DOCUMENTS = /^(?:[\w.-]+\/)+[\w.-]*\*[\w.-]*\.md$/;

/** Returns globs for the documents that a review freezes, and whose author has no shell to run a formatter with. */
export function frozenDocuments(ir: Ir): string[] {
  const steps = workStepsOf(ir);
  const reviewed = new Set(steps.map(({ reviews }) => reviews));
  const lacksShell = (name: string): boolean => ir.roles.some((role) => role.name === name && !hasTool(role, "shell"));
  const globs = steps.flatMap(({ id, role, produces }) => (reviewed.has(id) && lacksShell(role) ? produces : []));
  return [...new Set(globs.filter((glob) => DOCUMENTS.test(glob)))].sort();
}
