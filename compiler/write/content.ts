import { createHash } from "node:crypto";
import type { Content } from "../target.ts";

/** What an emitter returned, or the same as a list of encoded pieces. */
export type FileContent = Content | Buffer[];

const CARRIAGE_RETURN = 13;
const LONG_TEXT = 1024;

function chunksOf(content: FileContent): Uint8Array[] {
  return [content].flat().map((piece) => (typeof piece === "string" ? Buffer.from(piece) : piece));
}

/** Returns an encoder that remembers long pieces, so that a role's body is encoded once for all targets. */
export function sharedEncoder(): (content: Content) => FileContent {
  const encoded = new Map<string, Buffer>();
  const encode = (text: string): Buffer => {
    const bytes = encoded.get(text) ?? Buffer.from(text);
    if (text.length >= LONG_TEXT) encoded.set(text, bytes);
    return bytes;
  };
  return (content) => (Array.isArray(content) ? content.map(encode) : content);
}

export function toBytes(content: FileContent): Buffer {
  return Buffer.concat(chunksOf(content));
}

/** CRLF hashes like LF, because git may convert line ends on checkout. */
export function contentHash(content: FileContent): string {
  const hash = createHash("sha256");
  const chunks = chunksOf(content);
  if (chunks.some((chunk) => chunk.includes(CARRIAGE_RETURN)))
    hash.update(Buffer.concat(chunks).toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  else for (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}
