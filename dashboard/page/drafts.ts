/** What has been typed and not sent. It is kept in the browser, so it outlasts a refresh, a reload and the server. */
import { Store, useStore } from "./store.ts";

const PREFIX = "rolepack ";

function stored(): Record<string, unknown> {
  try {
    const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    return Object.fromEntries(entries.map(([key, text]) => [key.slice(PREFIX.length), JSON.parse(text)]));
  } catch {
    return {};
  }
}

export const drafts = new Store(stored());
addEventListener("storage", () => drafts.set(stored()));

/** With no value, the draft is discarded. */
export function setDraft(key: string, value?: unknown): void {
  const { [key]: _old, ...others } = drafts.value;
  drafts.set(value === undefined ? others : { ...others, [key]: value });
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // A browser that stores nothing still keeps the draft until the page is closed.
  }
}

export function useDraft<Value>(key: string): [Value | undefined, (value?: Value) => void] {
  return [useStore(drafts)[key] as Value | undefined, (value) => setDraft(key, value)];
}
