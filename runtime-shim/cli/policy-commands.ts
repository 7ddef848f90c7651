/** `try` and `report`, with which an author tests a policy and then tunes it. */
import type { Command } from "commander";
import { type Agent, agentInRole } from "../../core/caller.ts";
import { duration } from "../../core/duration.ts";
import { own } from "../../core/json.ts";
import { refuse } from "../../core/refusal.ts";
import { actionToTry, type Trial } from "../guard/trials.ts";
import { verdictOn } from "../guard/verdict.ts";
import type { Project } from "../project.ts";
import { type Report, reportOn } from "../records/report.ts";
import { onlooker } from "./context.ts";
import type { Result, Session } from "./terminal.ts";
import { usageError } from "./usage.ts";

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** The project to try an action in, with a note for the reader, or the result that says why there is none. */
export type TrialProject = { project: Project; note?: string } | Result;

function callerFor({ policy }: Project, name: string | undefined): Agent {
  if (name === undefined) return { kind: "agent", position: "main", role: policy.lead, evidence: "claimed" };
  const role = [name, name.slice(policy.prefix.length)].find((each) => own(policy.roles, each));
  if (role !== undefined) return agentInRole(role, policy.lead, "claimed");
  const names = Object.keys(policy.roles).slice(0, 20).join(", ");
  return refuse("role-unknown", `The pack has no role "${name}".`, `name one of: ${names}.`);
}

function tryAction({ cwd }: Session, found: TrialProject, flags: Trial & { as?: string }): Result {
  const action = actionToTry(flags);
  if (typeof action === "string") usageError(`${action.replace(/(?<=of |, )(?=\w)/g, "--")}.`);
  if (!("project" in found)) return found;
  const { project, note } = found;
  const verdict = verdictOn({ project, caller: callerFor(project, flags.as), cwd }, action);
  const { decision, rule, reason, next, pack } = verdict;
  const enforced = project.policy.enforce === "block";
  const lines = [
    `${decision}${rule ? ` (${rule}${pack ? `, from ${pack}` : ""})` : ""}: ${reason}`,
    next && `The agent is told: ${next}`,
    !enforced && decision !== "allow" && "`enforce` is `warn`, so this would only be recorded.",
    note,
  ];
  return { text: lines.filter(Boolean).join("\n"), data: { ...verdict, enforced } };
}

function startOf(period: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([mhdw])$/.exec(period.trim()) ?? [];
  const start = amount
    ? Date.now() - Number(amount) * (UNIT_MS[unit] as number)
    : /^\d{4}-\d\d-\d\d/.test(period)
      ? Date.parse(period)
      : Number.NaN;
  return Number.isNaN(start)
    ? usageError(`"${period}" is no period. Give one such as 12h, 7d or 4w, or a date such as 2026-01-31.`)
    : Math.max(0, start);
}

function describeReport({ rules, approvals, rework, tokens, damaged }: Report): string[] {
  const section = (title: string, rows: [number | string, string][]): string[] =>
    rows.length > 0 ? ["", title, ...rows.map(([count, text]) => `  ${String(count).padStart(5)}  ${text}`)] : [];
  const byRole = (roles: Record<string, number>): string =>
    Object.entries(roles)
      .map((pair) => pair.join(" "))
      .join(", ");
  return [
    ...section(
      "Stopped calls, by rule:",
      rules.map(({ rule, count, wouldRefuse, roles }) => [
        count,
        `${rule} (${byRole(roles)})${wouldRefuse > 0 ? `; \`enforce: warn\` let ${wouldRefuse} through` : ""}`,
      ]),
    ),
    ...section(
      "Requests to a human:",
      approvals.map(({ rule, count, medianWaitMs, longestWaitMs = 0, ...statuses }) => {
        const answers = Object.entries(statuses).flatMap(([status, number]) =>
          number > 0 ? `${number} ${status}` : [],
        );
        const waits =
          medianWaitMs === undefined
            ? ""
            : `; median wait ${duration(medianWaitMs)}, longest ${duration(longestWaitMs)}`;
        return [count, `${rule} (${answers.join(", ")})${waits}`];
      }),
    ),
    ...section(
      "Steps done again:",
      rework.map(({ step, count }) => [count, step]),
    ),
    ...section(
      "Tokens:",
      tokens.map(({ role, input = "?", output = "?" }) => ["", `${role}: ${input} in, ${output} out`]),
    ),
    ...(damaged.length > 0 ? ["", `These journals are damaged, and counted only in part: ${damaged.join(", ")}.`] : []),
  ];
}

function report(session: Session, { since }: { since: string }): Result {
  const start = startOf(since);
  const data = reportOn(onlooker(session).project, start);
  const from = new Date(start).toISOString();
  const lines = describeReport(data);
  const text = [
    `Since ${from.slice(0, 16).replace("T", " ")} UTC:`,
    ...(lines.length > 0 ? lines : ["Nothing was refused or asked."]),
  ];
  return { text: text.join("\n"), data: { since: from, ...data } };
}

export function defineTryCommand(
  program: Command,
  session: Session,
  findProject: () => TrialProject | Promise<TrialProject> = () => onlooker(session),
): void {
  program
    .command("try")
    .description("say what the guard would do with an action, and why; nothing is run or recorded")
    .option("--as <role>", "the role that acts (default: the main agent, with no task open)")
    .option("--command <text>", "a shell command")
    .option("--read <path>", "a file that is read")
    .option("--write <path>", "a file that is written")
    .option("--web <address>", "an address that is fetched")
    .option("--tool <name>", "an MCP tool, as mcp:SERVER/TOOL")
    .action(session.action(async (flags: Trial) => tryAction(session, await findProject(), flags)));
}

export function defineReportCommand(program: Command, session: Session): void {
  program
    .command("report")
    .description("sum up refusals by rule and role, approvals and their waits, rework and tokens")
    .option("--since <period>", "how far back to look, as 12h, 7d, 4w or a date", "7d")
    .action(session.action((flags: { since: string }) => report(session, flags)));
}
