import type { VNode } from "preact";
import { listPaths } from "../../runtime-shim/kernel/views/paths.ts";
import type { Evidence } from "../views/evidence.ts";
import { type Children, plural, type Tone } from "./components.tsx";

const MARKS: Partial<Record<Tone, string>> = { good: "✓", bad: "✕", warn: "!" };
const PATHS_NAMED = 5;

function Point({ tone, children }: Children & { tone: Tone }): VNode {
  return (
    <li>
      <span class={`mark ${tone}`} aria-hidden="true">
        {MARKS[tone] ?? "–"}
      </span>
      <div>{children}</div>
    </li>
  );
}

function Paths({ paths }: { paths: string[] }): VNode {
  if (paths.length <= PATHS_NAMED) return <small>{listPaths(paths)}</small>;
  return (
    <details>
      <summary>
        <small>{listPaths(paths, PATHS_NAMED)}</small>
      </summary>
      <small>{paths.slice(PATHS_NAMED).join(", ")}</small>
    </details>
  );
}

function Check({ step, command, result, tree, changedAfter }: Evidence["checks"][number]): VNode {
  const isPassed = result === "passed" || result === "failed as it should";
  const tone = isPassed
    ? changedAfter.length > 0
      ? "warn"
      : "good"
    : result === "failed" || result === "overridden"
      ? "bad"
      : "plain";
  const said = {
    overridden: "did not pass, and was overridden",
    skipped: "was skipped",
    running: "is running",
    "not run": "has not run yet",
  };
  return (
    <Point tone={tone}>
      <b>Check {step}</b> <code class="empty">({command})</code> {said[result as keyof typeof said] ?? result}
      {tree && (
        <>
          {" "}
          on tree <code>{tree}</code>
        </>
      )}
      {changedAfter.length > 0 && `, but ${plural(changedAfter.length, "file")} changed afterwards`}
      {changedAfter.length > 0 && <Paths paths={changedAfter} />}
    </Point>
  );
}

function Verdict({ role, verdict, of, why, advisory, stands }: Evidence["verdicts"][number]): VNode {
  return (
    <Point tone={stands ? (verdict === "approve" ? "good" : advisory ? "warn" : "bad") : "plain"}>
      <b>{role}</b> {verdict === "approve" ? "approved" : "rejected"}{" "}
      {of === "changes" ? "the whole change" : `step ${of}`}
      {advisory && ", as advice"}
      {!stands && ", in an earlier round"}
      <small class="said">{why}</small>
    </Point>
  );
}

export function Doubts({
  unreviewed = [],
  changedSince = [],
}: {
  unreviewed?: string[];
  changedSince?: string[];
}): VNode {
  const doubts = [
    [changedSince, "bad", "Changed since review"],
    [unreviewed, "warn", "Unreviewed"],
  ] as const;
  return (
    <>
      {doubts.map(
        ([paths, tone, title]) =>
          paths.length > 0 && (
            <Point key={title} tone={tone}>
              <b>{title}:</b> {plural(paths.length, "file")}
              <Paths paths={paths} />
            </Point>
          ),
      )}
    </>
  );
}

export function EvidenceList({ evidence, files }: { evidence: Evidence; files: number }): VNode {
  const { checks, verdicts, hasReview, unreviewed, changedSince, treeProblem } = evidence;
  const isCovered = hasReview && !treeProblem && unreviewed.length + changedSince.length === 0;
  return (
    <ul class="plain-list evidence" aria-label="Checks and reviews">
      {checks.map((check) => (
        <Check key={check.step} {...check} />
      ))}
      {checks.length === 0 && <Point tone="plain">The task has no check.</Point>}
      {verdicts.map((verdict, index) => (
        <Verdict key={index} {...verdict} />
      ))}
      {!hasReview && <Point tone={files > 0 ? "warn" : "plain"}>The task has no review.</Point>}
      <Doubts {...evidence} />
      {isCovered && files > 0 && <Point tone="good">No changed file is unreviewed.</Point>}
      {treeProblem && <Point tone="warn">Changes may have gone unseen: {treeProblem}.</Point>}
    </ul>
  );
}
