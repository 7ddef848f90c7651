/** What an import did, on one screen. `--json` has every file and every finding. */
import type { Diagnostic, ImportResult } from "../index.ts";
import { plural } from "./format.ts";

const WIDTH = 118;
const CAUSES_SHOWN = 4;
const EXAMPLES_SHOWN = 3;
const QUOTED = /`[^`]*`/;

interface Finding {
  cause: string;
  /** What tells it from the others of its cause. */
  example: string;
}

function cut(line: string): string {
  const flat = [...line.replace(/[\r\n]+/g, " ")];
  return flat.length > WIDTH ? `${flat.slice(0, WIDTH - 1).join("")}…` : flat.join("");
}

function some(items: string[]): string {
  const distinct = [...new Set(items)];
  const rest = distinct.length - EXAMPLES_SHOWN;
  return distinct.slice(0, EXAMPLES_SHOWN).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** One line for each cause, the commonest first. */
function section(heading: string, findings: Finding[], shown = CAUSES_SHOWN): string[] {
  const byCause = new Map<string, string[]>();
  for (const { cause, example } of findings) if (!byCause.get(cause)?.push(example)) byCause.set(cause, [example]);
  const causes = [...byCause].sort(([, a], [, b]) => b.length - a.length);
  const line = (count: number, text: string): string => cut(`${String(count).padStart(6)}  ${text}`);
  const others = causes.length > shown ? causes.splice(shown - 1).flatMap(([, examples]) => examples) : [];
  return [
    ...(findings.length > 0 ? [`${heading}:`] : []),
    ...causes.map(([cause, examples]) => line(examples.length, `${cause}: ${some(examples)}`)),
    ...(others.length > 0 ? [line(others.length, `for other causes: ${some(others)}`)] : []),
  ];
}

/** A finding's first quoted word is its example, and the rest of its sentence is its cause. */
function findingsOf(diagnostics: Diagnostic[], code: string, ending: RegExp): Finding[] {
  return diagnostics.flatMap(({ code: its, message, file }) => {
    const [quoted] = QUOTED.exec(message) ?? [];
    const cause =
      message
        .replace(ending, "")
        .replace(/ ?`[^`]*`/, "")
        .replace(/,$/, "") || "A field";
    const lowered = cause.replace(/^[,\s]+which/, "A field that").replace(/^./, (first) => first.toLowerCase());
    return its === code
      ? { cause: lowered.replace(/'s(?=$|,)/, "'s field"), example: quoted?.slice(1, -1) ?? file }
      : [];
  });
}

export function describeFiles({ files, diagnostics }: Pick<ImportResult, "files" | "diagnostics">): string[] {
  const withStatus = (status: string): Finding[] =>
    files.flatMap(({ status: its, path, reason = "" }) =>
      its === status ? { cause: reason.replace(/ \(.*\)$|(?<=YAML):.*/, ""), example: path } : [],
    );
  const quotedIn = (code: string): string[][] =>
    diagnostics.flatMap(({ code: its, message }) =>
      its === code ? [message.split("`").filter((_part, index) => index % 2)] : [],
    );
  const renamed = quotedIn("import-renamed").map(([name, id]) => `${name} is ${id}`);
  const variables = [...new Set(quotedIn("import-secret").map(([, variable]) => variable))];
  return [
    ...section("Not imported", withStatus("skipped")),
    ...section("Not carried over", findingsOf(diagnostics, "import-dropped", / was not carried over\.$/)),
    ...section("Kept for one host only", findingsOf(diagnostics, "import-host-only", / is kept for .*/), 2),
    ...section("Left in place", withStatus("left")),
    ...(renamed.length > 0 ? [cut(`Renamed, since the name was taken: ${some(renamed)}.`)] : []),
    ...(variables.length > 0 ? [`Set these variables, which now stand for secrets: ${variables.join(", ")}.`] : []),
  ];
}

export function describeImported(result: ImportResult, isDryRun: boolean): string[] {
  const counts = (["role", "skill", "rule", "command", "workflow", "gate"] as const).flatMap((noun) =>
    result[`${noun}s`].length > 0 ? plural(result[`${noun}s`].length, noun) : [],
  );
  const taken = result.files.filter(({ status }) => status === "imported").length;
  const what = counts.length > 0 ? `${counts.join(", ")}, from ${plural(taken, "file")}` : "nothing new";
  const heading = `${result.isNew ? "New pack" : "Added to"} ${result.pack || "."}/: ${what}.`;
  return [
    ...(isDryRun ? ["This is a dry run: nothing was written."] : []),
    heading,
    `Targets: ${result.targets.join(", ")}.`,
    ...(result.mcp.length > 0 ? [`MCP servers, which each host will start: ${result.mcp.join(", ")}.`] : []),
    ...describeFiles(result),
  ];
}
