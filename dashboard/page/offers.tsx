/** The page's controls. An offer with no fields acts at once, unless it is final. Any other opens a dialog. */
import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Offer } from "../offers/offer.ts";
import { CommentList, commentsKey, type Note, NoteField, noteKey, type Remarks } from "./comments.tsx";
import { type Children, Prose } from "./components.tsx";
import { act, isLive, type Loaded, notice, useMayAct, useView } from "./data.ts";
import { drafts, setDraft, useDraft } from "./drafts.ts";
import { Fields, type Typed, valuesOf } from "./fields.tsx";
import { Store, useStore } from "./store.ts";

interface Chosen {
  offer: Offer;
  /** Tells the draft of this form from that of the same form for another task. */
  scope?: string;
  remarks?: Remarks;
}

/** The dialog holds its own copy of the offer, so nothing that happens behind it can close it or change its target. */
const opened = new Store<Chosen | undefined>(undefined);

const draftKey = ({ offer, scope = "" }: Chosen): string => `form ${scope} ${offer.key}`;

async function send(chosen: Chosen): Promise<Loaded<string>> {
  const { offer, remarks } = chosen;
  const keys = {
    form: draftKey(chosen),
    note: offer.takes && remarks && noteKey(remarks.subject),
    comments: offer.takes === "comments" && commentsKey(remarks?.taskKey),
  };
  const before = drafts.value;
  const outcome = await act(offer.action, {
    ...(keys.note && { text: (before[keys.note] as Note | undefined)?.text }),
    ...(keys.comments && { comments: before[keys.comments] }),
    ...valuesOf(offer.fields ?? [], (before[keys.form] ?? {}) as Typed),
    ...offer.fixed,
  });
  // What was typed while the answer was on its way has not been sent, so it stays.
  if (!outcome.error)
    for (const key of Object.values(keys)) if (key && drafts.value[key] === before[key]) setDraft(key);
  return outcome;
}

export function OfferForm({ onDone, children, ...chosen }: Chosen & Children & { onDone?(): void }): VNode {
  const { offer, remarks } = chosen;
  const [typed = {}, setTyped] = useDraft<Typed>(draftKey(chosen));
  const [error, setError] = useState<string>();
  const mayAct = useMayAct();
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    if (!mayAct) return;
    const outcome = await send(chosen);
    setError(outcome.error);
    if (outcome.error) return;
    onDone?.();
    notice.set(outcome);
  };
  return (
    <form aria-label={offer.label} onSubmit={submit}>
      <p>
        <Prose text={offer.effect} /> {offer.isFinal && <b>This cannot be undone from here.</b>}
      </p>
      <Fields
        fields={offer.fields ?? []}
        typed={typed}
        setTyped={(path, text) => setTyped({ ...typed, [path]: text })}
      />
      {offer.takes && remarks && <NoteField remarks={remarks} label="Note" />}
      {offer.takes === "comments" && <CommentList taskKey={remarks?.taskKey} />}
      {error && (
        <p class="callout bad" role="alert">
          <Prose text={error} />
        </p>
      )}
      <div class="buttons">
        {children}
        <button type="submit" class="primary" aria-disabled={!mayAct}>
          {offer.isFinal ? `Confirm: ${offer.label}` : offer.label}
        </button>
      </div>
    </form>
  );
}

export function OfferDialog(): VNode | null {
  const chosen = useStore(opened);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal();
  }, [chosen]);
  if (!chosen) return null;
  const close = (): void => dialog.current?.close();
  const about = chosen.remarks?.about ?? chosen.offer.fixed.task;
  return (
    <dialog ref={dialog} aria-labelledby="dialog-title" onClose={() => opened.set(undefined)}>
      <h2 id="dialog-title">
        {chosen.offer.label} {about && <small>{about}</small>}
      </h2>
      <OfferForm {...chosen} onDone={close}>
        <button type="button" onClick={close}>
          Close
        </button>
      </OfferForm>
    </dialog>
  );
}

export function closeDialog(): void {
  opened.set(undefined);
}

export function OfferButton({ describedBy, ...chosen }: Chosen & { describedBy?: string }): VNode {
  const { label, effect, fields, isFinal, isPrimary } = chosen.offer;
  const mayAct = useMayAct();
  const choose = async (): Promise<void> => {
    if (!mayAct) return;
    if (fields || isFinal) opened.set(chosen);
    else notice.set(await send(chosen));
  };
  return (
    <button
      type="button"
      class={isPrimary ? "primary" : ""}
      title={describedBy ? undefined : effect}
      aria-describedby={describedBy}
      aria-haspopup={fields || isFinal ? "dialog" : undefined}
      aria-disabled={!mayAct}
      onClick={choose}
    >
      {label}
    </button>
  );
}

/** Each offer as a button, with what it will do beside it. */
export function Choices({ offers, ...rest }: Omit<Chosen, "offer"> & { offers: Offer[] }): VNode {
  const id = useId();
  return (
    <div class="choices">
      {offers.flatMap((offer, index) => [
        <OfferButton key={offer.key} offer={offer} describedBy={`${id}-${index}`} {...rest} />,
        <small key={`${offer.key} effect`} id={`${id}-${index}`}>
          <Prose text={offer.effect} />
        </small>,
      ])}
    </div>
  );
}

/** Gives the buttons of those of a task's offers that it names, and that can work now. */
export type Buttons = (...keys: string[]) => VNode | null;

/** The offers are loaded anew when `version` changes, and not at all without one. */
export function useTaskOffers(
  task: string,
  { version, taskKey, step = "" }: { version?: string; taskKey?: string; step?: string },
): { buttons: Buttons; error?: string } {
  const address =
    isLive && version !== undefined ? `offers?${new URLSearchParams({ task, step, version })}` : undefined;
  const { data: offers = [], error } = useView<Offer[]>(address);
  const remarks = { about: task, subject: `${taskKey} task`, taskKey };
  const buttons: Buttons = (...keys) => {
    const named = keys.flatMap((key) => offers.find((offer) => offer.key === key) ?? []);
    return named.length === 0 ? null : (
      <div class="buttons">
        {named.map((offer) => (
          <OfferButton key={offer.key} offer={offer} scope={task} remarks={remarks} />
        ))}
      </div>
    );
  };
  return { buttons, error };
}
