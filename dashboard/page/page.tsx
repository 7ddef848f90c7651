import { render, type VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { address, followAddress } from "./address.ts";
import { BoardView } from "./board.tsx";
import { Prose } from "./components.tsx";
import { ConnectionNotice } from "./connection.tsx";
import { isLive, notice, reloadViews, SECOND, watchServer } from "./data.ts";
import { HostsView } from "./hosts.tsx";
import { closeDialog, OfferDialog } from "./offers.tsx";
import { ReportView } from "./report.tsx";
import { RequestView } from "./request.tsx";
import { SearchView } from "./search.tsx";
import { useStore } from "./store.ts";
import { TaskView } from "./task.tsx";
import { TeamView } from "./team.tsx";

const TABS = [
  { path: "", title: "Board", View: BoardView },
  { path: "team", title: "Team", View: TeamView },
  { path: "hosts", title: "Hosts", View: HostsView },
  { path: "report", title: "Report", View: ReportView },
  { path: "search", title: "Search", View: SearchView },
];
const NOTICE_MS = 12 * SECOND;

/** A notice that is an error, or that names a command to copy, stays until it is dismissed. */
function Notice(): VNode {
  const shown = useStore(notice);
  const text = shown.error ?? shown.data;
  useEffect(() => {
    const timer = shown.data && !shown.data.includes("`") ? window.setTimeout(() => notice.set({}), NOTICE_MS) : 0;
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div class={text ? `notice ${shown.error ? "bad" : "good"}` : ""}>
      <output class="said">{text && <Prose text={text} />}</output>
      {text && (
        <button type="button" class="quiet" onClick={() => notice.set({})}>
          Dismiss
        </button>
      )}
    </div>
  );
}

function Page(): VNode {
  const [path = "", given = "", part] = useStore(address).path;
  const [arrivals, setArrivals] = useState(0);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    followAddress(() => {
      setArrivals((count) => count + 1);
      notice.set({});
      closeDialog();
      main.current?.focus({ preventScroll: true });
    });
  }, []);

  const id = /^\w+$/.test(given) && (path === "task" || path === "request") ? given.toUpperCase() : undefined;
  const tab = id ? undefined : (TABS.find((each) => each.path === path) ?? TABS[0]);
  useEffect(() => {
    document.title = `${id ?? tab?.title} · rolepack`;
  }, [id, tab]);
  return (
    <>
      <header>
        <h1>rolepack</h1>
        <nav aria-label="Views" class="tabs">
          {TABS.map((each) => (
            <a key={each.path} href={`#/${each.path}`} aria-current={each === tab ? "page" : undefined}>
              {each.title}
            </a>
          ))}
        </nav>
        {!isLive && <small>A read-only copy</small>}
      </header>
      <ConnectionNotice />
      <main ref={main} tabIndex={-1}>
        {tab && <tab.View />}
        {id && (path === "task" ? <TaskView key={id} id={id} tab={part} /> : <RequestView key={arrivals} id={id} />)}
      </main>
      <OfferDialog />
      <Notice />
    </>
  );
}

/** The second click of a double-click would press whatever the first one put under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest("button[aria-disabled], dialog button")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", ignoreSecondClick, true);
// Whoever comes back from a terminal may have changed what a view says.
addEventListener("focus", reloadViews);
if (isLive) void watchServer();
render(<Page />, document.getElementById("page") as HTMLElement);
