/** The engine's side of `runtime-shim/hook/hand-over.ts`. */
import { readFileSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { listFolder, writeAtomically } from "../../core/disk.ts";
import { randomToken } from "../../core/hash.ts";
import { asRefusal, type Refusal, refusal } from "../../core/refusal.ts";
import type { Adapter, Decoded, Outcome } from "../../runtime-shim/hook/events.ts";
import { filesOf, type HandedCommand, mailboxOf } from "../../runtime-shim/hook/hand-over.ts";
import { runPipeline } from "../../runtime-shim/hook/pipeline.ts";
import { textField } from "../../runtime-shim/hook/tools.ts";
import { RUNNER } from "../../runtime-shim/kernel/commands/dispatch.ts";
import { ensureStateDir } from "../../runtime-shim/state-folder.ts";
import { engineContext } from "../setup.ts";
import type { RoleRun } from "./role-run.ts";
import { runShell } from "./shell.ts";

const POLL_MS = 100;

const adapter: Adapter<Decoded, Outcome> = {
  host: RUNNER,
  tools: {
    known: {},
    other: (input) => ({
      kind: "shell",
      command: textField(input, "command"),
      powershell: input.powershell === true,
      isMasked: true,
    }),
  },
  decode: (decoded) => decoded,
  encode: (outcome) => outcome,
};

/** A hook can give a model text only as a refusal, so even a result comes back as one. */
async function judgeAndRun(roleRun: RoleRun, { caller, command, powershell, cwd }: HandedCommand): Promise<Refusal> {
  const tool = { name: "shell", input: { command, powershell }, id: randomToken() };
  const send = (kind: "tool-call" | "tool-result"): Outcome =>
    runPipeline(
      adapter,
      { event: { kind, tool }, identity: { kind: "known", agent: caller }, cwd },
      { root: roleRun.setup.root },
    );
  const verdict = send("tool-call");
  if (verdict.kind === "refuse") return verdict.refusal;
  const { output, isApproved } = await runShell(roleRun, { id: tool.id, command, powershell, cwd });
  const after = send("tool-result");
  const how = isApproved
    ? "The command was approved, so rolepack ran it for you, outside the sandbox"
    : "rolepack ran the command for you, in a sandbox, so as to mask any credential that it prints";
  return refusal(
    "ran-outside",
    `${how}. Its output:\n${output}\n${after.kind === "tell" ? `${after.text}\n` : ""}`,
    "go on from that result, and do not run it again.",
  );
}

/** Takes the gated commands of a host for as long as `work` lasts. */
export async function takingCommands<Result>(roleRun: RoleRun, work: () => Promise<Result>): Promise<Result> {
  const { project } = engineContext(roleRun.setup);
  const mailbox = mailboxOf(project, JSON.stringify(roleRun.caller));
  const over = new AbortController();
  const signal = AbortSignal.any([roleRun.signal, over.signal]);
  const taken: Promise<void>[] = [];
  const take = async (name: string): Promise<void> => {
    const files = filesOf(mailbox, name);
    const text = readFileSync(files.request, "utf8");
    writeAtomically(files.running, "");
    rmSync(files.request);
    const answer = await judgeAndRun({ ...roleRun, signal }, JSON.parse(text)).catch(asRefusal);
    writeAtomically(files.answer, JSON.stringify(answer), 0o600);
    rmSync(files.running);
  };
  ensureStateDir(project, mailbox);
  const timer = setInterval(() => {
    // If a file cannot be read or written, the hook gets no answer, and the command stays refused.
    for (const file of listFolder(mailbox).filter((each) => each.endsWith(".request")))
      taken.push(take(basename(file, ".request")).catch(() => {}));
  }, POLL_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    over.abort();
    await Promise.all(taken);
    rmSync(mailbox, { recursive: true, force: true });
  }
}
