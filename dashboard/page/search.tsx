import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { searchIn } from "../../runtime-shim/records/search.lazy.ts";
import type { SearchEntry } from "../views/records.ts";
import { useParameter } from "./address.ts";
import { Empty, Filter, LoadError, ParameterChoice, Section, Tag, TaskLink, Time, usePaged } from "./components.tsx";
import { useView } from "./data.ts";

const ID = /^[A-Z]\d{3,}$/;

export function SearchView(): VNode {
  const loaded = useView<SearchEntry[]>("records");
  const records = loaded.data ?? [];
  const query = useParameter("q")[0].trim();
  const [kind] = useParameter("kind");
  const search = useMemo(() => {
    const documents = records.map(({ kind, id = "", task = "", title, text }) => ({
      names: `${kind} ${id} ${task}`,
      title,
      text,
    }));
    return searchIn(documents, { names: 1, title: 2, text: 1 });
  }, [loaded.data]);
  const find = (): SearchEntry[] => {
    const wanted = query.toUpperCase();
    // An id is matched whole, since T100 is no way of starting to type T1000.
    if (ID.test(wanted))
      return records.filter(({ id, task, title, text }) =>
        [id, task, ...`${title} ${text}`.split(/\W/)].includes(wanted),
      );
    return query ? search(query).map((index) => records[index] as SearchEntry) : records;
  };
  const [shown, more] = usePaged(
    "results",
    find().filter((record) => !kind || record.kind === kind),
    20,
  );
  const kinds = [...new Set(records.map((record) => record.kind))].sort().map((each): [string, string] => [each, each]);
  return (
    <Section title="Tasks, decisions and memory">
      <div class="buttons">
        <Filter label="Search tasks, decisions and memory" hint="Words or an id, in English or Chinese" />
        <ParameterChoice name="kind" label="Kind of record" options={[["", "Every kind"], ...kinds]} />
      </div>
      <LoadError loaded={loaded} />
      {loaded.data && shown.length === 0 && (
        <Empty>{records.length > 0 ? "Nothing matches." : "Nothing has been done, decided or remembered yet."}</Empty>
      )}
      {shown.map(({ at, kind, id, task, title, text }, index) => (
        <article key={index} class="card">
          <b>
            <Tag>
              {kind} {id}
            </Tag>{" "}
            {task && (ID.test(task) ? <TaskLink id={task} /> : task)} {title}{" "}
            <small>
              <Time at={at} />
            </small>
          </b>
          <p class="said">{text}</p>
        </article>
      ))}
      {more}
    </Section>
  );
}
