/** A proposed change to the pack, as the page shows it. */
import { type ChangeReview, reviewChange } from "../../compiler/change/proposals.ts";
import { isRefusal } from "../../core/refusal.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { toolchain } from "../../toolchain.ts";
import { errorsIn } from "../wording.ts";
import { type DiffFile, filesInPatch } from "./diff.ts";

const REVIEW_MS = 10_000;
const reviews = new Map<string, Promise<Proposal>>();

export interface Proposal {
  files: DiffFile[];
  /** This is null if the pack does not compile, before or after the change. */
  widens: string[] | null;
  /** Why it cannot be applied. */
  problems: string[];
  isStale: boolean;
}

export function problemsOf({ obstacles, diagnostics }: ChangeReview): string[] {
  return [...obstacles, ...errorsIn(diagnostics)];
}

async function review(project: Project, id: string): Promise<Proposal> {
  try {
    const found = await reviewChange(project, toolchain, id);
    return {
      files: filesInPatch(found.diff),
      widens: found.widens,
      problems: problemsOf(found),
      isStale: found.isStale,
    };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { files: [], widens: null, problems: [error.problem], isStale: true };
  }
}

/** A review lints the whole pack, which is too slow for every refresh of the page. Applying reviews it again. */
export function proposalOf(project: Project, id: string): Promise<Proposal> {
  const key = `${project.root} ${id}`;
  if (!reviews.has(key)) {
    reviews.set(key, review(project, id));
    setTimeout(() => reviews.delete(key), REVIEW_MS).unref();
  }
  return reviews.get(key) as Promise<Proposal>;
}

export function forgetReviews(): void {
  reviews.clear();
}
