import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { isRefusal } from "../../core/refusal.ts";
import { workingRoot } from "../context.ts";
import { currentDecision, currentRisk } from "../kernel/records.ts";
import { describeDecision, describeRisk } from "../operations/reply.ts";
import { allRecords, exportRecords, importRecords, type RecordCounts } from "../records/archive.ts";
import type { Receipt } from "../records/receipt.ts";
import { checkReceiptFile, exportReceipt, readReceipt } from "../records/receipt-file.ts";
import { receiptAsMarkdown, receiptAsText } from "../records/receipt-text.ts";
import { contextAt, onlooker } from "./context.ts";
import { type Result, type Session, usageError } from "./terminal.ts";

const RECORDS_FOLDER = "records";

interface ReceiptFlags {
  format: "text" | "markdown" | "json";
  markdown?: boolean;
  export?: string | true;
  check?: string;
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

/** A pull request's checkout need not hold a build for its receipt to be checked. */
function checkoutRoot(session: Session): string {
  try {
    return workingRoot(onlooker(session));
  } catch (error) {
    if (isRefusal(error)) return session.cwd;
    throw error;
  }
}

function showReceipt(receipt: Receipt, flags: ReceiptFlags, exported?: string): Result {
  const render = {
    text: receiptAsText,
    markdown: receiptAsMarkdown,
    json: (value: Receipt): string => JSON.stringify(value, null, 2),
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

function receiptCommand(session: Session, id: string | undefined, flags: ReceiptFlags): Result {
  if (flags.check !== undefined)
    return showReceipt(checkReceiptFile(resolve(session.cwd, flags.check), checkoutRoot(session)), flags);
  if (id === undefined) usageError("name a task, or give --check FILE");
  const file = readReceipt(onlooker(session).project, id.toUpperCase());
  const path = flags.export === true ? `${file.receipt.task.id}.receipt.json` : flags.export;
  if (path !== undefined) exportReceipt(file, resolve(session.cwd, path));
  return showReceipt(file.receipt, flags, path);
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
    .option("--export [file]", "write it with its journal, by default to ID.receipt.json")
    .option("--check <file>", "check an exported receipt's chain, and its reviewed files against this checkout")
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
