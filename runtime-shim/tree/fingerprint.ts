/**
 * Recognises an edit after a rebase has moved it onto another version of its file.
 *
 * A text's measure is the sum of the hashes of every run of three lines in it. An edit's fingerprint is the difference
 * that it makes to that sum. So it depends on the changed lines and on two lines to either side of them, and the
 * fingerprints of successive edits add up to that of the whole.
 */
import { sha256 } from "../../core/hash.ts";
import type { FileChange } from "../kernel/files.ts";
import { contentsOf } from "./contents.ts";
import type { Store } from "./git.ts";

const RUN = 3;
const BITS = 96;
const TEXT_BYTES = 2 ** 20;
/** Past this many edited files, hashing them could outlast a hook. The rest are recognised by their content alone. */
const EDITS_MEASURED = 300;

function encode(sum: bigint): string {
  return BigInt.asUintN(BITS, sum).toString(16);
}

function fingerprint(before: Buffer, after: Buffer): string {
  const counts = new Map<string, number>();
  for (const [text, sign] of [
    [before, -1],
    [after, 1],
  ] as const) {
    const edge = Array<string>(RUN - 1).fill("\0");
    const lines = [...edge, ...text.toString("latin1").split("\n"), ...edge];
    for (let start = 0; start + RUN <= lines.length; start++) {
      const run = lines.slice(start, start + RUN).join("\n");
      counts.set(run, (counts.get(run) ?? 0) + sign);
    }
  }
  let sum = 0n;
  for (const [run, count] of counts) if (count !== 0) sum += BigInt(count) * BigInt(`0x${sha256(run)}`);
  return encode(sum);
}

/** A file that is new, deleted, binary or large has none. */
export function fingerprintsOf(store: Store | string, changes: FileChange[]): (string | undefined)[] {
  const edits = new Set(changes.filter(({ before, after }) => before && after).slice(0, EDITS_MEASURED));
  const contents = contentsOf(
    store,
    [...edits].flatMap(({ before, after }) => [before, after]),
    TEXT_BYTES,
  );
  return changes.map((change) => {
    const [before, after] = [contents.get(change.before ?? ""), contents.get(change.after ?? "")];
    const isText = before && after && !before.includes(0) && !after.includes(0);
    return isText && edits.has(change) ? fingerprint(before, after) : undefined;
  });
}

export function sumOfFingerprints(fingerprints: string[]): string {
  return encode(fingerprints.reduce((sum, each) => sum + BigInt(`0x${each}`), 0n));
}
