import { createHash } from "node:crypto";
import type { Content } from "../target.ts";

const SHARED_FROM_CHARS = 1024;
const CR = 13;

/** `encoded` remembers the long pieces. */
export function chunksOf(content: Content, encoded = new Map<string, Buffer>()): Buffer[] {
  if (typeof content === "string") return [Buffer.from(content)];
  if (!Array.isArray(content)) return [Buffer.from(content.buffer, content.byteOffset, content.length)];
  return content.filter(Boolean).map((piece) => {
    if (piece.length < SHARED_FROM_CHARS) return Buffer.from(piece);
    if (!encoded.has(piece)) encoded.set(piece, Buffer.from(piece));
    return encoded.get(piece) as Buffer;
  });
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
