/** What the guard would do with one action, and why. Nothing is run or recorded. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Action } from "../../core/action.ts";
import type { Agent } from "../../core/caller.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import type { Refusal } from "../../core/refusal.ts";
import type { CallContext } from "../context.ts";
import { conditionHolds } from "../hook/engine.lazy.ts";
import { assessOutsideTask } from "./assess.ts";
import { effectsOf } from "./effects.ts";
import { denialBy, describeGated, reasonsOf } from "./gate-texts.ts";
import { gatesFor } from "./gates.ts";
import { checkProtection } from "./protection.ts";

export interface Verdict {
  decision: "allow" | "ask" | "deny";
  /** The gate's name, or else the refusal's code. Null if nothing objects. */
  rule: string | null;
  reason: string;
  /** What the agent would be told to do instead. */
  next?: string;
  /** The pack that the gate's rule came from. */
  pack?: string;
}

function denied({ code, rule = code, problem, next }: Refusal): Verdict {
  return { decision: "deny", rule, reason: problem, next };
}

/** A role is taken to be at work on a step of its own. The main agent is taken to have no task open. */
export function verdictOn(context: CallContext<Agent>, action: Action): Verdict {
  const { project, caller, cwd } = context;
  const effects = effectsOf(project, action, cwd);
  const isBuilt = project.plugin !== undefined || existsSync(join(project.root, ROLEPACK_DIR, "manifest.json"));
  const forbidden = effects.unreadable ?? (isBuilt ? checkProtection(project, effects) : undefined);
  if (forbidden) return denied(forbidden);
  const gates = gatesFor(project, effects, (when) => conditionHolds(context, undefined, when));
  const denial = denialBy(gates, effects);
  if (denial) return { ...denied(denial), pack: gates.find(({ name }) => name === denial.rule)?.rule.pack };
  const { refusal } = assessOutsideTask(project.policy, caller, effects, { paused: caller.position !== "main" });
  if (refusal) return denied(refusal);
  const [gate] = gates;
  if (!gate) return { decision: "allow", rule: null, reason: "No rule objects." };
  const reason = `A human is asked before an agent may ${describeGated(effects)}.${reasonsOf(gates)}`;
  const { instead, pack } = gate.rule;
  return { decision: "ask", rule: gate.name, reason, next: instead && `${instead}.`, pack };
}
