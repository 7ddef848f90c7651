import { render, type VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { BoardView } from "./board.tsx";
import { Prose } from "./components.tsx";
import { actionEvents, isLive, type Loaded } from "./data.ts";
import { HostsView } from "./hosts.tsx";
import { SearchView } from "./search.tsx";
import { TaskDetail } from "./task.tsx";
import { TeamView } from "./team.tsx";

const TABS = [
  { path: "", title: "Board", View: BoardView },
  { path: "team", title: "Team", View: TeamView },
  { path: "hosts", title: "Hosts", View: HostsView },
  { path: "search", title: "Search", View: SearchView },
];
const NOTICE_MS = 8000;

function Page(): VNode {
  const [hash, setHash] = useState(location.hash);
  const [outcome, setOutcome] = useState<Loaded<string>>({});
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    addEventListener("hashchange", () => {
      setHash(location.hash);
      setOutcome({});
      main.current?.focus({ preventScroll: true });
      scrollTo(0, 0);
    });
    actionEvents.addEventListener("acted", (event) => setOutcome((event as CustomEvent).detail));
  }, []);
  useEffect(() => {
    const timer = outcome.data ? window.setTimeout(() => setOutcome({}), NOTICE_MS) : 0;
    return () => clearTimeout(timer);
  }, [outcome]);

  const [, path = "", id = ""] = hash.split("/");
  const View = TABS.find((tab) => tab.path === path)?.View ?? BoardView;
  return (
    <>
      <header>
        <h1>rolepack</h1>
        <nav>
          {TABS.map((tab) => (
            <a key={tab.path} href={`#/${tab.path}`} aria-current={tab.path === path ? "page" : undefined}>
              {tab.title}
            </a>
          ))}
        </nav>
        {!isLive && <small>A read-only copy</small>}
      </header>
      <main ref={main} tabIndex={-1}>
        {path === "task" && /^\w+$/.test(id) ? <TaskDetail key={id} id={id} /> : <View />}
      </main>
      <output class={outcome.error ? "problem" : ""}>
        {(outcome.error ?? outcome.data) && <Prose text={outcome.error ?? outcome.data ?? ""} />}
      </output>
    </>
  );
}

render(<Page />, document.getElementById("page") as HTMLElement);
