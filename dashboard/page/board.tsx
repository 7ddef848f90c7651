import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Board, BoardCard, Column } from "../views/board.ts";
import { Empty, LoadError, Section, Tag, TaskLink, usePaged } from "./components.tsx";
import { EVERY_SECOND, useView } from "./data.ts";
import { Request } from "./waiting.tsx";

const COLUMNS: Record<Column, string> = {
  waiting: "Waiting",
  ready: "Ready",
  running: "Running",
  blocked: "Blocked",
  done: "Done",
};
const STEPS_SHOWN = 12;
const SETTLE_MS = 700;

function TaskCard({ card }: { card: BoardCard }): VNode {
  const { id, title, state, level, profile, paused, progress, owners, slaUsed, isOverdue, steps = [] } = card;
  const facts = [
    paused ? "paused" : state.replace("_", " "),
    level && `level ${level}`,
    profile && `profile ${profile}`,
  ];
  const first = Math.min(
    Math.max(0, steps.findIndex(({ phase }) => phase !== "done" && phase !== "skipped") - 2),
    Math.max(0, steps.length - STEPS_SHOWN),
  );
  return (
    <article class="card" aria-label={id}>
      <TaskLink id={id}>
        <b>{id}</b> {title}
      </TaskLink>
      <small>{facts.filter(Boolean).join(" · ")}</small>
      {owners.length > 0 && <small>with {owners.join(", ")}</small>}
      {steps.length > 0 && (
        <div class="steps">
          {steps.slice(first, first + STEPS_SHOWN).map((step) => (
            <Tag key={step.id} tone={step.phase}>
              {step.id}
              <span class="unseen"> is {step.phase}</span>
            </Tag>
          ))}
        </div>
      )}
      <div class="measures">
        <progress aria-label="Progress" max={100} value={progress} />
        {(isOverdue || slaUsed !== undefined) && (
          <Tag tone={isOverdue ? "failed" : ""}>{isOverdue ? "overdue" : `SLA ${slaUsed}%`}</Tag>
        )}
      </div>
    </article>
  );
}

function Lane({ title, cards }: { title: string; cards: BoardCard[] }): VNode {
  const [shown, more] = usePaged(cards, 10);
  return (
    <section class="lane" aria-label={title}>
      <h3>
        {title} <small>{cards.length}</small>
      </h3>
      {shown.map((card) => (
        <TaskCard key={card.id} card={card} />
      ))}
      {more}
    </section>
  );
}

export function BoardView(): VNode {
  const loaded = useView<Board>("board", EVERY_SECOND);
  const [filter, setFilter] = useState("");
  const [waiting, more] = usePaged(loaded.data?.waiting ?? [], 10);
  // A click that was meant for one request must not land on another that has just moved under the pointer.
  const order = waiting.map(({ id }) => id).join();
  const [settled, settle] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => settle(order), settled ? SETTLE_MS : 0);
    return () => clearTimeout(timer);
  }, [order]);
  if (!loaded.data) return <LoadError loaded={loaded} />;
  const { cards, damaged, moreWaiting } = loaded.data;
  const matching = cards.filter(({ id, title, owners }) =>
    `${id} ${title} ${owners}`.toLowerCase().includes(filter.trim().toLowerCase()),
  );
  return (
    <>
      <LoadError loaded={loaded} />
      <Section title="Waiting for you">
        {waiting.length === 0 && <Empty>Nothing waits for you.</Empty>}
        <div class={`requests ${settled === order ? "" : "moving"}`}>
          {waiting.map((request) => (
            <Request key={request.id} request={request} />
          ))}
        </div>
        {more || (moreWaiting > 0 && <Empty>{moreWaiting} more tasks wait behind these.</Empty>)}
      </Section>
      <Section title="Board">
        {damaged.map((id) => (
          <p key={id} class="problem">
            <TaskLink id={id} /> is damaged: its journal was edited, or a part of it is gone.
          </p>
        ))}
        {cards.length === 0 ? (
          <Empty>
            No tasks yet. Type a workflow's command in your host, or open a task under <a href="#/team">Team</a>.
          </Empty>
        ) : (
          <>
            <input
              type="search"
              aria-label="Filter tasks"
              placeholder="Filter by id, title or owner"
              onInput={(event) => setFilter(event.currentTarget.value)}
            />
            <div class="lanes">
              {Object.entries(COLUMNS).map(([column, title]) => (
                <Lane key={column} title={title} cards={matching.filter((card) => card.column === column)} />
              ))}
            </div>
          </>
        )}
      </Section>
    </>
  );
}
