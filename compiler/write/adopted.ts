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

export function adoptionRecord(files: Adopted): FileOutput[] {
  return Object.keys(files).length > 0 ? [jsonFile(IMPORTED, { format: 1, files })] : [];
}

export function readAdopted(root: string, report: Report): Adopted {
  try {
    return { ...JSON.parse(readText(join(root, IMPORTED)) ?? "{}").files };
  } catch (error) {
    report.add("manifest-invalid", IMPORTED, { reason: messageOf(error) });
    return {};
  }
}

export function backupName(path: string, hash: string): string {
  return `${ROLEPACK_DIR}/backups/${path}.${hash.slice(0, 8)}`;
}
