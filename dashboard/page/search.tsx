import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { searchIn } from "../../runtime-shim/records/search.lazy.ts";
import type { SearchEntry } from "../views/records.ts";
import { Empty, LoadError, Section, Tag, TaskLink, usePaged } from "./components.tsx";
import { useView } from "./data.ts";

export function SearchView(): VNode {
  const loaded = useView<SearchEntry[]>("records");
  const records = loaded.data ?? [];
  const [query, setQuery] = useState("");
  const search = useMemo(
    () =>
      searchIn(
        records.map(({ kind, title, text }) => ({ kind, title, text })),
        { kind: 1, title: 2, text: 1 },
      ),
    [loaded.data],
  );
  const [shown, more] = usePaged(
    query.trim() ? search(query).map((index) => records[index] as SearchEntry) : records,
    20,
  );
  return (
    <Section title="Decisions and memory">
      <input
        type="search"
        aria-label="Search decisions and memory"
        placeholder="Search in English or Chinese"
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <LoadError loaded={loaded} />
      {loaded.data && shown.length === 0 && (
        <Empty>{records.length > 0 ? "Nothing matches." : "Nothing has been decided or remembered yet."}</Empty>
      )}
      {shown.map(({ kind, task, title, text }, index) => (
        <article key={index} class="card">
          <b>
            <Tag>{kind}</Tag> {task && <TaskLink id={task} />} {title}
          </b>
          <p class="said">{text}</p>
        </article>
      ))}
      {more}
    </Section>
  );
}
