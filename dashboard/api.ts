/** What the page can read and do. Every rule is the kernel's or the compiler's. */
import { setModel } from "../compiler/change/model.ts";
import { applyChange } from "../compiler/change/proposals.ts";
import { type Diagnostic, formatDiagnostic } from "../compiler/diagnostics/report.ts";
import { own } from "../core/json.ts";
import { refuse } from "../core/refusal.ts";
import type { CallContext } from "../runtime-shim/context.ts";
import { textField } from "../runtime-shim/hook/tools.ts";
import { cancel, pause, resolveRequest } from "../runtime-shim/operations/human.ts";
import { perform } from "../runtime-shim/operations/perform.ts";
import type { Project } from "../runtime-shim/project.ts";
import { toolchain } from "../toolchain.ts";
import { boardOf } from "./views/board.ts";
import { searchEntriesIn } from "./views/records.ts";
import { taskPageOf } from "./views/task.ts";
import { hostsPageOf, teamPageOf } from "./views/team.ts";

type Fields = Record<string, unknown>;

export const VIEWS: Record<string, (project: Project) => unknown> = {
  board: (project) => boardOf(project, { withFiles: true }),
  team: teamPageOf,
  hosts: hostsPageOf,
  records: searchEntriesIn,
};

export function readView(project: Project, name: string): unknown {
  return own(VIEWS, name)?.(project) ?? taskPageOf(project, name);
}

function requireNoErrors(diagnostics: Diagnostic[], done: string): string {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  return errors.length === 0
    ? done
    : refuse(
        "input-invalid",
        `Nothing was changed.\n${errors.map(formatDiagnostic).join("\n")}\n`,
        "repair that first.",
      );
}

async function respond(human: CallContext, response: "approve" | "reject" | "answer", fields: Fields): Promise<string> {
  const id = textField(fields, "id");
  const { approvals, next } = resolveRequest(human, response, id, fields.text ? textField(fields, "text") : undefined);
  if (response !== "approve" || approvals?.[0]?.kind !== "change") return next[0] ?? "";
  return requireNoErrors((await applyChange(human, toolchain, id)).diagnostics, `${id} is applied and built.`);
}

/** Returns what to tell the human. Any other name is an operation of the table. */
export async function act(project: Project, name: string, fields: Fields): Promise<string> {
  const human: CallContext = { project, caller: { kind: "human", channel: "dashboard" }, cwd: project.root };
  const text = (key: string): string => textField(fields, key);
  if (name === "approve" || name === "reject" || name === "answer") return respond(human, name, fields);
  if (name === "model")
    return requireNoErrors(
      setModel(project.root, toolchain, {
        category: text("category"),
        target: text("target"),
        model: text("model").trim(),
      }),
      "The model is saved, and the team is built.",
    );
  const { task, next } =
    name === "pause" || name === "cancel" ? { pause, cancel }[name](human, text("task")) : perform(human, name, fields);
  return [task && `${task.id} is ${task.paused ? "paused" : task.state}.`, name === "task_create" && next[0]]
    .filter(Boolean)
    .join(" ");
}
