import type { JsonObject } from "../../../core/json.ts";
import type { RunStep } from "../../../core/policy.ts";
import { redact } from "../../../core/redact.ts";
import { refuse } from "../../../core/refusal.ts";
import type { Draft } from "../draft.ts";
import { checkFields } from "../fields.lazy.ts";
import { fail, finish } from "../flow/advance.ts";
import { presentTrees } from "../flow/trees.ts";
import { isOpen } from "../queries.ts";
import { requireActive, requireLead, requireStep } from "./access.ts";
import { interrupt } from "./children.ts";

const OUTPUT_KEPT = 2000;

export function startRun(draft: Draft, command: { step: string; call: string }): void {
  const step = requireStep(draft, command.step);
  if (step.owner === command.call) return;
  requireActive(draft);
  requireLead(draft, "run a workflow's command");
  if (step.def.kind !== "run") refuse("input-invalid", `Step ${step.id} has no command.`, "call task_status.");
  if (step.phase !== "ready") refuse("step-not-ready", `Step ${step.id} is ${step.phase}.`, "call task_status.");
  // The shim saw the exit status itself, so how the caller was identified does not matter here.
  draft.emit({ type: "step.started", step: step.id, owner: command.call, trees: presentTrees(draft) });
}

function parseObject(text: string): JsonObject | undefined {
  try {
    const value = JSON.parse(text);
    return value !== null && typeof value === "object" && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The object may follow other output, as under `npm run`, so the last one that starts a line counts. */
function readOutput(def: RunStep, stdout: string): { value: JsonObject; problems: string[] } {
  if (Object.keys(def.output).length === 0) return { value: {}, problems: [] };
  const starts = [...stdout.matchAll(/^\{/gm)].map(({ index }) => index).slice(-20);
  const candidates = starts.reverse().flatMap((start) => {
    const rest = stdout.slice(start);
    return [rest.slice(0, rest.lastIndexOf("}") + 1), rest.split("\n", 1)[0] ?? ""];
  });
  const printed = candidates.map(parseObject).find(Boolean);
  if (!printed) return { value: {}, problems: ["it printed no JSON object"] };
  return checkFields(
    def.output,
    Object.fromEntries(Object.entries(printed).filter(([key]) => Object.hasOwn(def.output, key))),
  );
}

export interface EndRun {
  call: string;
  /** This is absent if the command's end was not seen. */
  exitCode?: number;
  stdout: string;
  stderr?: string;
}

export function endRun(draft: Draft, { call, exitCode, stdout, stderr = "" }: EndRun): void {
  const step = draft.state.steps.find(({ owner }) => owner === call);
  if (step?.def.kind !== "run" || !isOpen(draft.state)) return;
  if (exitCode === undefined) {
    interrupt(draft, step);
    return;
  }
  const { value, problems } = readOutput(step.def, stdout);
  const result = { output: { exitCode, ...value } };
  // A shell gives 126 and above when the program could not start or was killed, which shows nothing about a test.
  const isAsExpected = step.def.expect === "failure" ? exitCode > 0 && exitCode < 126 : exitCode === 0;
  if (!isAsExpected) {
    const tail = redact(`${stdout}\n${stderr}`.trim().slice(-4 * OUTPUT_KEPT)).slice(-OUTPUT_KEPT);
    const what = exitCode === 0 ? "must fail at this point, but it passed" : `failed with exit status ${exitCode}`;
    fail(draft, step, `Step ${step.id} ${what}. Its output ended:\n${tail}`, result);
  } else if (problems.length > 0) {
    fail(draft, step, `The output of step ${step.id} is wrong: ${problems.join("; ")}.`, result);
  } else {
    finish(draft, step, result);
  }
}
