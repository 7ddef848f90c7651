/** `init` and `import`, the two ways to start a project. */
import { formatDiagnostic } from "../compiler/diagnostics/report.ts";
import { ownSetUpIn } from "../compiler/init.ts";
import { shellQuote } from "../core/shell-quote.ts";
import * as rolepack from "../index.ts";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { toolchain } from "../toolchain.ts";
import { type Flags, targetsOf } from "./flags.ts";
import { plural, withDiagnostics } from "./format.ts";
import { describeFiles, describeImported } from "./import-summary.ts";

const CANCELLED = { text: "Nothing was written." };
const ERRORS_SHOWN = 3;

function describeChecks(checks: Record<string, string>): string {
  const commands = Object.values(checks).map((command) => `\`${command}\``);
  return commands.length > 0
    ? `Checks: ${commands.join(", ")}. Change them under \`checks\` in the config.`
    : "No test or lint command was found. Add yours to the config, as in `checks: { test: make test }`.";
}

function describeReview({ review }: rolepack.ImportResult, path: string): string[] {
  if (!review) return [];
  const { workflow, author = "a new builder", reviewer = "a new reviewer", isAdded } = review;
  const cast = `${author} makes a change, the checks run, and ${reviewer} reviews it`;
  const word = /^[\w./-]+$/.test(path) ? path : shellQuote(path);
  return [
    isAdded ? `Workflow /${workflow}: ${cast}.` : `For a workflow in which ${cast}: rolepack import ${word} --review`,
  ];
}

function importResult(result: rolepack.ImportResult, path: string, isDryRun: boolean): Result {
  const { diagnostics, ...data } = result;
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const others = diagnostics.filter(({ code, severity }) => severity !== "error" && !code.startsWith("import-"));
  const shown = [...errors, ...others].slice(0, ERRORS_SHOWN);
  const hidden = errors.length + others.length - shown.length;
  const start = [`Presets that ask first: ${data.presets.join(", ") || "none"}.`, describeChecks(data.checks)];
  const lines = [
    ...(data.pack === undefined ? describeFiles(result) : describeImported(result, isDryRun)),
    ...(data.isNew ? start : []),
    ...describeReview(result, path),
    ...shown.map(formatDiagnostic),
    ...(hidden > 0 ? [`And ${hidden} more, which \`rolepack lint\` lists.`] : []),
    data.pack === undefined
      ? `${plural(errors.length, "error")}. Nothing was written.`
      : `Next: ${isDryRun ? "the same without --dry-run" : "rolepack build"}. With --json, an import lists every file.`,
  ];
  return { ...withDiagnostics(diagnostics, [], data), text: lines.join("\n") };
}

export async function importAction({ cwd, isInteractive, out }: Session, flags: Flags, given: string): Promise<Result> {
  const path = given || ".";
  const { dryRun = false, author, reviewer } = flags;
  const review = flags.review || author || reviewer ? { author, reviewer } : undefined;
  const run = (options: rolepack.ImportOptions): rolepack.ImportResult =>
    rolepack.importFolder(cwd, path, targetsOf(flags), { review, ...options });
  if (dryRun || !isInteractive()) return importResult(run({ dryRun }), path, dryRun);
  const preview = run({ dryRun: true });
  if (preview.pack === undefined) return importResult(preview, path, false);
  out(`Found ${plural(preview.files.filter(({ into }) => into).length, "file")} to import.\n`);
  const answers = await (await import("./ask.ts")).askForImport(preview);
  return answers ? importResult(run(answers), path, false) : CANCELLED;
}

export async function initAction(session: Session, flags: Flags): Promise<Result> {
  const { cwd, isInteractive } = session;
  const given = { pack: flags.pack, targets: targetsOf(flags) };
  const own = ownSetUpIn(cwd, toolchain);
  const ask = isInteractive() ? await import("./ask.ts") : undefined;
  if (own.files.length > 0 && flags.pack === undefined) {
    // The starter could not be built beside an agent that has the name of one of its roles.
    const startsFromOwn = ask ? await ask.askForOwnSetUp(own.files.length) : own.clashing.length > 0;
    if (startsFromOwn === undefined) return CANCELLED;
    if (startsFromOwn) return importAction(session, flags, ".");
  }
  const options = ask ? await ask.askForProject(cwd, given) : given;
  if (!options) return CANCELLED;
  const { diagnostics, files, targets, checks } = rolepack.init(cwd, options);
  const offer = `The project has ${plural(own.files.length, "file")} of its own for hosts. To add them, with a reviewed-change workflow over its agents: rolepack import . --review`;
  return withDiagnostics(
    diagnostics,
    [
      `Wrote team/ and rolepack.config.yaml, for ${targets.join(", ")}.`,
      describeChecks(checks),
      ...(own.files.length > 0 ? [offer] : []),
      "Next: rolepack build",
    ],
    { files, targets, checks },
  );
}
