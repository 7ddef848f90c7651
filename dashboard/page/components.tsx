import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Loaded } from "./data.ts";

type Children = { children?: ComponentChildren };

export function Section({ title, children }: Children & { title: string }): VNode {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Empty({ children }: Children): VNode {
  return <p class="empty">{children}</p>;
}

/** `tone` is a phase, a status or an enforcer, which the style sheet gives a colour. */
export function Tag({ tone = "", children }: Children & { tone?: string }): VNode {
  return <span class={`tag ${tone}`}>{children}</span>;
}

export function TaskLink({ id, children }: Children & { id: string }): VNode {
  return <a href={`#/task/${id}`}>{children ?? id}</a>;
}

/** For rolepack's own messages, which put commands in backticks. */
export function Prose({ text }: { text: string }): VNode {
  const pieces = text.replace(/^rolepack: \[\S+ /, "").split("`");
  return <>{pieces.map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>;
}

export function LoadError({ loaded }: { loaded: Loaded<unknown> }): VNode | null {
  if (loaded.error)
    return (
      <p class="problem" role="alert">
        <Prose text={loaded.error} />
      </p>
    );
  return loaded.data ? null : <Empty>Loading…</Empty>;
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
      <table>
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

/** The first `size` items, and a button for more. */
export function usePaged<Item>(items: Item[], size: number): [Item[], VNode | false] {
  const [shown, setShown] = useState(size);
  const more = items.length > shown && (
    <button type="button" class="more" onClick={() => setShown(shown * 3)}>
      Show more ({items.length - shown})
    </button>
  );
  return [items.slice(0, shown), more];
}

/** `send` gets the fields, with the pressed button's. The form is cleared if it succeeds. */
export function Form({
  label,
  send,
  children,
}: Children & { label: string; send(fields: Record<string, string>): Promise<boolean> }): VNode {
  const [isSending, setSending] = useState(false);
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    if (isSending) return;
    const form = event.target as HTMLFormElement;
    setSending(true);
    if (await send(Object.fromEntries(new FormData(form, event.submitter)) as Record<string, string>))
      for (const input of form.querySelectorAll("input")) input.value = "";
    setSending(false);
  };
  return (
    <form aria-label={label} aria-busy={isSending} onSubmit={submit}>
      {children}
    </form>
  );
}

export function Field({
  label,
  name,
  required = false,
  hint,
}: {
  label: string;
  name: string;
  required?: boolean;
  hint?: string;
}): VNode {
  return (
    <label>
      {label}
      <input name={name} required={required} placeholder={hint} autocomplete="off" />
    </label>
  );
}

export function Choice({
  label,
  name,
  options,
  onChoose,
}: {
  label: string;
  name: string;
  options: [value: string, text?: string][];
  onChoose?(value: string): void;
}): VNode {
  return (
    <label>
      {label}
      <select name={name} onChange={(event) => onChoose?.(event.currentTarget.value)}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text ?? value}
          </option>
        ))}
      </select>
    </label>
  );
}
