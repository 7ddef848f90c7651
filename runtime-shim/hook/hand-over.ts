/**
 * No host lets a hook take one command out of its sandbox. So in an unattended run a gated command goes to the engine,
 * which judges it as any other, and runs it outside if a human has approved it. The two talk through files.
 */
import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Action } from "../../core/action.ts";
import type { Agent } from "../../core/caller.ts";
import { readText, writeAtomically } from "../../core/disk.ts";
import { digest } from "../../core/hash.ts";
import { STEP_VARIABLE } from "../../core/names.ts";
import { pause } from "../../core/pause.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import type { Project } from "../project.ts";
import type { HookContext } from "./context.ts";

/** The hook as a whole has 20 s. */
const WAIT_MS = 12_000;
const POLL_MS = 50;

export interface HandedCommand {
  caller: Agent;
  command: string;
  powershell?: boolean;
  cwd: string;
}

/** The folder exists while the engine takes commands from the host that it gave this identity. */
export function mailboxOf({ stateDir }: Project, identity: string): string {
  return join(stateDir, "runs", `commands-${digest(identity).slice(0, 16)}`);
}

/** A command's files appear in this order, and each is removed only after the next is there. */
export function filesOf(mailbox: string, name: string): Record<"request" | "running" | "answer", string> {
  const path = join(mailbox, name);
  return { request: `${path}.request`, running: `${path}.running`, answer: `${path}.answer` };
}

/** Returns what the host is told in place of running the command, or nothing if no engine takes it. */
export function handOver({ project, caller, cwd }: HookContext, action: Action): Refusal | undefined {
  const identity = process.env[STEP_VARIABLE];
  const mailbox = identity && mailboxOf(project, identity);
  if (!mailbox || action.kind !== "shell" || action.foreign || !existsSync(mailbox)) return undefined;
  const { command, powershell } = action;
  const handed: HandedCommand = { caller, command, powershell, cwd: resolve(cwd, action.cwd ?? "") };
  const files = filesOf(mailbox, digest(handed));
  if (!Object.values(files).some(existsSync)) writeAtomically(files.request, JSON.stringify(handed), 0o600);
  for (const end = Date.now() + WAIT_MS; Date.now() < end; ) {
    const answer = readText(files.answer);
    if (answer !== undefined) {
      rmSync(files.answer, { force: true });
      return { ...JSON.parse(answer), isRecorded: true };
    }
    pause(POLL_MS);
  }
  const problem = "rolepack is running this command for you, and it has not ended yet.";
  const next = "make exactly the same call again. That waits for the result, and does not start it twice.";
  return { ...refusal("ran-outside", problem, next), isRecorded: true };
}
