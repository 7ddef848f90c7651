import { listPaths } from "../kernel/views/paths.ts";
import { markdownList, plainMarkdown } from "./markdown.ts";
import type { Receipt } from "./receipt.ts";

export function describeUsage({ step, role, route, input, output }: Receipt["usage"][number]): string {
  return `${step ?? "no step"}: ${role} on ${route}, ${input ?? "unknown"} in, ${output ?? "unknown"} out`;
}

export function describeCheck({ step, passed, tree, changedAfter }: Receipt["checks"][number]): string {
  const later = changedAfter.length > 0 ? `, but these files changed afterwards: ${listPaths(changedAfter)}` : "";
  return `${step} ${passed ? "passed" : "did not pass"}${tree ? ` on tree ${tree.slice(0, 12)}` : ""}${later}`;
}

function describeFile({ path, after, coveredBy }: NonNullable<Receipt["files"]>[number]): string {
  const covers = { review: "reviewed in", approval: "approved in", produces: "named in the `produces` of" };
  return `${path}${after ? "" : " (deleted)"}: ${coveredBy ? `${covers[coveredBy.kind]} ${coveredBy.by}` : "not reviewed"}`;
}

export function sectionsOf(receipt: Receipt): [string, string[]][] {
  const { task, chain, calls } = receipt;
  const call = ({ step, role }: { step: string | null; role: string | null }): string =>
    `${step ?? "consulted"}: ${role ?? "command"}`;
  const judgment = ({ step, of, role, verdict, why }: Receipt["verdicts"][number]): string =>
    `${step}: ${role} said ${verdict} on ${of}: ${why}`;
  const facts = [
    task.state,
    task.level && `level ${task.level}`,
    task.workflow && `workflow ${task.workflow}`,
    task.profile && `profile ${task.profile}`,
  ];
  return [
    ["Why not verified", receipt.reasons],
    ["Changed since review", receipt.changedSince],
    ["Unreviewed", receipt.unreviewed],
    [
      "Task",
      [
        facts.filter(Boolean).join(", "),
        `mode ${receipt.mode} on ${receipt.host ?? "the command line"}`,
        `the chain ends at commit ${chain.commits}, in ${chain.head.slice(0, 16)}`,
      ],
    ],
    ["Team", receipt.team.map(({ role, evidence }) => `${role} (${evidence.join(", ")})`)],
    ["Calls made", calls.made.map(call)],
    ["Calls not made", calls.notMade.map(call)],
    ["Tokens", receipt.usage.map(describeUsage)],
    [
      "Artifacts",
      receipt.artifacts.map(({ step, path, sha256 }) => `${path} (${step}) ${sha256?.slice(0, 16) ?? "deleted"}`),
    ],
    ["Changed files", (receipt.files ?? []).map(describeFile)],
    ["Checks", receipt.checks.map(describeCheck)],
    ["Verdicts", receipt.verdicts.map(judgment)],
    ["Dissent", receipt.dissent.map(judgment)],
    [
      "Refusals",
      receipt.refusals.map(
        ({ by, message, enforced }) =>
          `${by}${enforced ? "" : " (not enforced)"}: ${message.replace("rolepack: ", "")}`,
      ),
    ],
    [
      "Approvals",
      receipt.approvals.map(
        ({ id, kind, status, answer, channel, text }) =>
          `${id} ${kind} ${status}${answer ? ` "${answer}"` : ""}${channel ? ` by ${channel}` : ""}: ${text}`,
      ),
    ],
    [
      "Human interventions",
      [
        ...receipt.overrides.map((step) => `override of step ${step}`),
        ...(receipt.pauses > 0 ? [`paused ${receipt.pauses} time(s), which lifted the task's rules`] : []),
      ],
    ],
    ["Skipped checks", receipt.skippedChecks.map((step) => `${step}: no check is declared for it in the config`)],
    ["Failed steps", receipt.failures],
    [
      "Decisions",
      receipt.decisions.map(({ id, title, needsReview }) => `${id} ${title}${needsReview ? " (needs review)" : ""}`),
    ],
    [
      "Remaining risks",
      receipt.risks.map(
        ({ id, level, title, accepted }) => `${id} level ${level}${accepted ? ", accepted" : ""}: ${title}`,
      ),
    ],
  ];
}

function headline({ task, status, changedSince }: Receipt): string {
  const since = changedSince.length > 0 ? ` (changed since review: ${listPaths(changedSince)})` : "";
  return `${task.id} ${JSON.stringify(task.title ?? "")}: ${status}${since}`;
}

export function receiptAsText(receipt: Receipt): string {
  const sections = sectionsOf(receipt).filter(([, items]) => items.length > 0);
  const lines = sections.map(([heading, items]) =>
    [heading, ...items.map((item) => `  ${item.replace(/\s+/g, " ")}`)].join("\n"),
  );
  return [headline(receipt), ...lines].join("\n\n");
}

export function receiptAsMarkdown(receipt: Receipt): string {
  const sections = sectionsOf(receipt).flatMap(([heading, items]) => markdownList(heading, items));
  return [`# ${plainMarkdown(headline(receipt))}`, ...sections].join("\n\n");
}
