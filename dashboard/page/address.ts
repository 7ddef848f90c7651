/** Where the reader is, and what they have filtered or opened, lives in the address: `#/task/T001?step=build`. */
import { Store, useStore } from "./store.ts";

const SAVE_SCROLL_MS = 300;
const RESTORE_SCROLL_MS = 5000;

export interface Address {
  path: string[];
  parameters: URLSearchParams;
}

function parse(): Address {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  return { path: path.split("/"), parameters: new URLSearchParams(query) };
}

export const address = new Store(parse());

/** Changes the address and adds nothing to the history, so that Back leaves the view and does not undo keystrokes. */
export function replaceAddress(path: string, parameters = address.value.parameters): void {
  history.replaceState(history.state, "", `#/${path}${parameters.size > 0 ? `?${parameters}` : ""}`);
  address.set(parse());
}

export function setParameter(name: string, value: string): void {
  const parameters = new URLSearchParams(address.value.parameters);
  if (value) parameters.set(name, value);
  else parameters.delete(name);
  replaceAddress(address.value.path.join("/"), parameters);
}

export function useParameter(name: string): [string, (value: string) => void] {
  return [useStore(address).parameters.get(name) ?? "", (value) => setParameter(name, value)];
}

let restoring = new AbortController();

function saveScroll(): void {
  if (restoring.signal.aborted) history.replaceState({ top: scrollY }, "");
}

/** A view grows as its parts arrive, so the place is sought again until the reader does something themselves. */
function restoreScroll(): void {
  restoring.abort();
  const top: number = history.state?.top ?? 0;
  scrollTo(0, top);
  if (top === 0) return;
  restoring = new AbortController();
  const observer = new ResizeObserver(() => scrollTo(0, top));
  observer.observe(document.body);
  restoring.signal.addEventListener("abort", () => observer.disconnect());
  AbortSignal.timeout(RESTORE_SCROLL_MS).addEventListener("abort", restoring.abort.bind(restoring));
}

export function followAddress(onArrival: () => void): void {
  history.scrollRestoration = "manual";
  let timer = 0;
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = window.setTimeout(saveScroll, SAVE_SCROLL_MS);
  });
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => restoring.abort(), true);
  addEventListener("click", saveScroll, true);
  addEventListener("hashchange", () => {
    clearTimeout(timer);
    address.set(parse());
    onArrival();
    restoreScroll();
  });
  restoreScroll();
}
