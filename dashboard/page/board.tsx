import type { VNode } from "preact";
import type { Board, BoardCard, Column, HeldTask } from "../views/board.ts";
import { setParameter } from "./address.ts";
import { UnsentNotes } from "./comments.tsx";
import {
  Callout,
  Empty,
  Filter,
  LoadError,
  PHASE_TONES,
  Prose,
  plural,
  Section,
  Tag,
  TaskLink,
  useFilter,
  usePaged,
} from "./components.tsx";
import { isLive, SECOND, useView } from "./data.ts";
import { useTaskOffers } from "./offers.tsx";
import { RequestList } from "./request.tsx";

const COLUMNS: Record<Column, string> = {
  waiting: "Waiting",
  ready: "Ready",
  running: "Running",
  blocked: "Blocked",
  done: "Done",
};
const FLAWS = { failed: "receipt failed", unreviewed: "unreviewed files" };
const STEPS_SHOWN = 12;

function factsOf({ state, paused, level, profile, isUnclaimed }: BoardCard): string {
  const facts = [
    paused ? "paused" : state.replaceAll("_", " "),
    level && `level ${level}`,
    profile && `profile ${profile}`,
    isUnclaimed && "no agent has it",
  ];
  return facts.filter(Boolean).join(" · ");
}

function TaskCard({ card }: { card: BoardCard }): VNode {
  const { id, title, progress, owners, slaUsed, isOverdue, flaw, column, steps = [] } = card;
  const first = Math.min(
    Math.max(0, steps.findIndex(({ phase }) => phase !== "done" && phase !== "skipped") - 2),
    Math.max(0, steps.length - STEPS_SHOWN),
  );
  const tone = flaw === "failed" ? "bad" : "warn";
  return (
    <article class={`card task-card ${flaw ? `flawed ${tone}` : ""}`} aria-label={id}>
      <TaskLink id={id}>
        <b>{id}</b> {title}
      </TaskLink>
      <small>{factsOf(card)}</small>
      {owners.length > 0 && <small>with {owners.join(", ")}</small>}
      <div class="tags">
        {steps.slice(first, first + STEPS_SHOWN).map((step) => (
          <Tag key={step.id} tone={PHASE_TONES[step.phase]}>
            {step.phase === "skipped" ? <s>{step.id}</s> : step.id}
            <span class="unseen"> is {step.phase}</span>
          </Tag>
        ))}
        {flaw && <Tag tone={tone}>{FLAWS[flaw]}</Tag>}
      </div>
      <div class="tags">
        {column !== "done" && <progress aria-label="Progress" max={100} value={progress} />}
        {(isOverdue || slaUsed !== undefined) && (
          <Tag tone={isOverdue ? "bad" : "plain"}>{isOverdue ? "overdue" : `SLA ${slaUsed}%`}</Tag>
        )}
      </div>
    </article>
  );
}

function Lane({ column, cards }: { column: Column; cards: BoardCard[] }): VNode {
  const [shown, more] = usePaged(column, cards, 10);
  // A doubtful task must stand out even when it is too old to be among the cards that are shown.
  const flaws = Object.entries(FLAWS).flatMap(([flaw, words]) => {
    const count = cards.filter((card) => card.flaw === flaw).length;
    return count > shown.filter((card) => card.flaw === flaw).length ? { words, count } : [];
  });
  return (
    <section class="lane" aria-label={COLUMNS[column]}>
      <h3>
        {COLUMNS[column]} <small>{cards.length}</small>
      </h3>
      {flaws.map(({ words, count }) => (
        <button key={words} type="button" class="more flawed bad" onClick={() => setParameter("q", words)}>
          {words}: {count}
        </button>
      ))}
      {shown.map((card) => (
        <TaskCard key={card.id} card={card} />
      ))}
      {more}
    </section>
  );
}

function Held({ task: { id, key, version, title, holds } }: { task: HeldTask }): VNode {
  const { buttons } = useTaskOffers(id, { version, taskKey: key });
  return (
    <article class="request card" aria-label={`${id} is held up`}>
      <h3>
        <Tag tone="bad">Held up</Tag>{" "}
        <TaskLink id={id}>
          {id} {title}
        </TaskLink>
      </h3>
      {holds.map(({ text }) => (
        <p key={text}>
          <Prose text={text} />
        </p>
      ))}
      {buttons(...new Set(holds.flatMap(({ offers }) => offers)))}
    </article>
  );
}

function Waiting({ waiting, held, moreWaiting, damaged, cards }: Board): VNode {
  const [requests, moreRequests] = usePaged("requests", waiting, 6);
  const [heldUp, moreHeld] = usePaged("held", held, 6);
  const unclaimed = cards.filter(({ isUnclaimed }) => isUnclaimed).length;
  const count = waiting.length + held.length;
  const toBoard = (): void => document.querySelector<HTMLElement>("input[type=search]")?.focus();
  return (
    <Section
      title="Waiting for you"
      tools={
        count > 1 && (
          <button type="button" class="quiet" onClick={toBoard}>
            Skip these {count}, to the board
          </button>
        )
      }
    >
      {count + moreWaiting + damaged.length === 0 && (
        <Empty>
          {unclaimed > 0
            ? `Nothing is asked of you, but no agent has taken up ${plural(unclaimed, "open task")}.`
            : "Nothing waits for you."}
        </Empty>
      )}
      {damaged.map((id) => (
        <Callout key={id} tone="bad">
          <TaskLink id={id} /> is damaged: its journal was edited, or a part of it is gone.
        </Callout>
      ))}
      <RequestList requests={requests} />
      {moreRequests}
      {heldUp.map((task) => (
        <Held key={task.id} task={task} />
      ))}
      {moreHeld}
      {moreWaiting > 0 && (
        <Empty>{plural(moreWaiting, "more task")} may wait behind these. Each task's own page says.</Empty>
      )}
    </Section>
  );
}

export function BoardView(): VNode {
  const loaded = useView<Board>("board", SECOND);
  const matches = useFilter();
  if (!loaded.data) return <LoadError loaded={loaded} />;
  const { cards, waiting, moreWaiting } = loaded.data;
  const matching = cards.filter((card) => {
    const { id, title, state, owners, workflow, column, flaw, isOverdue } = card;
    return matches(
      id,
      title,
      state,
      owners,
      workflow,
      column,
      factsOf(card),
      flaw && FLAWS[flaw],
      isOverdue && "overdue",
    );
  });
  return (
    <>
      <LoadError loaded={loaded} />
      <Waiting {...loaded.data} />
      {moreWaiting === 0 && (
        <UnsentNotes isShown={(subject) => !waiting.some((request) => request.subject === subject)} />
      )}
      <Section
        title="Board"
        tools={
          <div class="buttons">
            {cards.length > 0 && <Filter label="Filter tasks" hint="Filter by id, title, state or owner" />}
            {isLive && <a href="#/team">Open a task</a>}
          </div>
        }
      >
        {cards.length === 0 ? (
          <Empty>No tasks yet. Type a workflow's command in your host, or open a task here.</Empty>
        ) : (
          <div class="lanes">
            {(Object.keys(COLUMNS) as Column[]).map((column) => (
              <Lane key={column} column={column} cards={matching.filter((card) => card.column === column)} />
            ))}
          </div>
        )}
      </Section>
    </>
  );
}
