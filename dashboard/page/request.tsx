/** A request: what is asked, the evidence, the choices and the diff. It is a card in a list, or a page of its own. */
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Proposal } from "../views/proposal.ts";
import type { RequestPage, RequestRef } from "../views/request.ts";
import { replaceAddress } from "./address.ts";
import { CommentList, NoteField, UnsentNotes, useComments } from "./comments.tsx";
import { Callout, Empty, LoadError, Prose, plural, Tag, TaskLink } from "./components.tsx";
import { isLive, rest, SECOND, useView } from "./data.ts";
import { Change, Files } from "./diff.tsx";
import { Doubts, EvidenceList } from "./evidence.tsx";
import { Choices } from "./offers.tsx";

type Size = "card" | "page";

const KINDS: Record<RequestPage["kind"], string> = {
  gate: "Gated action",
  approval: "Approval",
  ask: "Question",
  question: "Question",
  escalation: "Escalation",
  risk: "Risk",
  change: "Pack change",
  bounds: "Out of bounds",
};

function Rights({ widens, problems, isStale }: Proposal): VNode {
  return (
    <>
      {problems.length > 0 && (
        <Callout tone="bad">
          <b>{isStale ? "It is stale, and cannot be applied." : "It cannot be applied as things are."}</b>
          <p class="said">{problems.join("\n")}</p>
        </Callout>
      )}
      {widens && <b>{widens.length > 0 ? "It widens these rights:" : "It widens no right."}</b>}
      <ul>
        {widens?.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </>
  );
}

function Answer({ id, subject, taskKey, offers, kind, isInDialog }: RequestPage): VNode {
  const remarks = { about: id, subject, taskKey };
  const written = useComments(taskKey)[0].filter(({ text }) => text.trim());
  const carriers = offers.filter(({ takes }) => takes === "comments").map(({ label }) => label);
  return (
    <div class="answer">
      {isInDialog && <Callout tone="warn">The host is asking this in a dialog of its own. Answer it there.</Callout>}
      {offers.some(({ takes }) => takes === "note") && (
        <NoteField remarks={remarks} label={kind === "ask" || kind === "question" ? "Your answer" : "Note or reason"} />
      )}
      <Choices offers={offers} remarks={remarks} scope={subject} />
      {written.length > 0 && carriers.length > 0 && (
        <>
          <small>
            {plural(written.length, "comment")} on lines will go with {carriers.join(" or ")}:
          </small>
          <CommentList taskKey={taskKey} />
        </>
      )}
    </div>
  );
}

function Diffs({ request, size, toAnswer }: { request: RequestPage; size: Size; toAnswer(): void }): VNode | null {
  const { id, kind, task, change, lastRound, named, proposal, offers, isWaiting } = request;
  const taskKey = offers.some(({ takes }) => takes === "comments") ? request.taskKey : undefined;
  const way =
    size === "card" ? (
      <a href={`#/request/${id}`}>Review on a full page</a>
    ) : (
      offers.length > 0 && (
        <button type="button" onClick={toAnswer}>
          Go to your answer
        </button>
      )
    );
  if (proposal) return <Files files={proposal.files} size={size} children={way} />;
  if (!change) return null;
  const isAboutDiff = kind === "approval" || kind === "bounds";
  if (!isAboutDiff && size === "card")
    return <>{change.paths.length > 0 && <a href={`#/request/${id}`}>See what the task has changed</a>}</>;
  const heading = lastRound ? "The whole change" : isAboutDiff ? undefined : "What the task has changed so far";
  return (
    <>
      {lastRound && (
        <section aria-label={`Since your last answer, in ${id}`}>
          <h4>What has changed since your last answer</h4>
          {lastRound.answer && <blockquote class="said">{lastRound.answer}</blockquote>}
          <Change key={lastRound.diff} address={lastRound.diff} size={size} taskKey={taskKey} />
        </section>
      )}
      <section aria-label={`The change, in ${id}`}>
        {heading && <h4>{heading}</h4>}
        <Change
          key={change.diff}
          address={change.diff}
          paths={change.paths}
          others={named}
          size={lastRound && size === "card" ? "list" : size}
          taskKey={taskKey}
          children={way}
        />
      </section>
      {!change.isWholeTask && task && isWaiting && (
        <Empty>
          This request is only about these files.{" "}
          <a href={`#/task/${task}/changes`}>See all that {task} has changed.</a>
        </Empty>
      )}
    </>
  );
}

function Outcome({ id, status, answer, channel, task }: RequestPage): VNode {
  return (
    <Callout tone={status === "void" ? "warn" : "plain"}>
      <b>
        {status === "void"
          ? `${id} is void, since what it was about has changed.`
          : `${id} was ${status}${channel ? `, by ${channel}` : ""}.`}
      </b>{" "}
      {task ? <TaskLink id={task}>Go to {task}.</TaskLink> : <a href="#/">Go to the board.</a>}
      {answer && <p class="said">{answer}</p>}
    </Callout>
  );
}

function Request({ request, size }: { request: RequestPage; size: Size }): VNode {
  const { id, kind, task, title, step, text, grants, evidence, doubts, proposal, change, isWaiting, status } = request;
  const [firstId] = useState(id);
  const article = useRef<HTMLElement>(null);
  // A click that was meant for the old question must not answer the new one.
  useLayoutEffect(() => void (id !== firstId && rest()), [id]);
  const toAnswer = (): void => {
    article.current?.scrollIntoView();
    article.current?.querySelector<HTMLElement>(".answer :is(textarea, button)")?.focus();
  };
  const Heading = size === "page" ? "h2" : "h3";
  return (
    <article ref={article} class={`request ${size}`} aria-label={id}>
      <Heading>
        <Tag tone={["escalation", "risk", "bounds"].includes(kind) ? "bad" : "warn"}>{KINDS[kind]}</Tag>{" "}
        {size === "card" ? <a href={`#/request/${id}`}>{id}</a> : id} {task && <small>in </small>}
        {task && (
          <TaskLink id={task}>
            {task} {title}
          </TaskLink>
        )}{" "}
        {step && <small>step {step}</small>} {proposal?.isStale && <Tag tone="bad">stale</Tag>}
      </Heading>
      {id !== firstId && isWaiting && (
        <Callout tone="warn">What {firstId} was about has changed, so you are asked again.</Callout>
      )}
      {!isWaiting && <Outcome {...request} />}
      <div class="decision">
        <div>
          {kind === "gate" ? (
            <pre>{text}</pre>
          ) : (
            <p class="said question">{kind === "escalation" ? <Prose text={text} /> : text}</p>
          )}
          {isWaiting && status === "approved" && (
            <Callout tone="warn">It is approved, and has not been applied.</Callout>
          )}
          {grants && (
            <p>
              It also lets one action through the gate <code>{grants}</code>.
            </p>
          )}
          {evidence && <EvidenceList evidence={evidence} files={change?.paths.length ?? 0} />}
          {doubts && (
            <ul class="plain-list evidence">
              <Doubts {...doubts} />
            </ul>
          )}
          {proposal && <Rights {...proposal} />}
        </div>
        {isLive && isWaiting && <Answer {...request} />}
      </div>
      <Diffs request={request} size={size} toAnswer={toAnswer} />
    </article>
  );
}

function RequestCard({ id }: { id: string }): VNode | null {
  const loaded = useView<RequestPage>(`request?id=${id}`, 4 * SECOND);
  // The list is about to drop a request that has been answered, or to put its successor here.
  const waiting = useRef(loaded.data);
  if (loaded.data?.isWaiting || !loaded.data?.successor) waiting.current = loaded.data;
  return (
    <>
      <LoadError loaded={loaded} />
      {waiting.current && <Request request={waiting.current} size="card" />}
    </>
  );
}

export function RequestList({ requests }: { requests: RequestRef[] }): VNode {
  const order = requests.map(({ id }) => id).join();
  const earlier = useRef(order);
  // A click that was meant for one request must not land on another that has just moved under the pointer.
  useLayoutEffect(() => {
    if (!order.startsWith(earlier.current)) void rest();
    earlier.current = order;
  }, [order]);
  const isRepeat = (subject: string, index: number): boolean =>
    requests.findIndex((each) => each.subject === subject) < index;
  return (
    <>
      {requests.map(({ id, subject }, index) => (
        <RequestCard key={isRepeat(subject, index) ? id : subject} id={id} />
      ))}
    </>
  );
}

export function RequestView({ id }: { id: string }): VNode {
  const loaded = useView<RequestPage>(`request?id=${id}`, 2 * SECOND);
  const { data } = loaded;
  // Only a void request gives way to its successor. One that was answered stays, as the record of that answer.
  const successor = data?.status === "void" ? data.successor : undefined;
  const shown = useRef(data);
  if (!successor || !shown.current) shown.current = data;
  useEffect(() => void (successor && replaceAddress(`request/${successor}`)), [successor]);
  return (
    <>
      <LoadError loaded={loaded} />
      {!successor && data?.successor && (
        <Callout tone="warn">
          This is asked again in <a href={`#/request/${data.successor}`}>{data.successor}</a>.
        </Callout>
      )}
      {shown.current && <Request request={shown.current} size="page" />}
      {data && !data.isWaiting && !successor && <UnsentNotes isShown={(subject) => subject === data.subject} />}
    </>
  );
}
