/** A workflow in which one of the user's own agents makes a change, the checks run, and another agent reviews it. */
import { stringify } from "yaml";
import { hasTool } from "../../core/policy.ts";
import { type Report, suggest } from "../diagnostics/report.ts";
import type { Role } from "../ir.ts";

export type Teammate = Pick<Role, "name" | "tools" | "writes" | "reportsTo">;

export interface ReviewRoles {
  /** Default: the role that looks most like a developer. */
  author?: string;
  /** Default: the role that looks most like a reviewer. */
  reviewer?: string;
}

/** The best names first. */
const AUTHORS = [/implement|^build(?:er)?$|coder|programmer|full-?stack/, /develop|\bdev\b/, /engineer|backend|^tech$/];
/** Among more writers than this, one whose name says nothing about code would be a mere guess. */
const FEW = 3;
const REVIEWERS = [/code-?review|^reviewer$/, /review/, /audit|\bqa\b|critic|verif|check/];

function bestOf(roles: Teammate[], patterns: RegExp[]): string | undefined {
  const byLength = roles.map(({ name }) => name).sort((a, b) => a.length - b.length);
  return patterns.map((pattern) => byLength.find((name) => pattern.test(name))).find(Boolean);
}

/** `roles` leaves out the lead. A part that none of them fits is left open. */
export function castReview(roles: Teammate[], given: ReviewRoles, report: Report, where: string): ReviewRoles {
  const names = roles.map(({ name }) => name);
  for (const name of [given.author ?? [], given.reviewer ?? []].flat().filter((each) => !names.includes(each)))
    report.add("role-unknown", where, { name, hint: suggest(name, names) });
  const writers = roles.filter((role) => role.name !== given.reviewer && hasTool(role, "write") && !role.writes);
  const anyOther = writers.length <= FEW ? [/^(?!.*(?:review|audit))/] : [];
  const author = given.author ?? bestOf(writers, [...AUTHORS, ...anyOther]);
  const isUnder = (name: string | undefined): boolean =>
    name !== undefined && (name === author || isUnder(roles.find((role) => role.name === name)?.reportsTo));
  const independent = roles.filter((role) => hasTool(role, "read") && !isUnder(role.name));
  const reader = independent.find((role) => !hasTool(role, "write"))?.name;
  const reviewer = given.reviewer ?? bestOf(independent, REVIEWERS) ?? reader;
  if (reviewer !== undefined && reviewer === author) report.add("self-review", where, { role: author, name: "build" });
  return { author, reviewer };
}

export function reviewWorkflow({ author, reviewer }: Required<ReviewRoles>): string {
  const workflow = {
    description: "Make one change, run the project's checks, and have it reviewed.",
    input: { goal: { type: "string" } },
    steps: {
      build: { role: author, brief: `Make this change: \${{ input.goal }}` },
      checks: { check: "all", onFail: "build" },
      review: {
        role: reviewer,
        reviews: "build",
        brief: `Decide whether the changed files reach this goal, and do nothing else: \${{ input.goal }}`,
      },
    },
  };
  return stringify(workflow, { lineWidth: 0 });
}
