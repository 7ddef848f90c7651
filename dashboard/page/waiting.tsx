import type { VNode } from "preact";
import type { PendingRequest } from "../views/waiting.ts";
import { Field, Form, Tag, TaskLink } from "./components.tsx";
import { act, isLive } from "./data.ts";

const KINDS: Record<PendingRequest["kind"], string> = {
  gate: "Gated action",
  approval: "Approval",
  ask: "Question",
  question: "Question",
  escalation: "Escalation",
  risk: "Risk",
  change: "Pack change",
  bounds: "Out of bounds",
};

function Patch({ diff }: { diff: string }): VNode {
  const toneOf = (line: string): string =>
    /^(?:\+\+\+ b|--- a)\//.test(line) ? "file" : ({ "+": "added", "-": "removed" }[line.charAt(0)] ?? "");
  return (
    <pre>
      {diff
        .trimEnd()
        .split("\n")
        .map((line, index) => (
          <div key={index} class={toneOf(line)}>
            {line}
          </div>
        ))}
    </pre>
  );
}

function Change({ diff, widens, problems }: NonNullable<PendingRequest["change"]>): VNode {
  return (
    <>
      <Patch diff={diff} />
      {widens && (
        <p>
          <b>{widens.length > 0 ? "It widens these rights:" : "It widens no right."}</b>
        </p>
      )}
      <ul>
        {widens?.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      {problems.map((problem) => (
        <p key={problem} class="problem">
          {problem}
        </p>
      ))}
    </>
  );
}

function Buttons({ id, kind, choices = [], takesAnswer, change }: PendingRequest): VNode {
  if (takesAnswer) {
    return (
      <Form label={`Answer ${id}`} send={({ text }) => act("answer", { id, text })}>
        {choices.map((choice) => (
          <button key={choice} type="submit" name="text" value={choice}>
            {choice}
          </button>
        ))}
        {choices.length === 0 && (
          <>
            <Field label="Your answer" name="text" required />
            <button type="submit" class="primary">
              Answer
            </button>
          </>
        )}
      </Form>
    );
  }
  // Two forms, so that Enter after a reason rejects and never approves.
  return (
    <div class="buttons">
      <Form label={`Approve ${id}`} send={() => act("approve", { id })}>
        <button type="submit" class="primary" disabled={!!change?.problems.length}>
          {{ risk: "Accept the risk", change: "Approve and apply" }[kind as string] ?? "Approve"}
        </button>
      </Form>
      <Form label={`Reject ${id}`} send={({ text }) => act("reject", { id, text })}>
        <input name="text" aria-label="Reason for rejecting" placeholder="Reason" autocomplete="off" />
        <button type="submit">Reject</button>
      </Form>
    </div>
  );
}

export function Request({ request }: { request: PendingRequest }): VNode {
  const { id, kind, task, title, step, text, files, grants, change, diff, diffSinceLast } = request;
  return (
    <article class="request" aria-label={id}>
      <h3>
        <Tag tone={kind === "escalation" || kind === "risk" ? "failed" : "blocked"}>{KINDS[kind]}</Tag> {id}{" "}
        {task && (
          <TaskLink id={task}>
            {task} {title}
          </TaskLink>
        )}{" "}
        {step && <small>step {step}</small>}
      </h3>
      {kind === "gate" ? <pre>{text}</pre> : <p class="said">{text}</p>}
      {grants && (
        <p>
          It also lets one action through the gate <code>{grants}</code>.
        </p>
      )}
      {files.map(({ path, sha256, text: content }) => (
        <details key={path} open={files.length === 1 && content !== undefined}>
          <summary>
            <code>{path}</code> <small>{sha256?.slice(0, 12) ?? "deleted"}</small>
          </summary>
          <pre>{content ?? "Not shown here. Open it in the project."}</pre>
        </details>
      ))}
      {diffSinceLast !== undefined && (
        <details open>
          <summary>What has changed since your last answer</summary>
          <Patch diff={diffSinceLast || "Nothing."} />
        </details>
      )}
      {diff && <Patch diff={diff} />}
      {kind === "bounds" && (
        <p>Approving keeps this change. Rejecting puts the files back, and keeps a copy of them.</p>
      )}
      {change && <Change {...change} />}
      {isLive && <Buttons {...request} />}
    </article>
  );
}
