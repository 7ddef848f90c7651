/** The ways in which a request can be answered, each with what it will do. */
import { formatTokens } from "../../core/tokens.ts";
import type { Respond } from "../../runtime-shim/kernel/commands/answers.ts";
import { findStep, isOpen } from "../../runtime-shim/kernel/queries.ts";
import { currentRisk } from "../../runtime-shim/kernel/records.ts";
import type { Request, Task } from "../../runtime-shim/kernel/state.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { type Field, humanAt, type Offer, stateAfter, trialsOn } from "./offer.ts";
import { cancelOffer, describeOutcome, sendBackOffer } from "./outcomes.ts";
import { updateRiskOffer } from "./record-offers.ts";

type Answer = Omit<Respond, "id">;

const APPROVE: Answer = { response: "approve" };
const REJECT: Answer = { response: "reject" };

function choose(text: string): Answer {
  return { response: "answer", text };
}

function offer({ id }: Request, answer: Answer, label: string, effect: string, more: Partial<Offer> = {}): Offer {
  const { response, text, scope } = answer;
  return {
    ...{ key: label, label, effect: effect.trim(), action: response },
    fixed: { id, ...(text && { text }), ...(scope && { scope }) },
    takes: text ? undefined : "note",
    isPrimary: response === "approve" && !scope,
    ...more,
  };
}

function gateOffers(request: Request, task: Task | undefined): Offer[] {
  const { role, names = [] } = request.gate ?? {};
  if (request.dialog)
    return [
      offer(request, REJECT, "Dismiss", "Use this only if the host's own dialog is gone. It counts as a rejection."),
    ];
  const forTask = `${role} may pass the gate ${names.join(", ")} with any call, and without asking, until ${task?.id} ends.`;
  return [
    offer(request, APPROVE, "Approve", `${role} may make exactly this call, once.`, { isFinal: true }),
    ...(task
      ? [offer(request, { ...APPROVE, scope: "task" }, "Approve for this task", forTask, { isFinal: true })]
      : []),
    offer(request, REJECT, "Reject", "The call is not made."),
  ];
}

function boundsOffers(request: Request): Offer[] {
  return [
    offer(request, APPROVE, "Keep the change", "The files stay as they are, and count as seen by you."),
    offer(
      request,
      REJECT,
      "Put the files back",
      "The files get their earlier content. A copy of the present one is kept.",
      { isFinal: true },
    ),
  ];
}

function budgetOffers(request: Request, { step, used, more }: NonNullable<Request["budget"]>, task: Task): Offer[] {
  const whose = step === undefined ? "The task" : `Step ${step}`;
  const amount: Field = {
    name: "text",
    label: "New budget, in tokens",
    kind: "line",
    required: true,
    hint: `More than the ${formatTokens(used)} that are used. You can write 500k or 1.5M.`,
  };
  return [
    offer(
      request,
      choose("retry"),
      `Allow ${formatTokens(more)} more`,
      `${whose} goes on, and stops again after that many tokens.`,
      { isPrimary: true },
    ),
    offer(
      request,
      { response: "answer" },
      "Set a budget",
      `${whose} goes on until it has used that many tokens in all.`,
      { fields: [amount], takes: undefined },
    ),
    offer(request, choose("override"), "Lift the limit", `${whose} goes on with no budget of its own.`, {
      isFinal: true,
    }),
    cancelOffer(task.id),
  ];
}

export function proposalOffers(request: Request, canApply: boolean): Offer[] {
  const label = request.status === "approved" ? "Apply" : "Approve and apply";
  const effect = "The pack's files are edited, and the team is built, with any other edits that the pack has.";
  return [
    ...(canApply ? [offer(request, APPROVE, label, effect, { isFinal: true })] : []),
    offer(request, REJECT, "Reject", "The pack stays as it is."),
  ];
}

export function offersForRequest(project: Project, request: Request, task: Task | undefined): Offer[] {
  const { id, kind, choices = [] } = request;
  if (kind === "bounds") return boundsOffers(request);
  if (!task || request.dialog) return gateOffers(request, task);
  if (request.budget) return budgetOffers(request, request.budget, task);
  const trial = trialsOn(humanAt(project), task);
  /** An answer whose effect is whatever the workflow does next. */
  const leading = (answer: Answer, label: string, preface = "", more: Partial<Offer> = {}): Offer[] => {
    const after = stateAfter(trial, { type: "respond", id, text: "…", ...answer });
    if (!after) return [];
    return [
      offer(request, answer, label, `${preface} ${describeOutcome(task, after)}`, { isFinal: !isOpen(after), ...more }),
    ];
  };

  const step = findStep(task, request.step);

  switch (kind) {
    case "gate": {
      const offers = gateOffers(request, task);
      const failing =
        step?.def.kind === "run" ? leading(REJECT, "Reject", "The command is not run.") : offers.slice(-1);
      return [...offers.slice(0, -1), ...sendBackOffer(task, trial, id), ...failing];
    }
    case "approval": {
      const grant = step?.def.kind === "approval" ? step.def.grants : undefined;
      const granting = [
        (request.changes || request.files) && "The files that are shown count as reviewed by you.",
        grant && `One action may pass the gate ${grant}.`,
      ]
        .filter(Boolean)
        .join(" ");
      return [
        ...leading(APPROVE, "Approve", granting, grant ? { isFinal: true } : {}),
        ...sendBackOffer(task, trial, id),
        ...leading(REJECT, "Reject", "", { takes: "comments" }),
      ];
    }
    case "risk": {
      const risk = task.risks.find((each) => each.id === (request.risk ?? id));
      const after = stateAfter(trial, { type: "respond", id, ...APPROVE });
      const ending =
        after && !isOpen(after) ? describeOutcome(task, after) : "It no longer keeps the task from completing.";
      return [
        offer(request, APPROVE, "Accept the risk", ending, { isFinal: after && !isOpen(after) }),
        offer(
          request,
          REJECT,
          "Reject",
          "The task cannot complete until the risk has a better mitigation or a lower score.",
        ),
        ...(risk ? [updateRiskOffer(currentRisk(risk))] : []),
      ];
    }
    case "escalation": {
      const override = `Step ${step?.id} counts as passed although it did not, and the receipt says so.`;
      return [
        // With no step to pass, an override would be just the same as a retry.
        ...leading(
          choose("retry"),
          step ? "Retry" : "Go on",
          step ? "The work gets new attempts." : "The escalation ends.",
          { isPrimary: true },
        ),
        ...(step ? leading(choose("override"), "Override", override, { isFinal: true }) : []),
        ...sendBackOffer(task, trial),
        cancelOffer(task.id),
      ];
    }
    default:
      return choices.length > 0
        ? choices.flatMap((choice) => leading(choose(choice), choice))
        : leading({ response: "answer" }, "Answer", "", { isPrimary: true });
  }
}
