import type { RunStep, Step, WorkStep } from "../../core/policy.ts";
import { DEFAULT_ATTEMPTS, WHOLE_CHANGE } from "../../core/policy.ts";
import { unicodePattern } from "../../core/unicode-pattern.ts";
import type { SourceRef } from "../load/source.ts";
import { DAMAGED } from "../schema/values.ts";
import type { RawStep } from "../schema/workflow.ts";
import { type Checks, chainOf, checksNamed } from "./checks.ts";
import type { Scope } from "./scope.ts";
import { expressionOf, globsOf, listOf, millisecondsOf } from "./values.ts";

const DEFAULT_TIMEOUT = "10m";
/** A leading digit would let JavaScript reorder the map, and CEL could not name the step. */
const STEP_NAME = unicodePattern(String.raw`^[\p{L}_][\p{L}\p{N}\p{M}_-]{0,63}$`);

/** A `check` is written as a kind of its own, and lowered to a `run` step. */
type WrittenKind = Step["kind"] | "check";

/** The keys that each kind of step may have. The first one identifies the kind. */
const KEYS: Record<WrittenKind, string[]> = {
  work: ["role", "skill", "brief", "produces", "output", "model", "must", "mustNot", "reviews", "advisory", "onFail"],
  run: ["run", "cwd", "timeout", "output", "env", "idempotent", "expect", "onFail"],
  check: ["check", "timeout", "expect", "onFail"],
  if: ["if", "then", "else"],
  each: ["each", "do"],
  while: ["while", "max", "do"],
  parallel: ["parallel"],
  workflow: ["workflow", "with"],
  approval: ["approval", "files", "grants", "onFail"],
  ask: ["ask", "choices"],
};

/** Where a step is written limits its keys. Only a step in the workflow's own list may jump. */
type Placement = "order" | "parallel" | "loop";
const FORBIDDEN: Record<Placement, string[]> = {
  order: [],
  parallel: ["next", "if"],
  loop: ["next", "if", "each", "while", "parallel", "reviews"],
};

export interface StepContext {
  scope: Scope;
  lead: string;
  checks: Checks;
}

/** Two keys of a role's step have a meaning only on a review. */
function fitsWork(key: string, raw: RawStep): boolean {
  if (raw[DAMAGED]) return true;
  if (key === "onFail") return raw.reviews === WHOLE_CHANGE;
  return key !== "advisory" || "reviews" in raw;
}

function kindOf(id: string, raw: RawStep, ref: SourceRef, { report }: Scope, placement: Placement): WrittenKind {
  const marked = (Object.keys(KEYS) as WrittenKind[]).filter((kind) =>
    kind === "work" ? "role" in raw || "skill" in raw : kind in raw,
  );
  const [kind = "work"] = marked;
  const isLeadStep = marked.length === 0 && ("brief" in raw || "reviews" in raw);
  if (marked.length > 1)
    report.add("step-kind", ref, {
      id,
      problem: `is of several kinds: ${marked.join(", ").replace("work,", "role,")}`,
    });
  if (marked.length === 0 && !isLeadStep && !raw[DAMAGED])
    report.add("step-kind", ref, { id, problem: "does nothing" });
  if (marked.length !== 1 && !isLeadStep) return kind;
  for (const key of Object.keys(raw)) {
    const isAllowed = ["next", "attempts", ...KEYS[kind]].includes(key) && (kind !== "work" || fitsWork(key, raw));
    if (FORBIDDEN[placement].includes(key))
      report.add("step-key-misplaced", ref.key(key), {
        key,
        place: `a step inside a ${placement === "loop" ? "loop" : "parallel step"}`,
      });
    else if (!isAllowed)
      report.add("step-key-misplaced", ref.key(key), { key, place: `this ${kind === "work" ? "role" : kind} step` });
  }
  const needed = { each: ["do"], while: ["max", "do"], if: "else" in raw ? [] : ["then"] }[kind as string] ?? [];
  for (const key of needed) if (!(key in raw) && !raw[DAMAGED]) report.add("key-missing", ref, { key });
  return kind;
}

type KindFields<Kind extends Step> = Omit<Kind, "id" | "attempts">;

function lowerWork(raw: RawStep, ref: SourceRef, { scope, lead }: StepContext): KindFields<WorkStep> {
  return {
    kind: "work",
    role: scope.optional("role", raw.role, ref.at("role")) ?? lead,
    skill: scope.optional("skill", raw.skill, ref.at("skill")),
    model: scope.optional("model", raw.model, ref.at("model")),
    brief: raw.brief?.trim() ?? "",
    produces: globsOf(raw.produces, ref.at("produces"), scope.report),
    output: raw.output ?? {},
    must: listOf(raw.must),
    mustNot: listOf(raw.mustNot),
    reviews: raw.reviews,
    advisory: raw.advisory,
  };
}

function lowerRun(raw: RawStep, ref: SourceRef, { report }: Scope): KindFields<RunStep> {
  const command = Array.isArray(raw.run) ? raw.run.map(String) : String(raw.run).trim();
  for (const key of ["run", "cwd"] as const)
    if (String(raw[key]).includes("${{")) report.add("run-interpolated", ref.at(key).find("${{"), {});
  const env = Object.entries(raw.env ?? {}).map(([name, value]) => {
    if (!/^[A-Za-z_]\w*$/.test(name))
      report.add("name-invalid", ref.key("env", name), { name, kind: "variable", allowed: "letters, digits and _" });
    return [name, String(value)];
  });
  const [cwd] = globsOf(
    raw.cwd === undefined || /^\.\/?$/.test(raw.cwd) ? [] : [raw.cwd.replace(/[/\\]$/, "")],
    ref.at("cwd"),
    report,
  );
  const timeoutMs = millisecondsOf(raw.timeout ?? DEFAULT_TIMEOUT);
  return {
    kind: "run",
    command,
    cwd,
    timeoutMs,
    env: Object.fromEntries(env),
    output: raw.output ?? {},
    idempotent: raw.idempotent ?? false,
    expect: raw.expect === "failure" ? raw.expect : undefined,
  };
}

function lowerCheck(raw: RawStep, ref: SourceRef, { scope, checks }: StepContext): KindFields<RunStep> {
  const names = checksNamed(raw.check?.trim() ?? "", checks, ref.at("check"), scope.report);
  const command = chainOf(names.map((name) => checks[name] as string));
  return { ...lowerRun({ ...raw, run: "" }, ref, scope), command, checks: names, idempotent: true };
}

function lowerStep(id: string, raw: RawStep, ref: SourceRef, context: StepContext, placement: Placement): Step {
  const { scope } = context;
  const base = { id, attempts: raw.attempts ?? DEFAULT_ATTEMPTS, next: raw.next, onFail: raw.onFail };
  const body = (): Step => lowerStep(id, raw.do ?? { [DAMAGED]: true }, ref.at("do"), context, "loop");
  const byKind: Record<WrittenKind, () => Step> = {
    work: () => ({ ...base, ...lowerWork(raw, ref, context) }),
    run: () => ({ ...base, ...lowerRun(raw, ref, scope) }),
    check: () => ({ ...base, ...lowerCheck(raw, ref, context) }),
    if: () => ({ ...base, kind: "if", condition: expressionOf(raw.if), whenTrue: raw.then, whenFalse: raw.else }),
    each: () => ({ ...base, kind: "each", items: expressionOf(raw.each), body: body() }),
    while: () => ({ ...base, kind: "while", condition: expressionOf(raw.while), max: raw.max ?? 1, body: body() }),
    parallel: () => ({
      ...base,
      kind: "parallel",
      children: lowerSteps(raw.parallel ?? {}, ref.at("parallel"), context, "parallel"),
    }),
    workflow: () => ({
      ...base,
      kind: "workflow",
      workflow: scope.resolve("workflow", raw.workflow ?? "", ref.at("workflow")),
      with: raw.with ?? {},
    }),
    ask: () => ({ ...base, kind: "ask", question: raw.ask?.trim() ?? "", choices: (raw.choices ?? []).map(String) }),
    approval: () => ({
      ...base,
      kind: "approval",
      question: raw.approval?.trim() ?? "",
      files: globsOf(raw.files, ref.at("files"), scope.report),
      grants: scope.optional("gate", raw.grants, ref.at("grants")),
    }),
  };
  return scope.remember(byKind[kindOf(id, raw, ref, scope, placement)](), ref);
}

export function lowerSteps(
  raws: Record<string, RawStep>,
  ref: SourceRef,
  context: StepContext,
  placement: Placement = "order",
): Step[] {
  return Object.entries(raws).map(([id, raw]) => {
    const { report } = context.scope;
    if (id === "end") report.add("name-reserved", ref.key(id), { name: id, owner: "the jump that ends a workflow" });
    if (!STEP_NAME.test(id))
      report.add("name-invalid", ref.key(id), {
        name: id,
        kind: "step",
        allowed: "letters, digits, - and _, starting with a letter",
      });
    return lowerStep(id, raw, ref.at(id), context, placement);
  });
}
