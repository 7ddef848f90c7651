/** What speaks for or against a task's change: its checks, its verdicts, and what nobody has seen. */

import { isEmptyCheck } from "../../core/policy.ts";
import { captionOf } from "../../core/workflow-graph.ts";
import { hasReview } from "../../runtime-shim/kernel/flow/coverage.ts";
import { findStep } from "../../runtime-shim/kernel/queries.ts";
import type { StepRun, Task } from "../../runtime-shim/kernel/state.ts";
import type { Receipt } from "../../runtime-shim/records/receipt.ts";

type CheckResult = "passed" | "failed as it should" | "failed" | "overridden" | "skipped" | "running" | "not run";

export interface Evidence extends Pick<Receipt, "unreviewed" | "changedSince"> {
  checks: { step: string; command: string; result: CheckResult; tree?: string; changedAfter: string[] }[];
  /** A verdict no longer stands once its step has been sent back. */
  verdicts: (Receipt["verdicts"][number] & { stands: boolean })[];
  hasReview: boolean;
  treeProblem?: string;
}

function resultOf(task: Task, { def, phase, result, waitsOn }: StepRun): CheckResult {
  if (result?.overridden) return "overridden";
  if (result) return result.failed ? "failed" : def.kind === "run" && def.expect ? "failed as it should" : "passed";
  if (phase === "skipped" || isEmptyCheck(def)) return "skipped";
  if (task.requests.some(({ id, kind }) => id === waitsOn?.id && kind === "escalation")) return "failed";
  return phase === "running" ? "running" : "not run";
}

export function evidenceOf(task: Task, receipt: Receipt): Evidence {
  const { verdicts, unreviewed, changedSince } = receipt;
  const checks = task.steps
    .filter(({ def }) => def.kind === "run")
    .map((step) => {
      const ran = receipt.checks.find((check) => check.step === step.id);
      return {
        step: step.id,
        command: captionOf(step.def),
        result: resultOf(task, step),
        tree: ran?.tree?.slice(0, 12),
        changedAfter: ran?.changedAfter ?? [],
      };
    });
  const stands = (verdict: Receipt["verdicts"][number]): boolean =>
    verdicts.findLast(({ step }) => step === verdict.step) === verdict &&
    (findStep(task, verdict.step)?.verdict === verdict.verdict ||
      (verdict.verdict === "reject" &&
        task.rejections.some(({ of, role }) => of === verdict.of && role === verdict.role)));
  return {
    checks,
    verdicts: verdicts.map((verdict) => ({ ...verdict, stands: stands(verdict) })),
    unreviewed: unreviewed.filter((path) => !changedSince.includes(path)),
    changedSince,
    hasReview: hasReview(task),
    treeProblem: task.treeProblem,
  };
}
