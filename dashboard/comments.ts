/** Turns a note and the comments on a diff's lines into the one text that a step's owner is given. */
import * as z from "zod/mini";
import { refuse } from "../core/refusal.ts";
import type { CallContext } from "../runtime-shim/context.ts";
import { inspect } from "../runtime-shim/journal/world.ts";
import { presentVersions } from "../runtime-shim/kernel/flow/trees.ts";
import type { Task } from "../runtime-shim/kernel/state.ts";

const COMMENT = z.object({
  path: z.string(),
  worktree: z.optional(z.string()),
  line: z.int().check(z.positive()),
  /** On the `old` side, the line is one that the change removes. */
  side: z.enum(["old", "new"]),
  /** The version of the file that the comment was written on. */
  version: z.nullish(z.string()),
  text: z.string(),
});

export type LineComment = z.infer<typeof COMMENT>;

/** A comment names its line and does not quote it, because a journal holds no file's content. */
export function withComments(context: CallContext, task: Task, note: string, given: unknown = []): string {
  const parsed = z.array(COMMENT).safeParse(given);
  if (!parsed.success) refuse("input-invalid", "The comments cannot be read.", "reload the page.");
  const comments = parsed.data
    .filter(({ text }) => text.trim())
    .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  if (comments.length === 0) return note.trim();
  const files = comments.map(({ path, worktree, version = null }) => ({
    path,
    worktree,
    before: null,
    after: version,
  }));
  const present = inspect(context, task, (draft) => presentVersions(draft, files));
  const lines = comments.map(({ path, line, side, version, text }, index) => {
    const hasMoved = version !== undefined && present[index]?.after !== version;
    const remark =
      side === "old" ? " (a removed line, by its old number)" : hasMoved ? " (the file has changed since)" : "";
    return `${path}:${line}${remark}: ${text.trim().replaceAll("\n", "\n  ")}`;
  });
  return [note.trim(), "Comments on lines:", ...lines].filter(Boolean).join("\n");
}
