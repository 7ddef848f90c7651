import {
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { randomToken } from "./hash.ts";

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Runs a file operation for which "nothing is there" is an answer. Every other error is thrown. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Spares a hook the making of an error, where a file is most often not there. */
export function isMissing(path: string): boolean {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false })) === undefined;
}

/** A pipe in a file's place would hang the hook, and several hosts then allow the call. */
export const WITHOUT_WAITING = constants.O_RDONLY | constants.O_NONBLOCK;

export function readText(path: string): string | undefined {
  return unlessMissing(() => readFileSync(path, { encoding: "utf8", flag: WITHOUT_WAITING as unknown as string }));
}

export function readStart(path: string, bytes: number): string | undefined {
  const file = unlessMissing(() => openSync(path, WITHOUT_WAITING));
  if (file === undefined) return undefined;
  try {
    const buffer = Buffer.alloc(bytes);
    return buffer.toString("utf8", 0, readSync(file, buffer));
  } finally {
    closeSync(file);
  }
}

export function listFolder(path: string): string[] {
  return unlessMissing(() => readdirSync(path)) ?? [];
}

export function temporaryBeside(path: string): string {
  return join(dirname(path), `.${basename(path).slice(0, 40)}.${randomToken()}.tmp`);
}

export function isTemporary(name: string): boolean {
  return /^\..*\.[0-9a-f]{16}\.tmp$/.test(name);
}

/** A reader finds the old content or the new, never a part. */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = temporaryBeside(path);
  try {
    writeFileSync(temporary, content, { mode });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
