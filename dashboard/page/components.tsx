import type { ComponentChildren, VNode } from "preact";
import { useParameter } from "./address.ts";
import { connection, type Loaded } from "./data.ts";
import { useStore } from "./store.ts";

export type Children = { children?: ComponentChildren };
export type Tone = "good" | "bad" | "warn" | "busy" | "ready" | "plain";

export const PHASE_TONES: Record<string, Tone> = { ready: "ready", running: "busy", blocked: "warn", done: "good" };
export const STATUS_TONES: Record<string, Tone> = { verified: "good", pending: "warn", failed: "bad" };

export function Section({ title, tools, children }: Children & { title: string; tools?: ComponentChildren }): VNode {
  return (
    <section aria-label={title}>
      <div class="heading">
        <h2>{title}</h2>
        {tools}
      </div>
      {children}
    </section>
  );
}

export function Empty({ children }: Children): VNode {
  return <p class="empty">{children}</p>;
}

export function Tag({ tone = "plain", children }: Children & { tone?: Tone }): VNode {
  return <span class={`tag ${tone}`}>{children}</span>;
}

export function Callout({ tone, children }: Children & { tone: Tone }): VNode {
  return <div class={`callout ${tone}`}>{children}</div>;
}

export function TaskLink({ id, children }: Children & { id: string }): VNode {
  return <a href={`#/task/${id}`}>{children ?? id}</a>;
}

/** For rolepack's own messages, which put commands in backticks. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split("`").map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>;
}

export function Time({ at }: { at: number }): VNode {
  const short = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  return <time title={new Date(at).toLocaleString()}>{new Date(at).toLocaleString([], short)}</time>;
}

export function LoadError({ loaded }: { loaded: Loaded<unknown> }): VNode | null {
  const isUp = useStore(connection) === "up";
  if (loaded.error)
    return (
      <p class="callout bad" role="alert">
        <Prose text={loaded.error} />
      </p>
    );
  return loaded.data || !isUp ? null : <Empty>Loading…</Empty>;
}

/** Content that is wider than the screen scrolls inside this, also by keyboard. */
export function ScrollRegion({ label, children }: Children & { label: string }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls has to take the focus
    <section class="wide" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Table({ label, head, children }: Children & { label: string; head: string[] }): VNode {
  return (
    <ScrollRegion label={label}>
      <table class="rows">
        <thead>
          <tr>
            {head.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </ScrollRegion>
  );
}

export function Facts({ facts }: { facts: [string, ComponentChildren][] }): VNode {
  return (
    <dl>
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class="said">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The first `size` items, and a button for more. How many are shown is the address's parameter `name`. */
export function usePaged<Item>(name: string, items: Item[], size: number): [Item[], VNode | false] {
  const [given, setShown] = useParameter(name);
  const shown = Math.max(size, Number(given) || 0);
  const more = items.length > shown && (
    <button type="button" class="more" onClick={() => setShown(String(shown * 3))}>
      Show more ({items.length - shown})
    </button>
  );
  return [items.slice(0, shown), more];
}

/** A box whose text is the address's parameter `q`. */
export function Filter({ label, hint }: { label: string; hint: string }): VNode {
  const [query, setQuery] = useParameter("q");
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={hint}
      value={query}
      onInput={(event) => setQuery(event.currentTarget.value)}
    />
  );
}

/** Returns whether a text holds every word of the filter. */
export function useFilter(): (...texts: unknown[]) => boolean {
  const words = useParameter("q")[0].toLowerCase().split(/\s+/);
  return (...texts) => {
    const text = texts.flat().filter(Boolean).join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

/** A select whose value is the address's parameter `name`. The first option stands for none. */
export function ParameterChoice({
  name,
  label,
  options,
}: {
  name: string;
  label: string;
  options: [value: string, text: string][];
}): VNode {
  const [value, setValue] = useParameter(name);
  return (
    <select
      aria-label={label}
      value={value || options[0]?.[0]}
      onChange={(event) => setValue(event.currentTarget.value)}
    >
      {options.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
