import { existsSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Command, Option } from "commander";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { ancestors } from "../../core/paths.ts";
import { workingRoot } from "../context.ts";
import { currentDecision, currentRisk } from "../kernel/records.ts";
import { describeDecision, describeRisk } from "../operations/reply.ts";
import { findCheckout } from "../project.ts";
import { allRecords, exportRecords, importRecords, type RecordCounts } from "../records/archive.ts";
import { readReceipt } from "../records/present.ts";
import { checkPullRequest } from "../records/pull-request.ts";
import { headlineOf, pullRequestAsMarkdown, pullRequestAsText } from "../records/pull-request-text.ts";
import type { Receipt } from "../records/receipt.ts";
import { checkReceiptFile, exportPathOf, exportReceipt, RECEIPTS_FOLDER } from "../records/receipt-file.ts";
import { receiptAsMarkdown, receiptAsText } from "../records/receipt-text.ts";
import { shareable } from "../records/shareable.ts";
import { contextAt, onlooker } from "./context.ts";
import { type Result, repeated, type Session } from "./terminal.ts";
import { usageError } from "./usage.ts";

const RECORDS_FOLDER = "records";

interface ReceiptFlags {
  format: "text" | "markdown" | "json";
  markdown?: boolean;
  export?: string | true;
  check?: string | true;
  base?: string;
  ignore?: string[];
  strict?: boolean;
}

function noteDamage(damaged: string[]): string[] {
  return damaged.length > 0 ? [`Left out, because their journals are damaged: ${damaged.join(", ")}.`] : [];
}

function defineList<Item extends { task: string }>(
  group: Command,
  key: string,
  session: Session,
  select: (records: ReturnType<typeof allRecords>) => Item[],
  describe: (item: Item) => string,
): void {
  group
    .command("list [id]")
    .description(`List the ${key} of every task, or of one.`)
    .action(
      session.action((id: string | undefined) => {
        const records = allRecords(onlooker(session).project);
        const items = select(records).filter(({ task }) => (id?.toUpperCase() ?? task) === task);
        const lines = [...items.map(describe), ...noteDamage(records.damaged)];
        return { text: lines.join("\n") || `No ${key}.`, data: { [key]: items, damaged: records.damaged } };
      }),
    );
}

/** A pull request's checkout need not hold a build for its receipts to be checked. */
function checkoutRoot({ root, cwd }: Session): string {
  const folders = [...ancestors(realpathSync(cwd))];
  const top = folders.indexOf(findCheckout(realpathSync(cwd))?.top ?? "");
  const inRepository = top < 0 ? folders : folders.slice(0, top + 1);
  return inRepository.find((folder) => existsSync(join(folder, ROLEPACK_DIR))) ?? root ?? folders[top] ?? cwd;
}

function asJson(value: object): string {
  return JSON.stringify(value, null, 2);
}

function showReceipt(receipt: Receipt, flags: ReceiptFlags, exported?: string): Result {
  const render = {
    text: receiptAsText,
    markdown: receiptAsMarkdown,
    json: asJson,
  };
  const text = exported
    ? `Wrote ${exported} (${receipt.status}).`
    : render[flags.markdown ? "markdown" : flags.format](receipt);
  const isFinding = receipt.status === "failed" || (flags.strict && receipt.status !== "verified");
  return {
    text,
    data: { receipt, file: exported },
    error: isFinding ? { code: "receipt-mismatch", message: receipt.reasons.join(" ") } : undefined,
  };
}

function checkBranch(session: Session, base: string, { check, ignore = [], markdown, format }: ReceiptFlags): Result {
  const file = typeof check === "string" ? resolve(realpathSync(session.cwd), check) : undefined;
  const result = checkPullRequest(checkoutRoot(session), base, file, ignore);
  const render = { text: pullRequestAsText, markdown: pullRequestAsMarkdown, json: asJson };
  return {
    text: render[markdown ? "markdown" : format](result),
    data: result,
    error: result.uncovered.length > 0 ? { code: "receipt-mismatch", message: headlineOf(result) } : undefined,
  };
}

function receiptCommand(session: Session, id: string | undefined, flags: ReceiptFlags): Result {
  const { check, base } = flags;
  if (check === undefined && (base !== undefined || flags.ignore)) usageError("--base and --ignore go with --check");
  if (base !== undefined) return checkBranch(session, base, flags);
  if (check === true || flags.ignore) usageError("give --check a FILE, or --base REF to check a whole branch");
  if (check !== undefined)
    return showReceipt(checkReceiptFile(resolve(session.cwd, check), checkoutRoot(session)), flags);
  if (id === undefined) usageError("name a task, or give --check");
  const context = onlooker(session);
  const { receipt } = readReceipt(context.project, id.toUpperCase());
  // Markdown is made to be pasted somewhere else.
  if (flags.export === undefined)
    return showReceipt(flags.markdown || flags.format === "markdown" ? shareable(receipt) : receipt, flags);
  const path =
    flags.export === true
      ? relative(realpathSync(session.cwd), join(workingRoot(context), exportPathOf(receipt)))
      : flags.export;
  exportReceipt(receipt, resolve(session.cwd, path));
  return showReceipt(receipt, flags, path);
}

function counted({ decisions, risks, memories }: RecordCounts): string {
  return `${decisions} decisions, ${risks} risks and ${memories} memories`;
}

export function defineRecordCommands(
  program: Command,
  groups: Record<"decision" | "risk", Command>,
  session: Session,
): void {
  defineList(
    groups.decision,
    "decisions",
    session,
    ({ decisions }) => decisions.map(currentDecision),
    describeDecision,
  );
  defineList(groups.risk, "risks", session, ({ risks }) => risks.map(currentRisk), describeRisk);
  program
    .command("receipt [id]")
    .description("show, export or check a task's receipt")
    .addOption(new Option("--format <format>", "how to print it").choices(["text", "markdown", "json"]).default("text"))
    .option("--markdown", "short for --format markdown")
    .option("--export [file]", `write it to a file that can be committed, by default in ${RECEIPTS_FOLDER}/`)
    .option("--check [file]", "check an exported receipt against this checkout or, with --base, check a whole branch")
    .option("--base <ref>", "every file that the branch changes against this one must be covered by a verified receipt")
    .option("--ignore <glob>", "with --base: files that need no receipt. Repeat the flag for each.", repeated)
    .option("--strict", "exit 1 unless it is verified")
    .action(session.action((id: string | undefined, flags: ReceiptFlags) => receiptCommand(session, id, flags)));

  const records = program.command("records").description("move decisions, risks and memory between machines");
  const folderAt = (given: string | undefined): string =>
    given ? resolve(session.cwd, given) : resolve(checkoutRoot(session), RECORDS_FOLDER);
  records
    .command("export [folder]")
    .description(`Write them to a folder that can be committed (default: ${RECORDS_FOLDER}).`)
    .action(
      session.action((given: string | undefined) => {
        const counts = exportRecords(onlooker(session).project, folderAt(given));
        const lines = [`${given ?? RECORDS_FOLDER} holds ${counted(counts)}.`, ...noteDamage(counts.damaged)];
        return { text: lines.join("\n"), data: { folder: given ?? RECORDS_FOLDER, ...counts } };
      }),
    );
  records
    .command("import [folder]")
    .description("Restore them from such a folder. Nothing that is here is overwritten.")
    .action(
      session.action((given: string | undefined) => {
        const counts = importRecords(contextAt(session), folderAt(given));
        return { text: `Read ${counted(counts)}.`, data: counts };
      }),
    );
}
