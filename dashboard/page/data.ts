/** The page's only link to its server. An exported page holds its views instead. */
import { useEffect, useRef, useState } from "preact/hooks";
import { Store, useStore } from "./store.ts";

export interface Loaded<Data> {
  data?: Data;
  error?: string;
}

export const SECOND = 1000;
/** A server that says nothing for this long is taken to be suspended. */
const SILENCE_MS = 5 * SECOND;
/** The controls rest this long after an action, so that a hasty second click does not hit what took the first's place. */
const REST_MS = 600;
const VIEWS_KEPT = 60;

const embeddedViews: Record<string, Loaded<unknown>> | null = JSON.parse(
  document.getElementById("views")?.textContent ?? "null",
);

export const isLive = embeddedViews === null;
/** `replaced`: a server answers, but the link is not its own. */
export const connection = new Store<"up" | "lost" | "replaced">("up");
export const notice = new Store<Loaded<string>>({});
const loaders = new Set<() => Promise<void>>();
const reasonsToRest = new Store(0);
/** The latest answers, so that going back shows a view at once. */
const recent = new Map<string, { text: string; loaded: Loaded<unknown> }>();
let lastHeard = Date.now();

async function request(address: string, init?: RequestInit): Promise<string | undefined> {
  const url = `/api/${address}${address.includes("?") ? "&" : "?"}${location.search.slice(1)}`;
  try {
    const response = await fetch(url, init);
    const text = await response.text();
    lastHeard = Date.now();
    connection.set(response.status === 401 ? "replaced" : "up");
    return response.status === 401 ? undefined : text;
  } catch {
    connection.set("lost");
    return undefined;
  }
}

export async function watchServer(): Promise<void> {
  const silence = setInterval(() => Date.now() - lastHeard > SILENCE_MS && connection.set("lost"), SILENCE_MS / 2);
  lastHeard = Date.now();
  await request("pulse");
  clearInterval(silence);
  setTimeout(watchServer, SECOND);
}

function remember(address: string, text: string): Loaded<unknown> {
  const known = recent.get(address);
  // The old data stays beside an error, so that a passing fault does not empty the page.
  const loaded = known?.text === text ? known.loaded : { data: known?.loaded.data, ...JSON.parse(text) };
  recent.delete(address);
  recent.set(address, { text, loaded });
  if (recent.size > VIEWS_KEPT) recent.delete(recent.keys().next().value as string);
  return loaded;
}

/**
 * Loads a view, again after every action, and `everyMs` after each load if that is given. When the address changes,
 * the old view is shown until the new one has come.
 */
export function useView<Data>(address: string | undefined, everyMs?: number): Loaded<Data> {
  const [loaded, setLoaded] = useState(recent.get(address ?? "")?.loaded ?? {});
  const turns = useRef({ asked: 0, shown: 0 }).current;
  useEffect(() => {
    if (embeddedViews || address === undefined) return;
    let [isWanted, timer] = [true, 0];
    const load = async (): Promise<void> => {
      const [turn, start] = [++turns.asked, Date.now()];
      clearTimeout(timer);
      const text = timer && document.hidden ? undefined : await request(address);
      if (text !== undefined && turn > turns.shown) {
        turns.shown = turn;
        setLoaded(remember(address, text));
      }
      if (!isWanted || turn !== turns.asked || (!everyMs && text !== undefined)) return;
      // A view that is slow to make, as in a large repository, is asked for less often.
      timer = window.setTimeout(load, Math.max(everyMs ?? SECOND, Math.min(Date.now() - start, SILENCE_MS)));
    };
    void load();
    // A diff's address names its content, which no action changes.
    if (!address.startsWith("diff?")) loaders.add(load);
    return () => {
      isWanted = false;
      clearTimeout(timer);
      loaders.delete(load);
    };
  }, [address, everyMs]);
  if (!embeddedViews || address === undefined) return loaded as Loaded<Data>;
  return (embeddedViews[address] as Loaded<Data>) ?? { error: "This copy does not hold that." };
}

export async function reloadViews(): Promise<void> {
  await Promise.all([...loaders].map((load) => load()));
}

/** Makes the controls rest until a moment after `busy` has ended. */
export async function rest(busy?: Promise<unknown>): Promise<void> {
  reasonsToRest.set(reasonsToRest.value + 1);
  await busy;
  setTimeout(() => reasonsToRest.set(reasonsToRest.value - 1), REST_MS);
}

export function useMayAct(): boolean {
  const [reasons, state] = [useStore(reasonsToRest), useStore(connection)];
  return reasons === 0 && state === "up";
}

export async function act(name: string, fields: object): Promise<Loaded<string>> {
  const sending = request(name, { method: "POST", body: JSON.stringify(fields) });
  // Until the views have caught up, their controls are those of the state before.
  void rest(sending.then(reloadViews));
  const text = await sending;
  return text === undefined
    ? { error: "The dashboard did not answer, so this may not have been done. What you typed is kept." }
    : JSON.parse(text);
}
