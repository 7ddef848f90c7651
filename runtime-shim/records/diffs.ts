/** Patches for those who judge a change: in a review's packet, in a request, and on demand. */

import type { CallContext } from "../context.ts";
import { isReadGated } from "../guard/gated-places.ts";
import { inspect } from "../journal/world.ts";
import type { FileChange } from "../kernel/files.ts";
import { changeUnderReview } from "../kernel/flow/artifacts.ts";
import { changeBetween, familyOf, keyOf, stepChange, taskChange } from "../kernel/flow/trees.ts";
import { isOpen, reviewedBy } from "../kernel/queries.ts";
import type { Ledger, Request, StepRun, Task } from "../kernel/state.ts";
import { packetFor } from "../kernel/views/packet.ts";
import type { RequestView } from "../kernel/views/task.ts";
import type { Project } from "../project.ts";
import type { Patch } from "../tree/patch.ts";
import { patchFor } from "../tree/tree.lazy.ts";
import { recallFor } from "./memory.ts";

/** The most characters of patch that go unasked into a packet or a request. */
const SHOWN_CHARS = 24_000;
const FILES_SUMMARISED = 100;

export function patchOfChanges(project: Project, changes: FileChange[]): Patch {
  return changes.length > 0
    ? patchFor(project, changes, (path) => isReadGated(project, path))
    : { summary: [], text: "" };
}

export function changeOfTask(context: CallContext, task: Task): FileChange[] {
  return isOpen(task) ? inspect(context, task, taskChange) : (task.audit?.files ?? []);
}

/** What the step changed or, for a review or an approval, what it is about. */
export function changeOfStep(context: CallContext, task: Task, step: StepRun): FileChange[] {
  const isSettled = step.phase === "done" || !isOpen(task);
  if (step.def.kind === "approval") return step.shown ?? [];
  return inspect(context, task, (draft) => {
    const own = draft.state.steps.find(({ id }) => id === step.id) as StepRun;
    if (reviewedBy(own) !== undefined) return isSettled ? (own.shown ?? []) : changeUnderReview(draft, own);
    // Each member of a container is measured from its own start, so the earliest start of a file counts.
    const merged = new Map<string, FileChange>();
    for (const member of familyOf(draft, own).filter((each) => each.def.kind === "work" && each.from)) {
      const changes = member.result ? (member.result.changes ?? []) : stepChange(draft, member);
      for (const change of changes)
        merged.set(keyOf(change), { ...change, before: (merged.get(keyOf(change)) ?? change).before });
    }
    return [...merged.values()];
  });
}

function summaryOf({ summary }: Patch): string {
  const more = summary.length > FILES_SUMMARISED ? [`and ${summary.length - FILES_SUMMARISED} more files`] : [];
  return [...summary.slice(0, FILES_SUMMARISED).map((line) => JSON.stringify(line).slice(1, -1)), ...more].join("\n");
}

/** No line of the patch can end a fence that is longer than any run of backticks in it. */
function fenced(text: string, language = ""): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

function diffSections(context: CallContext, task: Task, review: StepRun): string[] {
  const changes = review.phase === "running" && review.shown ? review.shown : changeOfStep(context, task, review);
  if (task.treeProblem && changes.length === 0)
    return [`## The change\nThere is no diff: ${task.treeProblem}. Read the files themselves.`];
  const whole = patchOfChanges(context.project, changes);
  const since = review.answered && patchOfChanges(context.project, changeBetween(review.answered, changes));
  let room = SHOWN_CHARS;
  const section = (heading: string, patch: Patch): string => {
    if (patch.text === "") return `## ${heading}\nNo file has changed.`;
    if (patch.text.length > room)
      return `## ${heading}\nIt is too long to show here. Call task_diff for all of it, or with \`path\` for one file.\n${fenced(summaryOf(patch))}`;
    room -= patch.text.length;
    return `## ${heading}\n${fenced(patch.text, "diff")}`;
  };
  return [
    ...(since ? [section("What has changed since your last verdict", since)] : []),
    section(since ? "The whole change" : "The change", whole),
  ];
}

/** A step's packet, with what memory holds for it and, for a review, the change itself. */
export function packetOf(context: CallContext, task: Task, step: StepRun): string {
  const { project } = context;
  const packet = packetFor(project.policy, task, step, recallFor(project, task, step));
  // The diff comes last, because some hosts cut a long prompt short.
  return [packet, ...(reviewedBy(step) === undefined ? [] : diffSections(context, task, step))].join("\n\n");
}

/** On an approval's second round, what has changed since the human answered the first. */
export function changeSinceLastAnswer({ requests }: Ledger, request: Request): FileChange[] | undefined {
  const earlier = requests.slice(
    0,
    requests.findLastIndex(({ id }) => id === request.id),
  );
  const answered = earlier.findLast(
    ({ kind, step, channel }) => kind === "approval" && step === request.step && channel,
  );
  return request.kind === "approval" && answered
    ? changeBetween(answered.changes ?? [], request.changes ?? [])
    : undefined;
}

/** The patch that a request is about, or its summary if that is long. */
export function diffsOfRequest(
  project: Project,
  ledger: Ledger,
  request: Request,
  limit = SHOWN_CHARS,
): Pick<RequestView, "diff" | "diffSinceLast"> {
  const shown = (changes: FileChange[]): string => {
    const patch = patchOfChanges(project, changes);
    return patch.text.length > limit ? `${summaryOf(patch)}\n` : patch.text;
  };
  const since = changeSinceLastAnswer(ledger, request);
  return { diff: request.changes && shown(request.changes), diffSinceLast: since && shown(since) };
}
