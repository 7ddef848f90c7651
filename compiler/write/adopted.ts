/** The project's own files that an import took into the pack. A build replaces them, and `clean` brings them back. */
import { join } from "node:path";
import { readText } from "../../core/disk.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { messageOf } from "../../core/refusal.ts";
import type { Report } from "../diagnostics/report.ts";
import { jsonFile } from "../emit/formats.ts";
import type { FileOutput } from "../target.ts";

const IMPORTED = `${ROLEPACK_DIR}/imported.json`;

export type Adopted = Record<string, { target: string; hash: string }>;

export interface AdoptedFiles {
  files: Adopted;
  /** Links in hosts' folders, with where each leads. */
  links: Record<string, { target: string; to: string }>;
  /** Files that a link leads to, which no build writes while they are there. */
  kept: string[];
}

/** Returns no file if nothing is added. */
export function adoptionRecord(before: AdoptedFiles, added: AdoptedFiles): FileOutput[] {
  const record = {
    format: 1,
    files: { ...before.files, ...added.files },
    links: { ...before.links, ...added.links },
    kept: [...new Set([...before.kept, ...added.kept])],
  };
  return Object.values(added).some((part) => Object.keys(part).length > 0) ? [jsonFile(IMPORTED, record)] : [];
}

export function readAdoptedFiles(root: string, report: Report): AdoptedFiles {
  try {
    const { files, links, kept = [] } = JSON.parse(readText(join(root, IMPORTED)) ?? "{}");
    return { files: { ...files }, links: { ...links }, kept: [...kept] };
  } catch (error) {
    report.add("manifest-invalid", IMPORTED, { reason: messageOf(error) });
    return { files: {}, links: {}, kept: [] };
  }
}

export function readAdopted(root: string, report: Report): Adopted {
  return readAdoptedFiles(root, report).files;
}

export function backupName(path: string, hash: string): string {
  return `${ROLEPACK_DIR}/backups/${path}.${hash.slice(0, 8)}`;
}
