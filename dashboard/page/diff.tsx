/** A change as a list of files, each of which opens on its diff. */
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { DiffFile } from "../views/diff.ts";
import { useParameter } from "./address.ts";
import { type Children, Empty, LoadError, Prose, plural, Tag } from "./components.tsx";
import { isLive, useView } from "./data.ts";
import { FileLines } from "./diff-file.tsx";

/** How many lines are open at first, and how many files are listed: in a mere list, in a card, and on a page. */
const ROOM = {
  list: { lines: 0, ofFile: 0, files: 6 },
  card: { lines: 40, ofFile: 40, files: 6 },
  page: { lines: 2000, ofFile: 600, files: 200 },
};
const INDEXED_FROM = 4;

interface DiffProps extends Children {
  size: keyof typeof ROOM;
  /** Given if the lines can be commented on. */
  taskKey?: string;
}

function Counts({ added, removed }: Pick<DiffFile, "added" | "removed">): VNode {
  return (
    <span class="counts">
      {added > 0 && <span class="good">+{added}</span>} {removed > 0 && <span class="bad">−{removed}</span>}
    </span>
  );
}

function linesIn({ hunks }: DiffFile): number {
  return hunks.reduce((sum, { lines }) => sum + lines.length, 0);
}

export function Files({ files, size, taskKey, children }: DiffProps & { files: DiffFile[] }): VNode {
  const [layout, setLayout] = useParameter("layout");
  const [chosen, choose] = useParameter("file");
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const [isAllListed, listAll] = useState(chosen !== "");
  const list = useRef<HTMLDivElement>(null);
  // A link may name a file. Going back has a more exact place of its own.
  useEffect(() => {
    if (!history.state?.top) list.current?.children[files.findIndex(({ path }) => path === chosen)]?.scrollIntoView();
  }, []);
  if (files.length === 0) return <Empty>No file has changed.</Empty>;

  let room = ROOM[size].lines;
  const fits = (file: DiffFile): boolean => {
    if (file.status === "deleted" || linesIn(file) > Math.min(room, ROOM[size].ofFile)) return false;
    room -= linesIn(file);
    return true;
  };
  const goTo = (path: string, index: number): void => {
    choose(path);
    listAll(true);
    setToggled({ ...toggled, [path]: true });
    setTimeout(() => {
      list.current?.children[index]?.scrollIntoView();
      list.current?.children[index]?.querySelector("summary")?.focus();
    });
  };
  const sum = (key: "added" | "removed"): number => files.reduce((total, file) => total + file[key], 0);
  const listed = isAllListed ? files : files.slice(0, ROOM[size].files);
  return (
    <div class={size === "page" ? "page" : ""}>
      <div class="files-bar">
        <span>
          <b>{plural(files.length, "file")}</b> <Counts added={sum("added")} removed={sum("removed")} />{" "}
          {taskKey !== undefined && size !== "list" && <small>Press a line's number to comment on it.</small>}
        </span>
        <div class="buttons">
          {size === "page" && (
            <button
              type="button"
              class="roomy"
              aria-pressed={layout === "split"}
              onClick={() => setLayout(layout ? "" : "split")}
            >
              Side by side
            </button>
          )}
          {children}
        </div>
      </div>
      {size === "page" && files.length >= INDEXED_FROM && (
        <ul class="plain-list file-index" aria-label="Go to a file">
          {files.map((file, index) => (
            <li key={file.path}>
              <button type="button" class="quiet" onClick={() => goTo(file.path, index)}>
                {file.path}
              </button>
              <Counts {...file} />
            </li>
          ))}
        </ul>
      )}
      <div ref={list}>
        {listed.map((file) => {
          const { path, status, notes, worktree = "" } = file;
          const isOpenAtFirst = fits(file) || path === chosen;
          const isOpen = toggled[path] ?? isOpenAtFirst;
          return (
            <details
              key={worktree + path}
              class="file"
              open={isOpen}
              onToggle={({ currentTarget: { open } }) => open !== isOpen && setToggled({ ...toggled, [path]: open })}
            >
              <summary>
                <code>{path}</code> {status !== "changed" && <Tag>{status}</Tag>} <Counts {...file} />{" "}
                {worktree && <small>in {worktree}</small>}
              </summary>
              {notes.map((note) => (
                <p key={note} class="empty">
                  <Prose text={note} />
                </p>
              ))}
              {isOpen && file.hunks.length > 0 && (
                <FileLines file={file} isSplit={layout === "split"} taskKey={taskKey} />
              )}
            </details>
          );
        })}
      </div>
      {listed.length < files.length && (
        <button type="button" class="more" onClick={() => listAll(true)}>
          Show the other {plural(files.length - listed.length, "file")}
        </button>
      )}
    </div>
  );
}

/** An exported page holds no file's content, so it shows only the `paths`. `others` are shown after the changed files. */
export function Change({
  address,
  paths = [],
  others = [],
  ...rest
}: DiffProps & { address: string; paths?: string[]; others?: DiffFile[] }): VNode | null {
  const loaded = useView<DiffFile[]>(isLive ? address : undefined);
  const names = [...paths, ...others.map(({ path }) => path)];
  if (!isLive) return <Empty>This copy holds no diffs. {names.length > 0 && `The files: ${names.join(", ")}.`}</Empty>;
  return loaded.data && !loaded.error ? (
    <Files files={[...loaded.data, ...others]} {...rest} />
  ) : (
    <LoadError loaded={loaded} />
  );
}
