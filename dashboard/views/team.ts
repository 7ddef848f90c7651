/** The team as it is built, and what it is doing. */
import { factsOfRole } from "../../compiler/explain-role.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import { findRoute } from "../../runner/routes.ts";
import { readSummaries } from "../../runtime-shim/journal/summaries.ts";
import { isOpen } from "../../runtime-shim/kernel/queries.ts";
import type { TaskSummary } from "../../runtime-shim/kernel/views/summary.ts";
import type { Project } from "../../runtime-shim/project.ts";
import type { Offer } from "../offers/offer.ts";
import { modelOffers, openTaskOffer } from "../offers/team-offers.ts";
import { type BuildDue, builtTeam } from "./built.ts";

export interface Member extends Pick<Role, "name" | "title" | "description" | "reportsTo"> {
  /** What `rolepack explain ROLE` prints. */
  facts: Record<string, string>;
}

export interface TeamPage extends Pick<Ir, "models"> {
  members: Member[];
  buildDue?: BuildDue;
  offers: Offer[];
}

export interface Activity {
  running: { task: string; step: string; role: string }[];
  /** The tasks to which a step can be added. */
  assignable: { id: string; title: string }[];
}

export function teamPageOf(project: Project): TeamPage {
  const { ir, hosts, buildDue } = builtTeam(project);
  const members = ir.roles.map((role) => {
    const { name, title, description, reportsTo } = role;
    const route = findRoute(ir, name);
    const unattended = route && { unattended: `${route.name}${route.model ? ` (${route.model})` : ""}` };
    return { name, title, description, reportsTo, facts: { ...factsOfRole(ir, role, ir.targets), ...unattended } };
  });
  return {
    members,
    buildDue,
    models: ir.models,
    offers: [openTaskOffer(project.policy), ...modelOffers(project.policy, hosts)],
  };
}

/** A workflow's order is fixed, and only a review can follow it. */
function takesSteps({ paused, state, workflow, steps = [] }: TaskSummary): boolean {
  const hasEnded = steps.every(({ phase }) => phase === "done" || phase === "skipped");
  return !paused && state !== "blocked" && state !== "escalated" && (workflow === undefined || hasEnded);
}

export function activityOf(project: Project): Activity {
  const open = readSummaries(project).summaries.filter(isOpen).reverse();
  return {
    running: open.flatMap(({ id: task, steps = [] }) =>
      steps.flatMap(({ id: step, role, phase }) => (phase === "running" && role ? { task, step, role } : [])),
    ),
    assignable: open.filter(takesSteps).map(({ id, title }) => ({ id, title })),
  };
}
