/** The hook sees who calls an operation and the server does not, so the hook leaves it a one-use ticket. */
import { rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../../core/caller.ts";
import { listFolder, readText, unlessMissing, writeAtomically } from "../../core/disk.ts";
import { digest } from "../../core/hash.ts";
import type { Project } from "../project.ts";
import { ensureStateDir } from "../state-folder.ts";

/** Long enough for a person to confirm the call in a host that asks. */
const LIFETIME_MS = 5 * 60_000;

export interface Ticket {
  caller: Agent;
  host: string;
  cwd: string;
  call: string;
  issuedAt: number;
}

function prefixFor(name: string, args: unknown): string {
  return digest([name, args ?? {}]).slice(0, 32);
}

export function issueTicket(project: Project, name: string, args: unknown, ticket: Ticket): void {
  const dir = join(project.stateDir, "tickets");
  ensureStateDir(project, dir);
  writeAtomically(join(dir, `${prefixFor(name, args)}-${digest(ticket.call).slice(0, 16)}`), JSON.stringify(ticket));
}

/** `call` is the host's id for the call, where the host passes it on to the server. */
export function redeemTicket(
  project: Project,
  name: string,
  args: unknown,
  call: string | undefined,
): Ticket | undefined {
  const dir = join(project.stateDir, "tickets");
  const prefix = prefixFor(name, args);
  const fitting: { path: string; ticket: Ticket }[] = [];
  for (const file of listFolder(dir).filter((each) => !each.startsWith("."))) {
    const path = join(dir, file);
    const ticket = JSON.parse(readText(path) || "null") as Ticket | null;
    if (!ticket || Date.now() - ticket.issuedAt > LIFETIME_MS) rmSync(path, { force: true });
    else if (file.startsWith(prefix) && (call === undefined || ticket.call === call)) fitting.push({ path, ticket });
  }
  // Only one remover succeeds, which is what makes a ticket good for one use.
  const claim = (path: string): boolean | undefined => unlessMissing(() => (unlinkSync(path) ?? true) as boolean);
  return fitting.sort((a, b) => b.ticket.issuedAt - a.ticket.issuedAt).find(({ path }) => claim(path))?.ticket;
}
