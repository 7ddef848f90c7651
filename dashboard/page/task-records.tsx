/** What a task has written down: its decisions, risks, notes, messages and timeline. */
import type { VNode } from "preact";
import { type CurrentRisk, isLive, riskLevel } from "../../runtime-shim/kernel/records.ts";
import type { TaskPage } from "../views/task.ts";
import { Empty, Prose, Section, Tag, Time, type Tone, usePaged } from "./components.tsx";
import type { Buttons } from "./offers.tsx";

type Props = { page: TaskPage; buttons: Buttons };

const SCORES = [1, 2, 3, 4, 5];
const ASSUMPTION_TONES: Record<string, Tone> = { confirmed: "good", refuted: "bad" };

export function Decisions({ page: { decisions }, buttons }: Props): VNode {
  return (
    <Section title="Decisions" tools={buttons("decision")}>
      {decisions.length === 0 && <Empty>No decisions.</Empty>}
      {decisions.map(({ id, title, chosen, options, reason, assumptions, needsReview, outcome, lessons }) => (
        <article key={id} class="card" aria-label={id}>
          <b>
            {id} {title} {needsReview && <Tag tone="bad">needs review</Tag>} {outcome && <Tag>{outcome}</Tag>}
          </b>
          <p>
            Chose <b>{chosen}</b> over {options.filter((option) => option !== chosen).join(", ") || "nothing else"}.{" "}
            {reason}
          </p>
          {assumptions.map(({ text, status }) => (
            <p key={text}>
              <Tag tone={ASSUMPTION_TONES[status]}>{status}</Tag> {text}
            </p>
          ))}
          {lessons.map((lesson) => (
            <p key={lesson}>
              <Tag>lesson</Tag> {lesson}
            </p>
          ))}
          {buttons(`update ${id}`)}
        </article>
      ))}
    </Section>
  );
}

function RiskMap({ risks }: { risks: CurrentRisk[] }): VNode {
  const idsAt = (probability: number, impact: number): string =>
    risks.flatMap((risk) => (risk.probability === probability && risk.impact === impact ? risk.id : [])).join(" ");
  return (
    <table class="risks">
      <caption>Probability upwards, impact across</caption>
      <tbody>
        {SCORES.toReversed().map((probability) => (
          <tr key={probability}>
            <th scope="row">{probability}</th>
            {SCORES.map((impact) => (
              <td key={impact} class={`level-${riskLevel(probability, impact)}`}>
                {idsAt(probability, impact)}
              </td>
            ))}
          </tr>
        ))}
        <tr>
          <td />
          {SCORES.map((impact) => (
            <th key={impact} scope="col">
              {impact}
            </th>
          ))}
        </tr>
      </tbody>
    </table>
  );
}

export function Risks({ page: { risks }, buttons }: Props): VNode {
  return (
    <Section title="Risks" tools={buttons("risk")}>
      {risks.length > 0 ? <RiskMap risks={risks} /> : <Empty>No risks.</Empty>}
      {risks.map(({ id, title, level, status, accepted, mitigation }) => (
        <article key={id} class="card" aria-label={`Risk ${id}`}>
          <b>
            {id} {title}{" "}
            <Tag tone={level >= 4 && !accepted && isLive({ status }) ? "bad" : "plain"}>
              level {level}, {accepted ? `${status}, accepted` : status}
            </Tag>
          </b>
          {mitigation && <p>Mitigation: {mitigation}</p>}
          {buttons(`update ${id}`, `accept ${id}`)}
        </article>
      ))}
    </Section>
  );
}

export function Notes({ page: { notes }, buttons }: Props): VNode {
  return (
    <Section title="Notes" tools={buttons("note")}>
      {notes.length === 0 && <Empty>No notes.</Empty>}
      {notes.map(({ at, by, text }, index) => (
        <div key={index} class="card">
          <small>
            {by}, <Time at={at} />
          </small>
          <p class="said">{text}</p>
        </div>
      ))}
    </Section>
  );
}

export function Messages({ page: { messages }, buttons }: Props): VNode {
  return (
    <Section title="Messages" tools={buttons("message")}>
      {messages.length === 0 && <Empty>No messages.</Empty>}
      {messages.map(({ id, by, to, text, blocking, replied }) => (
        <article key={id} class="card" aria-label={id}>
          <small>
            {id} {by} to {to} {blocking && !replied && <Tag tone="warn">awaits a reply</Tag>}
          </small>
          <p class="said">{text}</p>
          {buttons(`reply ${id}`)}
        </article>
      ))}
    </Section>
  );
}

export function Timeline({ page: { timeline }, buttons }: Props): VNode {
  const [shown, more] = usePaged("events", timeline.toReversed(), 30);
  return (
    <Section title="Timeline" tools={buttons("progress")}>
      <ol class="plain-list timeline">
        {shown.map(({ at, by, text, isRefusal }, index) => (
          <li key={timeline.length - index}>
            <small>
              <Time at={at} /> {by}
            </small>
            <span class={`said ${isRefusal ? "refusal bad" : ""}`}>{isRefusal ? <Prose text={text} /> : text}</span>
          </li>
        ))}
      </ol>
      {more}
    </Section>
  );
}
