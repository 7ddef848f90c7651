import type { VNode } from "preact";
import { isOpen } from "../../runtime-shim/kernel/queries.ts";
import { type CurrentDecision, type CurrentRisk, riskLevel } from "../../runtime-shim/kernel/records.ts";
import type { TaskView } from "../../runtime-shim/kernel/views/task.ts";
import type { TaskPage } from "../views/task.ts";
import { Empty, LoadError, Section, Tag, usePaged } from "./components.tsx";
import { act, EVERY_SECOND, isLive, useView } from "./data.ts";
import { Graph } from "./graph.tsx";

const SCORES = [1, 2, 3, 4, 5];

function TaskControls({ id: task, paused }: TaskView): VNode {
  return (
    <div class="buttons">
      <button type="button" onClick={() => act(paused ? "task_resume" : "pause", { task })}>
        {paused ? "Resume" : "Pause"}
      </button>
      <button type="button" onClick={() => confirm(`Cancel ${task} for good?`) && act("cancel", { task })}>
        Cancel the task
      </button>
    </div>
  );
}

function Timeline({ timeline }: TaskPage): VNode {
  const [shown, more] = usePaged(timeline.toReversed(), 30);
  return (
    <>
      <ol class="timeline">
        {shown.map(({ at, by, text, isRefusal }, index) => (
          <li key={timeline.length - index} class={isRefusal ? "refusal" : ""}>
            <small>
              <time title={new Date(at).toLocaleString()}>
                {new Date(at).toLocaleString([], {
                  month: "short",
                  day: "numeric",
                  hour: "2-digit",
                  minute: "2-digit",
                  hourCycle: "h23",
                })}
              </time>{" "}
              {by}
            </small>
            <span class="said">{text}</span>
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}

function Decision({ id, title, chosen, options, reason, assumptions, needsReview, outcome }: CurrentDecision): VNode {
  return (
    <article class="card">
      <b>
        {id} {title} {needsReview && <Tag tone="failed">needs review</Tag>} {outcome && <Tag>{outcome}</Tag>}
      </b>
      <p>
        Chose <b>{chosen}</b> over {options.filter((option) => option !== chosen).join(", ") || "nothing else"}.{" "}
        {reason}
      </p>
      {assumptions.map(({ text, status }) => (
        <p key={text}>
          <Tag tone={{ confirmed: "verified", refuted: "failed" }[status as string]}>{status}</Tag> {text}
        </p>
      ))}
    </article>
  );
}

function RiskMap({ risks }: { risks: CurrentRisk[] }): VNode {
  const idsAt = (probability: number, impact: number): string =>
    risks.flatMap((risk) => (risk.probability === probability && risk.impact === impact ? risk.id : [])).join(" ");
  return (
    <>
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
      {risks.map(({ id, title, level, status, accepted, mitigation }) => (
        <p key={id}>
          <b>{id}</b> {title}{" "}
          <Tag>
            level {level}, {accepted ? "accepted" : status}
          </Tag>{" "}
          {mitigation && <small>Mitigation: {mitigation}</small>}
        </p>
      ))}
    </>
  );
}

export function TaskDetail({ id }: { id: string }): VNode {
  const loaded = useView<TaskPage>(id, EVERY_SECOND);
  if (!loaded.data) return <LoadError loaded={loaded} />;
  const { task, isDamaged, diagram, decisions, risks, messages, receipt } = loaded.data;
  const facts = task
    ? [
        task.paused ? "paused" : task.state.replace("_", " "),
        task.level && `level ${task.level}`,
        task.workflow && `workflow ${task.workflow}`,
        task.profile && `profile ${task.profile}`,
      ]
    : [];
  const asked = task?.approvals.filter(({ status }) => status === "pending").map((request) => request.id) ?? [];
  return (
    <>
      <LoadError loaded={loaded} />
      <div class="heading">
        <div>
          <h2>
            {id} {task?.title}
          </h2>
          <p>
            {facts.filter(Boolean).join(" · ")}.{" "}
            {asked.length > 0 && !isDamaged && <a href="#/">Waiting for you: {asked.join(", ")}</a>}
          </p>
        </div>
        {isLive && task && isOpen(task) && !isDamaged && <TaskControls {...task} />}
      </div>
      {isDamaged && <p class="problem">This task is damaged. It is shown as far as its journal is whole.</p>}
      <div class="halves">
        <div>
          <Section title="Workflow">
            {diagram?.nodes.length ? (
              <Graph diagram={diagram} direction="TB" label="Steps" />
            ) : (
              <Empty>No steps.</Empty>
            )}
          </Section>
          <Section title="Decisions">
            {decisions.length > 0 ? (
              decisions.map((decision) => <Decision key={decision.id} {...decision} />)
            ) : (
              <Empty>No decisions.</Empty>
            )}
          </Section>
          <Section title="Risks">{risks.length > 0 ? <RiskMap risks={risks} /> : <Empty>No risks.</Empty>}</Section>
          <Section title="Messages">
            {messages.length === 0 && <Empty>No messages.</Empty>}
            {messages.map(({ id: key, by, to, text, blocking, replied }) => (
              <article key={key} class="card">
                <small>
                  {key} {by} to {to} {blocking && !replied && <Tag tone="blocked">awaits a reply</Tag>}
                </small>
                <p class="said">{text}</p>
              </article>
            ))}
          </Section>
        </div>
        <div>
          <Section title="Timeline">
            <Timeline {...loaded.data} />
          </Section>
          <Section title="Receipt">
            <Tag tone={receipt.status}>{receipt.status}</Tag>
            <dl>
              {receipt.sections.map(([heading, items]) => (
                <div key={heading}>
                  <dt>{heading}</dt>
                  <dd class="said">{items.join("\n")}</dd>
                </div>
              ))}
            </dl>
          </Section>
        </div>
      </div>
    </>
  );
}
