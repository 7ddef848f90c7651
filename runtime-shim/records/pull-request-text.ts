/** The result of a pull request's check, for a person. */
import { markdownList, plainMarkdown } from "./markdown.ts";
import type { PullRequestCheck } from "./pull-request.ts";
import { describeCheck } from "./receipt-text.ts";

const FILES_LISTED = 200;
const REASON_CHARS = 400;

function capped(items: string[]): string[] {
  return items.length > FILES_LISTED
    ? [...items.slice(0, FILES_LISTED), `and ${items.length - FILES_LISTED} more`]
    : items;
}

export function headlineOf({ base, covered, uncovered }: PullRequestCheck): string {
  const total = covered.length + uncovered.length;
  if (total === 0) return `This branch changes no file against ${base} that needs a review.`;
  const counted = `${total} changed file${total === 1 ? "" : "s"} against ${base}`;
  return uncovered.length > 0 ? `Not covered: ${uncovered.length} of ${counted}.` : `Covered: all of ${counted}.`;
}

function sectionsOf({ covered, uncovered, reasons, ignored, receipts }: PullRequestCheck): [string, string[]][] {
  const groups = new Map<string, string[]>();
  for (const { path, receipt, by } of covered) {
    const task = receipts.find(({ file }) => file === receipt)?.task;
    const heading = `Covered in ${task}, ${by.length > REASON_CHARS ? `${by.slice(0, REASON_CHARS)}…` : by}`;
    groups.set(heading, [...(groups.get(heading) ?? []), path]);
  }
  const next =
    "Have these files reviewed in a task, run `rolepack receipt ID --export`, and commit the receipt with them.";
  const sections: [string, string[]][] = [
    ["Not covered", uncovered.map((path) => `${path}: ${reasons[path]}`)],
    ["Next", uncovered.length > 0 ? [next] : []],
    ...groups,
    ["Ignored", ignored],
    [
      "Receipts",
      receipts.map(({ file, title, status, reasons, checks = [] }) =>
        [
          `${file}${title ? ` ${JSON.stringify(title)}` : ""}: ${status}.`,
          ...reasons,
          ...checks.map((check) => `Step ${describeCheck(check)}.`),
        ].join(" "),
      ),
    ],
  ];
  return sections.flatMap(([heading, items]): [string, string[]][] =>
    items.length > 0 ? [[heading, capped(items)]] : [],
  );
}

export function pullRequestAsText(check: PullRequestCheck): string {
  const oneLine = (text: string): string => text.replace(/\s+/g, " ");
  const sections = sectionsOf(check).map(([heading, items]) =>
    [oneLine(heading), ...items.map((item) => `  ${oneLine(item)}`)].join("\n"),
  );
  return [headlineOf(check), ...sections].join("\n\n");
}

export function pullRequestAsMarkdown(check: PullRequestCheck): string {
  const sections = sectionsOf(check).flatMap(([heading, items]) => markdownList(heading, items));
  return [`# ${plainMarkdown(headlineOf(check))}`, ...sections].join("\n\n");
}
