/** Keeps rolepack's block in a shared text file, and leaves every foreign byte where it is. */
import { parse } from "smol-toml";
import { messageOf } from "../../core/refusal.ts";
import { findBlock, findByContent, withMarks, withoutMarks } from "./block-marks.ts";
import { contentHash } from "./content.ts";
import type { BlockRecord } from "./manifest.ts";
import { hunksIn, sidesOf } from "./merge.ts";
import { fingerprintOf } from "./reformatting.ts";
import { EDITED, type EntryConflict } from "./shared-file.ts";

function tomlProblem(text: string): string | undefined {
  try {
    return void parse(Buffer.from(text, "latin1").toString());
  } catch (error) {
    return messageOf(error).split("\n")[0];
  }
}

function hashOf(block: string): string {
  return contentHash(Buffer.from(block.trimEnd(), "latin1"));
}

/** Takes one side of the merge conflicts that the block is involved in. Returns undefined if the user has to choose. */
export function resolveBlockConflicts(path: string, text: string): string | undefined {
  const crossesMarks = hunksIn(text).some((hunk) => findBlock(text.slice(hunk.start, hunk.end)));
  // Markdown can be updated around the user's own conflicts, and may only be quoting some.
  const sides = path.endsWith(".toml") || crossesMarks ? sidesOf(text) : undefined;
  if (!sides) return text;
  const [ours, theirs] = sides.map((side) => {
    const { start, end } = findBlock(side) ?? { start: 0, end: 0 };
    return (side.slice(0, start) + side.slice(end)).trim();
  });
  return ours === theirs ? sides[0] : undefined;
}

interface Located {
  head: string;
  tail: string;
  /** The block as it stands, if it has both its marks and says what a build wrote. */
  intact?: string;
  isEdited?: boolean;
}

/** Returns undefined if the file has no block yet. */
function locate(path: string, text: string, wanted: string, before: BlockRecord | undefined): Located | undefined {
  const found = findBlock(text);
  if (!found && !before) return undefined;
  const fingerprints = [before?.fingerprint, wanted && fingerprintOf(path, withoutMarks(wanted))].filter(
    Boolean,
  ) as string[];
  const marked = found && { head: text.slice(0, found.start), tail: text.slice(found.end) };
  const present = text.slice(found?.start, found?.end);
  if (marked && found.whole) {
    const isKnown =
      [before?.hash, hashOf(wanted)].includes(hashOf(present)) ||
      fingerprints.includes(fingerprintOf(path, withoutMarks(present)) as string);
    if (isKnown) return { ...marked, intact: present };
    if (hunksIn(present).length > 0) return marked;
  }
  // Tools that edit TOML put new tables before a closing comment, so there even whole marks can mislead.
  const mayHaveLostMarks = before && (!found?.whole || path.endsWith(".toml"));
  for (const fingerprint of mayHaveLostMarks ? fingerprints : []) {
    const [head, tail = ""] = findByContent(path, text, wanted, fingerprint) ?? [];
    if (head !== undefined) return { head, tail };
  }
  return marked && { ...marked, isEdited: !before?.merged };
}

/** Where the user's first table begins, with the comments above it. */
function firstTableIn(toml: string): number | undefined {
  // A line in a long string or list can look like a header, but what stands before it then does not parse.
  const headers = [...toml.matchAll(/(?:^[ \t]*#.*\r?\n)*^[ \t]*\[/gm)];
  return headers.find(({ index }) => tomlProblem(toml.slice(0, index)) === undefined)?.index;
}

export interface BlockResult {
  /** This is absent if the file is to be deleted. */
  text?: string;
  record?: Omit<BlockRecord, "owners">;
  conflicts: EntryConflict[];
}

/** `original` and the result are Latin-1, so that no foreign byte is decoded. */
export function updateBlock(
  path: string,
  original: string | undefined,
  before: BlockRecord | undefined,
  block: string | undefined,
): BlockResult {
  const text = original ?? "";
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const wanted =
    block === undefined ? "" : Buffer.from(withMarks(path, block)).toString("latin1").replaceAll("\n", eol);
  const found = locate(path, text, wanted, before);
  const { head = text, tail = "", intact, isEdited } = found ?? {};
  const conflict = (problem: string): EntryConflict[] => [{ key: "its block", problem, offset: head.length }];
  const conflicts = isEdited ? conflict(EDITED) : [];

  const created = found ? (before?.created ?? false) : original === undefined;
  const breaks = found ? (before?.breaks ?? 0) : text === "" ? 0 : text.endsWith("\n") ? 1 : 2;
  if (block === undefined) {
    const rest = (found && !tail ? head.replace(new RegExp(`(?:\\r?\\n){0,${breaks}}$`), "") : head) + tail;
    return { text: original === undefined || (created && rest === "") ? undefined : rest, conflicts };
  }
  // A key that belongs to no table has to stand before the first one, so such a block cannot go at the end.
  if (path.endsWith(".toml") && /^\w/.test(block) && firstTableIn(head) !== undefined) {
    const rest = updateBlock(path, original, before, undefined).text ?? "";
    const at = firstTableIn(rest) ?? 0;
    const moved = updateBlock(path, rest.slice(0, at) + wanted + rest.slice(at), undefined, block);
    return { ...moved, conflicts: [...conflicts, ...moved.conflicts] };
  }
  const identity = { hash: hashOf(wanted), fingerprint: fingerprintOf(path, withoutMarks(wanted)) };
  // Undoing the layout of the project's formatter would make the two rewrite the file in turns.
  const keepsLayout =
    intact !== undefined && /\.(?:md|toml)$/.test(path) && before?.hash === identity.hash && !before.merged;
  const updated = head + (found ? "" : eol.repeat(breaks)) + (keepsLayout ? intact : wanted) + tail;
  const problem = path.endsWith(".toml") ? tomlProblem(updated) : undefined;
  if (problem) return { text: wanted, record: { ...identity, created: true, breaks: 0 }, conflicts: conflict(problem) };
  return { text: updated, record: { ...identity, created, breaks }, conflicts };
}
