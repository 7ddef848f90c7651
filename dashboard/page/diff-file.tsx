/** One file of a diff, drawn by react-diff-view, with the reader's comments under their lines. */
import type { StructuredPatchHunk } from "diff";
import type { VNode } from "preact";
import { memo } from "preact/compat";
import { useCallback, useMemo, useRef } from "preact/hooks";
import {
  type ChangeData,
  Decoration,
  Diff,
  type GutterOptions,
  getChangeKey,
  Hunk,
  type HunkData,
  markEdits,
  tokenize,
} from "react-diff-view";
import type { DiffFile } from "../views/diff.ts";
import { commentsKey, type DraftComment, useComments } from "./comments.tsx";
import { drafts, setDraft } from "./drafts.ts";

/** Marking the words that changed takes too long in a file with more text than this. */
const MARKED_CHARS = 60_000;

type Spot = Pick<DraftComment, "side" | "line">;

function hunkFrom({ lines, ...range }: StructuredPatchHunk): HunkData {
  let [old, now] = [range.oldStart, range.newStart];
  const changes = lines.flatMap((line): ChangeData[] => {
    const content = line.slice(1);
    if (line[0] === "+") return [{ type: "insert", isInsert: true, content, lineNumber: now++ }];
    if (line[0] === "-") return [{ type: "delete", isDelete: true, content, lineNumber: old++ }];
    return line[0] === "\\"
      ? []
      : [{ type: "normal", isNormal: true, content, oldLineNumber: old++, newLineNumber: now++ }];
  });
  const ending = lines.some((line) => line[0] === "\\") ? ", with no newline at the end of the file" : "";
  const last = range.newStart + range.newLines - 1;
  return {
    ...range,
    changes,
    content: `${range.newLines > 0 ? `Lines ${range.newStart} to ${last}` : "Removed lines"}${ending}`,
  };
}

/** Side by side, the viewer puts an added line beside the removed one just before it, so the two kinds have to alternate. */
function paired(hunk: HunkData): HunkData {
  const blocks: ChangeData[][] = [[]];
  for (const change of hunk.changes) {
    if (change.type === "normal") blocks.push([change], []);
    else blocks.at(-1)?.push(change);
  }
  const changes = blocks.flatMap((block) => {
    const removed = block.filter(({ type }) => type === "delete");
    const others = block.slice(removed.length);
    return block.flatMap((_change, row) => [removed[row] ?? [], others[row] ?? []].flat());
  });
  return { ...hunk, changes };
}

function spotOf(change: ChangeData): Spot {
  return {
    side: change.type === "delete" ? "old" : "new",
    line: change.type === "normal" ? change.newLineNumber : change.lineNumber,
  };
}

function nameOf({ side, line }: Spot): string {
  return `${side === "old" ? "removed line" : "line"} ${line}`;
}

function isOn(comment: DraftComment, path: string, change: ChangeData): boolean {
  const { side, line } = spotOf(change);
  return comment.path === path && comment.side === side && comment.line === line && comment.code === change.content;
}

/** A file's line buttons are one stop for the Tab key, and the arrow keys move among them. */
function moveAmongLines(event: KeyboardEvent): void {
  const distance = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20 }[event.key];
  if (!distance) return;
  const from = event.currentTarget as HTMLElement;
  const buttons = [...(from.closest("table")?.querySelectorAll<HTMLElement>("button.line") ?? [])];
  event.preventDefault();
  buttons[Math.min(buttons.length - 1, Math.max(0, buttons.indexOf(from) + distance))]?.focus();
}

function CommentBox({ taskKey, path, change }: { taskKey: string; path: string; change: ChangeData }): VNode {
  const [comments, setComments] = useComments(taskKey);
  const own = comments.find((comment) => isOn(comment, path, change));
  const edit = (text: string): void => setComments(comments.map((each) => (each === own ? { ...each, text } : each)));
  return (
    <div class="comment">
      <textarea
        aria-label={`Your comment on ${nameOf(spotOf(change))} of ${path}`}
        data-change={getChangeKey(change)}
        rows={2}
        value={own?.text}
        onInput={(event) => edit(event.currentTarget.value)}
      />
      <small>It is kept here, and goes to the step's owner when you send the work back.</small>
      <button type="button" class="quiet" onClick={() => setComments(comments.filter((each) => each !== own))}>
        Remove
      </button>
    </div>
  );
}

interface LinesProps {
  file: DiffFile;
  isSplit: boolean;
  /** Absent if the lines cannot be commented on. */
  taskKey?: string;
  hunks: HunkData[];
  /** The keys of the lines that have a comment, with spaces between them. */
  commented: string;
}

/** It is memoised, so that typing a comment does not draw thousands of lines again. */
const Lines = memo(({ file, isSplit, taskKey, hunks, commented }: LinesProps): VNode => {
  const { path, worktree, version, status } = file;
  const holder = useRef<HTMLDivElement>(null);
  const changes = useMemo(() => hunks.flatMap((hunk) => hunk.changes), [hunks]);
  const tokens = useMemo(() => {
    const isShort = changes.reduce((sum, { content }) => sum + content.length, 0) < MARKED_CHARS;
    return isShort && file.added > 0 && file.removed > 0
      ? tokenize(hunks, { enhancers: [markEdits(hunks)] })
      : undefined;
  }, [hunks]);
  const comment = (change: ChangeData): void => {
    const known = (drafts.value[commentsKey(taskKey)] ?? []) as DraftComment[];
    const added = { path, worktree, version, ...spotOf(change), code: change.content, text: "" };
    if (!known.some((each) => isOn(each, path, change))) setDraft(commentsKey(taskKey), [...known, added]);
    setTimeout(() =>
      holder.current?.querySelector<HTMLElement>(`textarea[data-change="${getChangeKey(change)}"]`)?.focus(),
    );
  };
  const renderGutter = useCallback(
    ({ change, side, renderDefault }: GutterOptions) =>
      taskKey !== undefined && side === spotOf(change).side ? (
        <button
          type="button"
          class="line"
          aria-label={`Comment on ${nameOf(spotOf(change))} of ${path}`}
          tabIndex={change === changes[0] ? 0 : -1}
          onKeyDown={moveAmongLines}
          onClick={() => comment(change)}
        >
          {renderDefault()}
        </button>
      ) : (
        renderDefault()
      ),
    [changes, taskKey],
  );
  const widgets = changes.flatMap((change) => {
    const key = getChangeKey(change);
    return taskKey !== undefined && commented.split(" ").includes(key)
      ? [[key, <CommentBox key={key} {...{ taskKey, path, change }} />]]
      : [];
  });
  const viewType = isSplit && file.added > 0 && file.removed > 0 ? "split" : "unified";
  return (
    <div ref={holder}>
      <Diff diffType="modify" {...{ hunks, viewType, tokens, renderGutter }} widgets={Object.fromEntries(widgets)}>
        {() =>
          hunks.flatMap((hunk) => [
            ...(status === "unchanged" || (status === "new" && !hunk.content.includes(","))
              ? []
              : [<Decoration key={`above ${hunk.content}`}>{hunk.content}</Decoration>]),
            <Hunk key={hunk.content} hunk={viewType === "split" ? paired(hunk) : hunk} />,
          ])
        }
      </Diff>
    </div>
  );
});

export function FileLines({ file, isSplit, taskKey }: Pick<LinesProps, "file" | "isSplit" | "taskKey">): VNode {
  const hunks = useMemo(() => file.hunks.map(hunkFrom), [file]);
  const comments = useComments(taskKey)[0].filter(({ path }) => path === file.path);
  const hasComment = (change: ChangeData): boolean => comments.some((comment) => isOn(comment, file.path, change));
  const commented =
    comments.length > 0 ? hunks.flatMap(({ changes }) => changes.filter(hasComment).map(getChangeKey)).join(" ") : "";
  return <Lines {...{ file, isSplit, taskKey, hunks, commented }} />;
}
