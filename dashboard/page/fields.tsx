/** A form's fields. What is typed is kept as text, by each field's path, and takes its type when it is sent. */
import type { VNode } from "preact";
import { useId } from "preact/hooks";
import type { Field, Option } from "../offers/offer.ts";
import { Prose } from "./components.tsx";

export type Typed = Record<string, string>;

interface Place {
  typed: Typed;
  setTyped(path: string, text: string): void;
  /** The path of the group that holds the field. */
  within?: string;
  /** Nothing in an optional group is required until something in it is filled in. */
  isOptional?: boolean;
}

const HINTS: Partial<Record<Field["kind"], string>> = {
  lines: "One on each line.",
  numbers: "One number on each line.",
  json: "As JSON.",
};

const pathOf = ({ name, label }: Field, within = ""): string => `${within}${name ?? label}`;
const keyOf = ({ value }: Option): string => (typeof value === "string" ? value : JSON.stringify(value));
const linesOf = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);

function textOf(field: Field, typed: Typed, within?: string): string {
  return typed[pathOf(field, within)] ?? field.initial ?? "";
}

function chosenIn({ options }: Field, text: string): Option | undefined {
  return options?.find((option) => keyOf(option) === text);
}

function problemWith({ kind }: Field, text: string): string {
  if (kind === "numbers" && linesOf(text).some((line) => !Number.isFinite(Number(line))))
    return "Put one number on each line.";
  try {
    if (kind === "json" && text.trim()) JSON.parse(text);
    return "";
  } catch {
    return "This is not valid JSON.";
  }
}

function typedValue(field: Field, text: string): unknown {
  const { kind, required } = field;
  const chosen = (key: string): unknown => (chosenIn(field, key) ?? { value: key }).value;
  if (text === "") return required && kind === "choices" ? [] : undefined;
  if (kind === "choice") return chosen(text);
  if (kind === "choices") return linesOf(text).map(chosen);
  if (kind === "lines") return linesOf(text);
  if (kind === "numbers") return linesOf(text).map(Number);
  if (kind === "json") return text.trim() ? JSON.parse(text) : undefined;
  return kind === "number" || kind === "integer" ? Number(text) : text;
}

export function valuesOf(fields: Field[], typed: Typed, within = ""): Record<string, unknown> {
  const entries = fields.flatMap((field): [string, unknown][] => {
    if (field.kind === "group") {
      const inner = valuesOf(field.fields ?? [], typed, `${pathOf(field, within)}.`);
      return field.required || Object.keys(inner).length > 0 ? [[field.name as string, inner]] : [];
    }
    const text = textOf(field, typed, within);
    const value = field.name === undefined ? undefined : typedValue(field, text);
    const further = Object.entries(valuesOf(chosenIn(field, text)?.fields ?? [], typed, within));
    return value === undefined ? further : [[field.name as string, value], ...further];
  });
  return Object.fromEntries(entries);
}

function Ticks({ field, text, set }: { field: Field; text: string; set(text: string): void }): VNode {
  const ticked = linesOf(text);
  const toggle = (key: string): void =>
    set((ticked.includes(key) ? ticked.filter((each) => each !== key) : [...ticked, key]).join("\n"));
  return (
    <fieldset>
      <legend>{field.label}</legend>
      {field.options?.map((option) => (
        <label key={keyOf(option)} class="tick">
          <input type="checkbox" checked={ticked.includes(keyOf(option))} onChange={() => toggle(keyOf(option))} />{" "}
          {option.label}
        </label>
      ))}
      {field.hint && <small>{field.hint}</small>}
    </fieldset>
  );
}

function Group({ field, ...place }: Place & { field: Field }): VNode {
  const within = `${pathOf(field, place.within)}.`;
  const isEmpty = !Object.entries(place.typed).some(([path, text]) => path.startsWith(within) && text);
  const inner = (
    <Fields
      {...place}
      fields={field.fields ?? []}
      within={within}
      isOptional={place.isOptional || (!field.required && isEmpty)}
    />
  );
  return field.label ? (
    <fieldset>
      <legend>{field.label}</legend>
      {inner}
    </fieldset>
  ) : (
    inner
  );
}

function Input({ field, ...place }: Place & { field: Field }): VNode {
  const { kind, label, options = [], limits } = field;
  const id = useId();
  const path = pathOf(field, place.within);
  const text = textOf(field, place.typed, place.within);
  if (kind === "group") return <Group field={field} {...place} />;
  if (kind === "choices") return <Ticks field={field} text={text} set={(value) => place.setTyped(path, value)} />;
  const chosen = chosenIn(field, text);
  const hint = [chosen?.effect, field.hint, HINTS[kind]].filter(Boolean).join(" ");
  const common = {
    ...{ id, name: path, value: text, required: field.required && !place.isOptional },
    "aria-describedby": hint ? `${id}-hint` : undefined,
    ref: (control: { setCustomValidity(text: string): void } | null) =>
      control?.setCustomValidity(problemWith(field, text)),
    onInput: (event: Event) => place.setTyped(path, (event.currentTarget as HTMLInputElement).value),
  };
  const control =
    kind === "choice" ? (
      <select {...common} onChange={common.onInput}>
        {(!field.required || text === "") && <option value="">{field.required ? "Choose…" : "Not set"}</option>}
        {/* A choice that is no longer offered stays, so that no other takes its place unnoticed. */}
        {text !== "" && !chosen && <option value={text}>{text} (no longer possible)</option>}
        {options.map((option) => (
          <option key={keyOf(option)} value={keyOf(option)}>
            {option.label}
          </option>
        ))}
      </select>
    ) : kind === "line" ? (
      <input {...common} {...limits} autocomplete="off" />
    ) : kind === "number" || kind === "integer" ? (
      <input {...common} {...limits} type="number" step={kind === "integer" ? 1 : "any"} />
    ) : (
      <textarea {...common} minLength={limits?.minLength} maxLength={limits?.maxLength} rows={2} />
    );
  return (
    <>
      <div class="field">
        <span>
          <label for={id}>{label}</label> {!field.required && <small>optional</small>}
        </span>
        {control}
        {hint && (
          <small id={`${id}-hint`}>
            <Prose text={hint} />
          </small>
        )}
      </div>
      {chosen?.fields && <Fields {...place} fields={chosen.fields} />}
    </>
  );
}

export function Fields({ fields, ...place }: Place & { fields: Field[] }): VNode {
  return (
    <>
      {fields.map((field) => (
        <Input key={pathOf(field)} field={field} {...place} />
      ))}
    </>
  );
}
