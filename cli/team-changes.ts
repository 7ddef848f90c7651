/** `change` and `hire`: the commands that edit the pack. */
import { hireRole, rankPool } from "../compiler/change/hire.ts";
import { applyChange, type ChangeReview, listChanges, reviewChange } from "../compiler/change/proposals.ts";
import { formatDiagnostic } from "../compiler/diagnostics/report.ts";
import { refuse } from "../core/refusal.ts";
import { contextAt, onlooker } from "../runtime-shim/cli/context.ts";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { resolveRequest } from "../runtime-shim/operations/human.ts";
import { toolchain } from "../toolchain.ts";
import { choose, confirm } from "./ask.ts";
import type { Flags } from "./flags.ts";
import { withDiagnostics } from "./format.ts";

function describeChange({ id, status, text, diff, widens, obstacles }: ChangeReview): string[] {
  const rights =
    widens === null
      ? ["Its rights cannot be compared, since the pack has errors."]
      : widens.length > 0
        ? ["It widens these rights:", ...widens.map((line) => `  ${line}`)]
        : ["It widens no right."];
  return [`${id} (${status}) ${text}`, "", diff, ...rights, ...obstacles];
}

export function changeListAction(session: Session): Result {
  const changes = listChanges(onlooker(session).project);
  return {
    text: changes.map(({ id, status, text }) => `${id}  ${status}  ${text}`).join("\n") || "No change was proposed.",
    data: { changes },
  };
}

export async function changeShowAction(session: Session, _flags: Flags, id: string): Promise<Result> {
  const { diagnostics, ...change } = await reviewChange(onlooker(session).project, toolchain, id);
  const result = withDiagnostics(diagnostics, [], { change });
  return { ...result, text: [...describeChange({ ...change, diagnostics }), result.text].join("\n").trimEnd() };
}

export async function changeApplyAction(session: Session, _flags: Flags, id: string): Promise<Result> {
  const context = contextAt(session);
  const review = await reviewChange(context.project, toolchain, id);
  const shown = [...describeChange(review), ...review.diagnostics.map(formatDiagnostic)].join("\n");
  if (review.status === "pending" && (await confirm(session, shown, "Approve this change?")))
    resolveRequest(context, "approve", id);
  const { diagnostics, ...change } = await applyChange(context, toolchain, id);
  return withDiagnostics(
    diagnostics,
    [...describeChange({ ...change, diagnostics }), "The pack is changed and built."],
    { change },
  );
}

export async function hireAction(
  session: Session,
  { from = "", under, pick, list }: Flags,
  need: string,
): Promise<Result> {
  const candidates = rankPool(session.cwd, from, need, toolchain);
  if (candidates.length === 0)
    refuse("input-invalid", "No role in the pool matches.", "say what you need in other words.");
  const ranking = candidates.map(
    ({ name, title, description }, index) =>
      `${index + 1}. ${title ?? name}: ${description.replace(/\s+/g, " ").slice(0, 110)}`,
  );
  const asked = list || pick ? pick : await choose(session, "Whom do you want to hire?", ranking);
  if (list || asked === null) return { text: ranking.join("\n"), data: { candidates } };
  const chosen = candidates.find(({ name, title }, index) => [name, title, String(index + 1)].includes(asked ?? "1"));
  if (!chosen)
    refuse(
      "input-invalid",
      `"${asked}" is not among the candidates.`,
      `give one of: ${candidates.map(({ name }) => name).join(", ")}.`,
    );
  const { diagnostics, ...hired } = hireRole(session.cwd, from, chosen, under, toolchain);
  return withDiagnostics(
    diagnostics,
    [
      ...ranking,
      "",
      `Hired ${hired.role} under ${hired.reportsTo}. Read its brief and narrow its tools, then run \`rolepack build\`.`,
    ],
    { candidates, ...hired },
  );
}
