import type { VNode } from "preact";
import { isOpen } from "../../runtime-shim/kernel/queries.ts";
import type { StepRow, TaskDetails, TaskPage } from "../views/task.ts";
import { useParameter } from "./address.ts";
import { CommentList, useComments } from "./comments.tsx";
import {
  Callout,
  Empty,
  Facts,
  LoadError,
  ParameterChoice,
  PHASE_TONES,
  Prose,
  Section,
  STATUS_TONES,
  Tag,
} from "./components.tsx";
import { isLive, SECOND, useView } from "./data.ts";
import { Change } from "./diff.tsx";
import { EvidenceList } from "./evidence.tsx";
import { Graph } from "./graph.tsx";
import { type Buttons, OfferButton, useTaskOffers } from "./offers.tsx";
import { RequestList } from "./request.tsx";
import { Decisions, Messages, Notes, Risks, Timeline } from "./task-records.tsx";

type Props = { page: TaskPage; buttons: Buttons };

function Standing({ standing, holds, buttons }: TaskDetails & { buttons: Buttons }): VNode {
  return (
    <section aria-label="Where it stands" class="standing">
      {standing.length > 0 && (
        <p>
          <Prose text={standing.join(" ")} />
        </p>
      )}
      {holds.map(({ text, offers }) => (
        <Callout key={text} tone="bad">
          <p>
            <Prose text={text} />
          </p>
          {buttons(...offers.filter((key) => key !== "pause"))}
        </Callout>
      ))}
    </section>
  );
}

function Step({ task, step, buttons }: { task: string; step: StepRow; buttons: Buttons }): VNode {
  const { id, phase, caption, brief, feedback, summary, diff } = step;
  return (
    <li aria-label={`Step ${id}`}>
      <div class="heading">
        <span>
          <b>{id}</b> <Tag tone={PHASE_TONES[phase]}>{phase}</Tag> <small>{caption}</small>
        </span>
        <div class="buttons">
          {diff && <a href={`#/task/${task}/changes?${new URLSearchParams({ step: id })}`}>Diff</a>}
          {buttons(`do ${id}`)}
        </div>
      </div>
      {brief && <p class="said empty">{brief}</p>}
      {feedback && <blockquote class="said">{feedback}</blockquote>}
      {summary && <p class="said">{summary}</p>}
    </li>
  );
}

function Receipt({ page: { receipt, details }, buttons }: Props): VNode {
  const { status, meaning, remarks, next, sections } = receipt;
  return (
    <Section title="Receipt" tools={buttons("export")}>
      <div class={`card ${status === "failed" ? "flawed bad" : ""}`}>
        <p>
          <Tag tone={STATUS_TONES[status]}>{status}</Tag> {meaning}
        </p>
        {remarks.length > 0 && (
          <ul>
            {remarks.map((remark) => (
              <li key={remark}>
                <Prose text={remark} />
              </li>
            ))}
          </ul>
        )}
        {details && <EvidenceList evidence={details.evidence} files={details.paths.length} />}
        <p>
          <b>Next step:</b> {next}
        </p>
        <details>
          <summary>The whole receipt</summary>
          <Facts facts={sections.map(([heading, items]) => [heading, items.join("\n")])} />
        </details>
      </div>
    </Section>
  );
}

function Overview(props: Props): VNode {
  const { page, buttons } = props;
  const { id, details, diagram } = page;
  return (
    <>
      {details && details.waiting.length > 0 && (
        <Section title="Waiting for you">
          <RequestList requests={details.waiting} />
        </Section>
      )}
      <div class="halves">
        <div>
          {details && details.input.length > 0 && (
            <Section title="Input">
              <Facts facts={details.input} />
            </Section>
          )}
          <Section title="Steps" tools={buttons("assign", "send-back", "restart")}>
            {!details?.steps.length && <Empty>No steps.</Empty>}
            <ol class="plain-list step-list">
              {details?.steps.map((step) => (
                <Step key={step.id} task={id} step={step} buttons={buttons} />
              ))}
            </ol>
          </Section>
          <Decisions {...props} />
          <Risks {...props} />
          <Notes {...props} />
          <Messages {...props} />
        </div>
        <div>
          <Receipt {...props} />
          {diagram && diagram.nodes.length > 0 && (
            <Section title="Workflow">
              <Graph diagram={diagram} label="Diagram of the steps" />
            </Section>
          )}
        </div>
      </div>
      <Timeline {...props} />
    </>
  );
}

function Changes({
  details,
  isEditable,
  buttons,
}: {
  details: TaskDetails;
  isEditable: boolean;
  buttons: Buttons;
}): VNode {
  const { key, steps, paths } = details;
  const [chosen] = useParameter("step");
  const [comments] = useComments(key);
  const step = steps.find(({ id, diff }) => id === chosen && diff);
  const address = step?.diff ?? details.diff;
  const options = steps.flatMap(({ id, caption, diff }): [string, string][] =>
    diff ? [[id, `Step ${id} (${caption})`]] : [],
  );
  return (
    <Section
      title="Changes"
      tools={
        <div class="buttons">
          <ParameterChoice name="step" label="Which change" options={[["", "The whole task"], ...options]} />
          {step && buttons(`undo ${step.id}`)}
        </div>
      }
    >
      {comments.length > 0 && <CommentList taskKey={key} />}
      <Change
        key={step?.id}
        address={address}
        paths={step ? [] : paths}
        size="page"
        taskKey={isEditable ? key : undefined}
      >
        {buttons("send-back")}
      </Change>
    </Section>
  );
}

export function TaskView({ id, tab }: { id: string; tab?: string }): VNode {
  const loaded = useView<TaskPage>(id, SECOND);
  const page = loaded.data;
  const [step] = useParameter("step");
  const version = page?.isDamaged ? undefined : page?.details?.version;
  const { buttons, error } = useTaskOffers(id, { version, step, taskKey: page?.details?.key });
  if (!page) return <LoadError loaded={loaded} />;
  const { task, isDamaged, details, receipt, offers } = page;
  const facts = task && [
    task.paused ? "paused" : task.state.replaceAll("_", " "),
    task.level && `level ${task.level}`,
    task.workflow && `workflow ${task.workflow}`,
    task.profile && `profile ${task.profile}`,
    task.tokens && `${task.tokensKnown ? "" : "at least "}${task.tokens.toLocaleString()} tokens`,
    task.overdue && "overdue",
  ];
  const isChanges = tab === "changes" && details !== undefined;
  return (
    <>
      <LoadError loaded={loaded} />
      {error && <LoadError loaded={{ error }} />}
      <div class="heading task-heading">
        <div>
          <h2>
            {id} {task?.title}
          </h2>
          <small>{facts?.filter(Boolean).join(" · ")}</small>{" "}
          {(isDamaged || task?.state === "completed") && (
            <Tag tone={STATUS_TONES[receipt.status]}>receipt {receipt.status}</Tag>
          )}{" "}
          {Boolean(details?.evidence.changedSince.length) && <Tag tone="bad">changed since review</Tag>}
        </div>
        {isDamaged
          ? isLive && offers.map((offer) => <OfferButton key={offer.key} offer={offer} />)
          : buttons("pause", "level", "move", "complete", "undo", "cancel")}
      </div>
      {isDamaged && <Callout tone="bad">This task is damaged. It is shown as far as its journal is whole.</Callout>}
      {details && <Standing {...details} buttons={buttons} />}
      {details && !isDamaged && (
        <nav aria-label="Parts of the task" class="tabs">
          <a href={`#/task/${id}`} aria-current={isChanges ? undefined : "page"}>
            Overview
          </a>
          <a href={`#/task/${id}/changes`} aria-current={isChanges ? "page" : undefined}>
            Changes
          </a>
        </nav>
      )}
      {isChanges ? (
        <Changes details={details} isEditable={task !== undefined && isOpen(task)} buttons={buttons} />
      ) : (
        <Overview page={page} buttons={buttons} />
      )}
    </>
  );
}
