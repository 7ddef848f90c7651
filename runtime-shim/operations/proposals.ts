/** An agent cannot edit the pack during a task. It can ask for an edit, whose text is kept beside the journal. */
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { nameOf } from "../../core/caller.ts";
import { readText, unlessMissing, writeAtomically } from "../../core/disk.ts";
import { sha256 } from "../../core/hash.ts";
import type { JsonObject } from "../../core/json.ts";
import { refuse } from "../../core/refusal.ts";
import type { CallContext } from "../context.ts";
import { execute } from "../journal/execute.ts";
import { PROJECT_STREAM } from "../journal/stream.ts";
import type { Ledger } from "../kernel/state.ts";
import { describeRequest } from "../kernel/views/next.ts";
import { viewRequest } from "../kernel/views/task.ts";
import type { Project } from "../project.ts";
import { ensureStateDir } from "../state-folder.ts";
import type { Reply } from "./reply.ts";

const PACK_FILE = /^(?:(?:pack|governance)\.ya?ml|(?:roles|workflows|skills|rules)(?:\/[^/\\:\p{C}]+)+)$/u;

export interface Proposal {
  reason: string;
  path?: string;
  content?: string;
  files?: JsonObject;
}

export function packFolderOf({ policy, root }: Project): string {
  if (policy.packFolder !== undefined) return join(root, policy.packFolder);
  return refuse(
    "input-invalid",
    "The pack is not this project's own.",
    "tell the user, who can make a pack that `extends` it.",
  );
}

export function hashOfFile(path: string): string | null {
  return unlessMissing(() => sha256(readFileSync(path))) ?? null;
}

/** Only the text that has this very hash, so that what is applied is what was approved. */
export function proposedText({ stateDir }: Project, hash: string): string {
  const text = readText(join(stateDir, "proposals", hash));
  return text !== undefined && sha256(text) === hash
    ? text
    : refuse("change-stale", "The proposed text is gone or was edited.", "propose it again.");
}

function pathInPack({ policy }: Project, given: string): string {
  const whole = posix.normalize(given.replaceAll("\\", "/"));
  const path =
    !PACK_FILE.test(whole) && whole.startsWith(`${policy.packFolder}/`)
      ? whole.slice(`${policy.packFolder}/`.length)
      : whole;
  if (PACK_FILE.test(path)) return path;
  return refuse(
    "input-invalid",
    `"${given}" is not a file of the pack.`,
    "name pack.yaml, governance.yaml, or a file under roles/, workflows/, skills/ or rules/.",
  );
}

export function proposeChange(
  context: CallContext,
  { reason, path, content, files = {} }: Proposal,
  lesson?: string,
): Reply {
  const { project, caller } = context;
  const folder = packFolderOf(project);
  const edits = Object.entries({ ...files, ...(path === undefined ? {} : { [path]: content }) });
  if (edits.length === 0 || edits.some(([, text]) => typeof text !== "string" && text !== null))
    refuse("input-invalid", "A change needs each file's whole new text.", "give `path` with `content`, or `files`.");
  const texts = edits.map(
    ([name, text]) => [pathInPack(project, name), text === null ? null : String(text).replace(/\n?$/, "\n")] as const,
  );
  const hashed = texts.map(
    ([name, text]) =>
      [name, { before: hashOfFile(join(folder, name)), after: text === null ? null : sha256(text) }] as const,
  );
  const changed = hashed.filter(([, { before, after }]) => before !== after);
  if (changed.length === 0) refuse("input-invalid", "The pack is like that already.", "go on with your work.");

  ensureStateDir(project, join(project.stateDir, "proposals"));
  for (const [, text] of texts)
    if (text !== null) writeAtomically(join(project.stateDir, "proposals", sha256(text)), text);
  const change = { files: Object.fromEntries(changed), lesson };
  const text = `${lesson ? "rolepack" : nameOf(caller)} proposes to change ${changed.map(([name]) => name).join(", ")}: ${reason}`;
  const { state, events } = execute<Ledger>(context, PROJECT_STREAM, { type: "proposeChange", text, change });
  const requests =
    lesson && events.length === 0
      ? []
      : state.requests.filter((each) => JSON.stringify(each.change) === JSON.stringify(change)).slice(-1);
  return {
    approvals: requests.map(viewRequest),
    next: requests.map((request) => describeRequest(project.policy, context.host, request)),
  };
}
