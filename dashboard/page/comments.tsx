/** A note, and comments on lines. Both are drafts until an answer takes them along. */
import type { VNode } from "preact";
import type { LineComment } from "../comments.ts";
import { Section } from "./components.tsx";
import { drafts, setDraft, useDraft } from "./drafts.ts";
import { useStore } from "./store.ts";

export interface DraftComment extends LineComment {
  /** The line as it read. A comment is shown in a diff only while that line still does. */
  code: string;
}

export interface Note {
  text: string;
  /** The id of the request or the task that it was typed for. */
  about: string;
}

/** Where the note and the comments for an offer are kept. */
export interface Remarks {
  about: string;
  subject: string;
  taskKey?: string;
}

export const noteKey = (subject: string): string => `note ${subject}`;
export const commentsKey = (taskKey: string | undefined): string => `comments ${taskKey}`;

export function useComments(taskKey: string | undefined): [DraftComment[], (comments: DraftComment[]) => void] {
  const [comments = [], set] = useDraft<DraftComment[]>(commentsKey(taskKey));
  return [comments, (next) => set(next.length > 0 ? next : undefined)];
}

export function NoteField({ remarks: { about, subject }, label }: { remarks: Remarks; label: string }): VNode {
  const [note, setNote] = useDraft<Note>(noteKey(subject));
  const keep = (text: string): void => setNote(text ? { text, about } : undefined);
  return (
    <label class="field">
      {label}
      <textarea name="text" rows={2} value={note?.text ?? ""} onInput={(event) => keep(event.currentTarget.value)} />
    </label>
  );
}

export function CommentList({ taskKey }: { taskKey: string | undefined }): VNode | null {
  const [comments, setComments] = useComments(taskKey);
  const written = comments.filter(({ text }) => text.trim());
  if (written.length === 0) return null;
  return (
    <ul class="plain-list comment-list" aria-label="Your comments on lines">
      {written.map((comment, index) => (
        <li key={index}>
          <span class="said">
            <code>
              {comment.path}:{comment.line}
            </code>{" "}
            {comment.text}
          </span>
          <button type="button" class="quiet" onClick={() => setComments(comments.filter((each) => each !== comment))}>
            Remove
          </button>
        </li>
      ))}
    </ul>
  );
}

/** Notes whose request was answered elsewhere, or withdrawn, before they were sent. */
export function UnsentNotes({ isShown }: { isShown(subject: string): boolean }): VNode | null {
  const notes = Object.entries(useStore(drafts)).flatMap(([key, note]) =>
    key.startsWith(noteKey("")) && isShown(key.slice(noteKey("").length)) ? { key, ...(note as Note) } : [],
  );
  if (notes.length === 0) return null;
  return (
    <Section title="Not sent">
      {notes.map(({ key, text, about }) => (
        <div key={key} class="card">
          <small>You typed this for {about}, and have not sent it.</small>
          <p class="said">{text}</p>
          <div class="buttons">
            <button type="button" onClick={() => setDraft(key)}>
              Discard
            </button>
          </div>
        </div>
      ))}
    </Section>
  );
}
