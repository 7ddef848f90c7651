/** Publishes whole content under a name, only if that name is free. */
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { errorCode, readText, temporaryBeside } from "../../core/disk.ts";

const NO_HARD_LINKS = ["EPERM", "ENOTSUP", "EOPNOTSUPP", "ENOSYS", "EMLINK", "EXDEV", "EACCES", "EISDIR"];
const INSIDE = "content";

/** Renaming a folder onto one that is not empty fails, so it is as exclusive and as atomic as a link. */
function publishAsFolder(file: string, path: string): boolean {
  const folder = temporaryBeside(path);
  try {
    mkdirSync(folder);
    renameSync(file, join(folder, INSIDE));
    renameSync(folder, path);
    return true;
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    if (existsSync(path)) return false;
    throw error;
  }
}

export function createExclusively(path: string, content: string): boolean {
  const temporary = temporaryBeside(path);
  const file = openSync(temporary, "wx");
  try {
    try {
      writeFileSync(file, content);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    linkSync(temporary, path);
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    if (NO_HARD_LINKS.includes(errorCode(error) ?? "") && (error as NodeJS.ErrnoException).syscall === "link")
      return publishAsFolder(temporary, path);
    throw error;
  } finally {
    rmSync(temporary, { force: true });
  }
}

export function readPublished(path: string): string | undefined {
  try {
    return readText(path);
  } catch (error) {
    if (errorCode(error) === "EISDIR") return readText(join(path, INSIDE));
    throw error;
  }
}
