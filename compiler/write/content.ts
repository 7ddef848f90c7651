import { hash } from "node:crypto";
import { memoize } from "../../core/memoize.ts";
import type { Content } from "../target.ts";

type Piece = string | Buffer;

/** What an emitter returned, or the same with its long pieces encoded. */
export type FileContent = Piece | Piece[];

const CARRIAGE_RETURN = 13;
const LONG_TEXT = 1024;
const MAX_BYTES_PER_CHAR = 3;

let scratch = Buffer.alloc(0);

/** Returns an encoder that remembers long pieces, so that a role's body is encoded once for all targets. */
export function sharedEncoder(): (content: Content) => FileContent {
  const encode = memoize(toBytes);
  return (content) =>
    Array.isArray(content) ? content.map((text) => (text.length < LONG_TEXT ? text : encode(text))) : content;
}

/** Returns the content's bytes, which hold only until the next call. A buffer for each of many files would pile up. */
export function viewOf(content: FileContent): Buffer {
  if (Buffer.isBuffer(content)) return content;
  const pieces = Array.isArray(content) ? content : [content];
  const most = MAX_BYTES_PER_CHAR * pieces.reduce((size, { length }) => size + length, 0);
  if (most > scratch.length) scratch = Buffer.allocUnsafe(most);
  let end = 0;
  for (const piece of pieces) end += typeof piece === "string" ? scratch.write(piece, end) : piece.copy(scratch, end);
  return scratch.subarray(0, end);
}

export function toBytes(content: FileContent): Buffer {
  return Buffer.from(viewOf(content));
}

/** CRLF hashes like LF, because git may convert line ends on checkout. */
export function contentHash(content: FileContent): string {
  const bytes = viewOf(content);
  if (!bytes.includes(CARRIAGE_RETURN)) return hash("sha256", bytes);
  return hash("sha256", Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}
