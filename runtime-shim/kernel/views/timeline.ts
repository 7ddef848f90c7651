import type { Event } from "../events.ts";
import type { Child } from "../state.ts";
import { listPaths } from "./paths.ts";

function describeChild({ role, step, route, model }: Child): string | undefined {
  const where = route && ` on ${route}${model ? ` (${model})` : ""}`;
  if (step === undefined) return `${role} is consulted${where ?? ""}`;
  return where && `${step}: runs${where}`;
}

/** An event in one sentence, or nothing if it is only bookkeeping. */
export function describeEvent(event: Event): string | undefined {
  switch (event.type) {
    case "task.created":
      return `opened: ${event.origin.title}`;
    case "task.moved":
      return `now ${event.to}${event.reason ? `: ${event.reason}` : ""}`;
    case "tree.doubted":
      return `changes may go unseen: ${event.problem}`;
    case "files.restored":
      return `put back: ${listPaths(event.paths)}`;
    case "task.assessed":
      return `level ${event.level}${event.reason ? `: ${event.reason}` : ""}`;
    case "task.progressed":
      return event.message;
    case "task.paused":
      return "paused";
    case "task.resumed":
      return "resumed";
    case "task.late":
      return event.sla === "overdue" ? "overdue" : undefined;
    case "step.started":
      return `${event.step}: started${event.role ? ` by ${event.role}` : ""}`;
    case "step.wrote":
      return `${event.step}: writes ${listPaths(event.paths)}`;
    case "step.released":
      return event.interrupted ? `${event.step}: interrupted` : undefined;
    case "step.judged":
      return `${event.step}: ${event.role} says ${event.verdict} on ${event.of}${event.verdict === "reject" ? `: ${event.why}` : ""}`;
    case "step.entered":
      return event.entry.feedback && `${event.step}: to do again. ${event.entry.feedback}`;
    case "step.finished": {
      const { failed, overridden, summary } = event.result;
      return `${event.step}: ${failed ? "failed" : overridden ? "overridden" : "done"}${summary ? `. ${summary}` : ""}`;
    }
    case "child.started":
      return describeChild(event.child);
    case "budget.missed":
      return `${event.by} reported no tokens, so the budget cannot count them`;
    case "call.refused":
      return `refused${event.enforced ? "" : " (not enforced)"}: ${event.message.replace("rolepack: ", "")}`;
    case "request.opened":
      return `${event.request.id} asks: ${event.request.text}`;
    case "request.closed":
      return `${event.id} ${event.status}${event.answer ? `: ${event.answer}` : ""}`;
    case "decision.recorded":
      return `${event.decision.id} decided ${event.decision.title}: ${event.decision.chosen}`;
    case "decision.updated":
    case "risk.updated": {
      const { at: _at, by: _by, ...changes } = event.update;
      return `${event.id}: ${Object.entries(changes)
        .map((change) => change.join(" "))
        .join(", ")}`;
    }
    case "risk.recorded":
      return `${event.risk.id} risk: ${event.risk.title}`;
    case "message.sent":
      return `${event.message.id} to ${event.message.to}: ${event.message.text}`;
    default:
      return undefined;
  }
}
