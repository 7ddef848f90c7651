/** The forms for what a task writes down: risks, decisions, notes and messages. */
import type { CurrentDecision, CurrentRisk, Message } from "../../runtime-shim/kernel/records.ts";
import { OPERATIONS, type Parameter } from "../../runtime-shim/operations/table.ts";
import { type Field, type Offer, optionsOf } from "./offer.ts";

const { risk_update: RISK, decision_update: DECISION } = OPERATIONS;

export function text(name: string, label: string, more: Partial<Field> = {}): Field {
  return { name, label, kind: "text", required: true, ...more };
}

/** The values come from the table of operations, so the form cannot offer another. */
function oneOf(
  name: string,
  label: string,
  { values, range: [low, high] = [1, 0] }: Parameter,
  more: Partial<Field> = {},
): Field {
  const numbers = Array.from({ length: high - low + 1 }, (_each, index) => low + index);
  return { name, label, kind: "choice", required: true, options: optionsOf(values ?? numbers), ...more };
}

function scoreFields(risk?: CurrentRisk): Field[] {
  const hint = "From 1, the least, to 5.";
  return [
    oneOf("probability", "Probability", RISK.parameters.probability, {
      hint,
      initial: risk && String(risk.probability),
    }),
    oneOf("impact", "Impact", RISK.parameters.impact, { hint, initial: risk && String(risk.impact) }),
    text("mitigation", "Mitigation", { required: false, initial: risk?.mitigation }),
  ];
}

export function updateRiskOffer(risk: CurrentRisk): Offer {
  return {
    key: `update ${risk.id}`,
    label: `Update ${risk.id}`,
    effect: "A risk that is mitigated or closed, or whose probability times impact is 9 or less, holds nothing up.",
    action: "risk_update",
    fixed: { risk: risk.id },
    fields: [
      oneOf("status", "Status", RISK.parameters.status, { initial: risk.status }),
      ...scoreFields(risk),
      oneOf("actual_impact", "Actual impact, if it occurred", RISK.parameters.actual_impact, { required: false }),
    ],
  };
}

export function updateDecisionOffer({ id, assumptions, outcome }: CurrentDecision): Offer {
  const verdict = [
    oneOf("status", "What became of it", DECISION.parameters.status),
    text("evidence", "Evidence", { required: false }),
  ];
  const options = assumptions.map((each, index) => ({ value: index + 1, label: each.text, fields: verdict }));
  const lessons = text("lessons", "Lessons", { kind: "lines" });
  const additions = [
    options.length > 0 && {
      label: "Whether an assumption held",
      fields: [text("assumption", "Assumption", { kind: "choice", options })],
    },
    !outcome && {
      label: "Its outcome",
      fields: [oneOf("outcome", "Outcome", DECISION.parameters.outcome), { ...lessons, required: false }],
    },
    { label: "Lessons", fields: [lessons] },
  ].flatMap((each) => (each ? { ...each, value: each.label } : []));
  return {
    key: `update ${id}`,
    label: `Add to ${id}`,
    effect:
      "It is added to the decision, and nothing is overwritten. A refuted assumption flags the decision for review.",
    action: "decision_update",
    fixed: { decision: id },
    fields: [{ label: "What to add", kind: "choice", required: true, options: additions }],
  };
}

export function replyOffer(task: string, { id, by }: Message): Offer {
  return {
    key: `reply ${id}`,
    label: `Reply to ${id}`,
    effect: `${by} gets your reply, and its step goes on.`,
    action: "message_send",
    fixed: { task, reply_to: id },
    fields: [text("text", "Reply")],
  };
}

/** `roles` are those that the task may use. */
export function newRecordOffers(task: string, roles: string[]): Offer[] {
  const form = (key: string, action: string, label: string, effect: string, fields: Field[]): Offer => ({
    ...{ key, action, label, effect, fields },
    fixed: { task },
  });
  return [
    form("decision", "decision_record", "Record a decision", "It goes on the task's record, and can be searched for.", [
      text("title", "What had to be decided", { kind: "line" }),
      text("chosen", "What was chosen", { kind: "line" }),
      text("rejected", "The other options", { kind: "lines", required: false }),
      text("reason", "Why"),
      text("assumptions", "What must be true for it to be right", { kind: "lines", required: false }),
    ]),
    form(
      "risk",
      "risk_record",
      "Record a risk",
      "If probability times impact is over 9, it needs a mitigation. Over 12, it holds the task up.",
      [text("title", "What could go wrong", { kind: "line" }), ...scoreFields()],
    ),
    form(
      "note",
      "memory_write",
      "Add a note",
      "It is kept with the task, and a step is given it where it is relevant.",
      [
        text("text", "Note"),
        text("category", "Category", {
          kind: "line",
          required: false,
          hint: "Name one, such as pitfalls, to keep the note for later tasks too.",
        }),
      ],
    ),
    form("progress", "task_progress", "Note progress", "It goes on the timeline.", [
      text("message", "What has happened"),
      text("percent", "Percent done", { kind: "integer", required: false, limits: { min: 0, max: 100 } }),
    ]),
    form(
      "message",
      "message_send",
      "Send a message",
      "The role is given it with its next step, or when it reads its inbox.",
      [text("to", "To", { kind: "choice", options: optionsOf(roles) }), text("text", "Message")],
    ),
  ];
}
