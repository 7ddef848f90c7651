import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { isMissing, listFolder, unlessMissing, writeAtomically } from "../../core/disk.ts";
import { fileNameFor } from "../journal/bindings.ts";
import { createExclusively, readPublished } from "../journal/exclusive.ts";
import type { Project } from "../project.ts";

const LIFETIME_MS = 30 * 86_400_000;

/** What the pipeline must remember between hooks, such as who started whom. It outlives the loss of the state folder. */
export class Notes {
  private readonly folder: string;

  constructor(project: Project, host: string) {
    this.folder = join(project.witnessDir, `.${host}`);
  }

  get(key: string): string | undefined {
    return isMissing(this.folder) ? undefined : readPublished(join(this.folder, fileNameFor(key)));
  }

  set(key: string, value: string): void {
    writeAtomically(join(this.folder, fileNameFor(key)), value);
    for (const path of listFolder(this.folder).map((name) => join(this.folder, name))) {
      if (unlessMissing(() => Date.now() - statSync(path).mtimeMs > LIFETIME_MS))
        rmSync(path, { force: true, recursive: true });
    }
  }

  /** Returns false if the key is taken. */
  claim(key: string, value: string): boolean {
    mkdirSync(this.folder, { recursive: true });
    return createExclusively(join(this.folder, fileNameFor(key)), value);
  }

  drop(key: string): void {
    rmSync(join(this.folder, fileNameFor(key)), { force: true, recursive: true });
  }
}
