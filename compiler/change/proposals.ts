/** A proposed change to the pack: what it would do, and doing it. */
import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { readText } from "../../core/disk.ts";
import { flattenSteps } from "../../core/policy.ts";
import { refuse } from "../../core/refusal.ts";
import type { Project, Request } from "../../runtime-shim/index.ts";
import {
  type CallContext,
  execute,
  hashOfFile,
  isOpen,
  PROJECT_STREAM,
  packFolderOf,
  proposedText,
  readAllTasks,
  readHead,
} from "../../runtime-shim/index.ts";
import { compileProject, type Toolchain } from "../compile.ts";
import { type Diagnostic, hasErrors } from "../diagnostics/report.ts";
import type { Ir } from "../ir.ts";
import { lintProject } from "../lint/lint.ts";
import type { Overlay } from "../load/pack.ts";
import { editAndBuild } from "./edit.ts";
import { widenedRights } from "./widening.ts";

export interface ChangeSummary {
  id: string;
  status: Request["status"] | "applied";
  text: string;
}

export interface ChangeReview extends ChangeSummary {
  diff: string;
  /** This is null if the pack does not compile, before or after the change. */
  widens: string[] | null;
  diagnostics: Diagnostic[];
  /** Why it cannot be applied as things now are. */
  obstacles: string[];
  /** One of its files has changed since it was proposed, so it can never be applied. */
  isStale: boolean;
}

function proposalsIn(project: Project): Request[] {
  return readHead(project, PROJECT_STREAM).state.requests.filter(({ change }) => change);
}

function summaryOf({ id, status, usedBy, text }: Request): ChangeSummary {
  return { id, status: usedBy ? "applied" : status, text };
}

export function listChanges(project: Project): ChangeSummary[] {
  return proposalsIn(project).map(summaryOf);
}

/** A running task keeps its workflow, and so needs that workflow's roles. */
function strandedTasks(project: Project, after: Ir): string[] {
  return readAllTasks(project)
    .tasks.filter(isOpen)
    .flatMap(({ id, steps, workflows, lead }) => {
      const defs = [
        ...steps.map(({ def }) => def),
        ...Object.values(workflows).flatMap((workflow) => flattenSteps(workflow.steps)),
      ];
      const needed = new Set([lead, ...defs.flatMap((def) => (def.kind === "work" ? def.role : []))]);
      const lost = [...needed].filter(
        (role) => !after.roles.some(({ name }) => name === role) || (role === lead && lead !== after.lead),
      );
      return lost.length > 0 ? `The open task ${id} needs ${lost.join(", ")}.` : [];
    });
}

async function checkHealth(
  project: Project,
  toolchain: Toolchain,
  id: string,
): Promise<{ review: ChangeReview; overlay: Overlay }> {
  const request = proposalsIn(project).find((each) => each.id === id.toUpperCase());
  if (!request?.change) refuse("request-unknown", `There is no proposed change ${id}.`, "see `rolepack change list`.");
  const folder = packFolderOf(project);
  const files = Object.entries(request.change.files).map(([name, { before, after }]) => ({
    name,
    path: join(folder, name),
    text: after === null ? null : proposedText(project, after),
    isStale: hashOfFile(join(folder, name)) !== before,
  }));
  const overlay: Overlay = new Map(files.map(({ path, text }) => [path, text]));
  const before = compileProject(project.root, toolchain).ir;
  const { ir: after, diagnostics } = await lintProject(project.root, { ...toolchain, overlay });
  const diff = files
    .map(({ name, path, text }) =>
      createTwoFilesPatch(`a/${name}`, `b/${name}`, readText(path) ?? "", text ?? "").replace(/^=+\n/, ""),
    )
    .join("");
  const obstacles = [
    ...files.flatMap(({ name, isStale }) => (isStale ? `${name} has changed since it was proposed.` : [])),
    ...(after ? strandedTasks(project, after) : []),
  ];
  return {
    overlay,
    review: {
      ...summaryOf(request),
      diff,
      diagnostics,
      obstacles,
      isStale: files.some(({ isStale }) => isStale),
      widens: before && after ? widenedRights(before, after) : null,
    },
  };
}

export async function reviewChange(project: Project, toolchain: Toolchain, id: string): Promise<ChangeReview> {
  return (await checkHealth(project, toolchain, id)).review;
}

export async function applyChange(context: CallContext, toolchain: Toolchain, id: string): Promise<ChangeReview> {
  const { project } = context;
  const { review, overlay } = await checkHealth(project, toolchain, id);
  const { status, obstacles } = review;
  if (context.caller.kind !== "human") refuse("human-only", "Only a human can apply a change.", "tell the user.");
  if (status !== "approved")
    refuse(
      "change-unapproved",
      `${review.id} is ${status}.`,
      status === "pending"
        ? `look at \`rolepack change show ${review.id}\`, then \`rolepack approve ${review.id}\`.`
        : "see `rolepack change list`.",
    );
  if (obstacles.length > 0)
    refuse("change-stale", obstacles.join(" "), "finish the task first, or propose the change again.");
  if (hasErrors(review.diagnostics)) return review;
  const { diagnostics } = editAndBuild(project.root, toolchain, overlay);
  if (hasErrors(diagnostics)) return { ...review, diagnostics };
  execute(context, PROJECT_STREAM, { type: "noteApplied", id: review.id });
  return { ...review, status: "applied" };
}
