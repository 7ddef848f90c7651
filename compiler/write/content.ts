import { createHash } from "node:crypto";
import type { LoadedPack } from "../load/pack.ts";
import type { Content } from "../target.ts";

const SHARED_FROM_CHARS = 1024;
const SAME_LENGTH_KEPT = 16;
const CR = 13;

/** Long texts with their bytes, so that none is encoded twice. They are found by length, since hashing one takes as long. */
export class Encoded {
  private readonly byLength = new Map<number, [string, Buffer][]>();

  /** A role's body was read as bytes, and need not be encoded at all. */
  constructor(packs: LoadedPack[] = []) {
    for (const { body, ref } of packs.flatMap(({ roles }) => roles)) {
      const { text, bytes } = ref.source;
      if (bytes) this.remember(body, bytes.subarray(Buffer.byteLength(text.slice(0, text.length - body.length))));
    }
  }

  private remember(text: string, bytes: Buffer): Buffer {
    const known = this.byLength.get(text.length) ?? [];
    if (known.length < SAME_LENGTH_KEPT) this.byLength.set(text.length, [...known, [text, bytes]]);
    return bytes;
  }

  bytesOf(text: string): Buffer {
    return (
      this.byLength.get(text.length)?.find(([known]) => known === text)?.[1] ?? this.remember(text, Buffer.from(text))
    );
  }
}

export function chunksOf(content: Content, encoded = new Encoded()): Buffer[] {
  if (typeof content === "string") return [Buffer.from(content)];
  if (!Array.isArray(content)) return [Buffer.from(content.buffer, content.byteOffset, content.length)];
  const chunks: Buffer[] = [];
  let short = "";
  for (const piece of content) {
    if (piece.length < SHARED_FROM_CHARS) {
      short += piece;
      continue;
    }
    chunks.push(Buffer.from(short), encoded.bytesOf(piece));
    short = "";
  }
  if (short || chunks.length === 0) chunks.push(Buffer.from(short));
  return chunks;
}

/** Line ends do not count, since git may convert them on checkout. */
export function hashOfChunks(chunks: Buffer[]): string {
  const hash = createHash("sha256");
  if (chunks.some((chunk) => chunk.includes(CR)))
    hash.update(Buffer.concat(chunks).toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  else for (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

export function contentHash(content: Content): string {
  return hashOfChunks(chunksOf(content));
}
