/** The page's only link to its server. An exported page holds its views instead. */
import { useEffect, useState } from "preact/hooks";

export interface Loaded<Data> {
  data?: Data;
  error?: string;
}

export const EVERY_SECOND = 1000;

const embeddedViews: Record<string, Loaded<unknown>> | null = JSON.parse(
  document.getElementById("views")?.textContent ?? "null",
);
const UNREACHABLE = JSON.stringify({ error: "The dashboard does not answer. Start it again, and open the new link." });

export const isLive = embeddedViews === null;
/** Fires `acted`, with the outcome, after every action. */
export const actionEvents = new EventTarget();

function request(name: string, init?: RequestInit): Promise<string> {
  return fetch(`/api/${name}${location.search}`, init)
    .then((response) => response.text())
    .catch(() => UNREACHABLE);
}

/** Loads a view, again after every action, and `everyMs` after each load if that is given. */
export function useView<Data>(name: string, everyMs?: number): Loaded<Data> {
  const [loaded, setLoaded] = useState<Loaded<Data>>({});
  useEffect(() => {
    if (embeddedViews) return;
    let [latest, shown, timer] = [0, "", 0];
    const load = async (): Promise<void> => {
      const turn = ++latest;
      clearTimeout(timer);
      const text = shown && document.hidden ? shown : await request(name);
      if (turn !== latest) return;
      // The old data stays beside an error, so that nothing which is being typed is lost.
      if (text !== shown) setLoaded(({ data }) => ({ data, ...JSON.parse(text) }));
      shown = text;
      if (everyMs) timer = window.setTimeout(load, everyMs);
    };
    void load();
    actionEvents.addEventListener("acted", load);
    return () => {
      latest++;
      clearTimeout(timer);
      actionEvents.removeEventListener("acted", load);
    };
  }, [name, everyMs]);
  return embeddedViews ? ((embeddedViews[name] as Loaded<Data>) ?? { error: `This page holds no ${name}.` }) : loaded;
}

export async function act(name: string, fields: object): Promise<boolean> {
  const detail: Loaded<string> = JSON.parse(await request(name, { method: "POST", body: JSON.stringify(fields) }));
  actionEvents.dispatchEvent(new CustomEvent("acted", { detail }));
  return detail.error === undefined;
}
