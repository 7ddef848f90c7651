/** A file on its way into a pack. */
import type { Report } from "../diagnostics/report.ts";
import type { Target } from "../target.ts";
import type { Imported } from "./documents.ts";
import type { Ledger } from "./ledger.ts";
import type { Listed } from "./listing.ts";
import type { Part } from "./places.ts";
import type { Plugin } from "./plugins.ts";

/** What every part of an import needs. */
export interface ImportContext {
  root: string;
  targets: Target[];
  ledger: Ledger;
  report: Report;
}

export interface Entry extends Listed {
  /** From the source's base. */
  name: string;
  /** From the project's root, as it is reported. */
  shown: string;
}

export type Kind = Part | "workflow" | "organisation" | "workspace" | "settings";

export interface Source extends Entry {
  kind: Kind;
  /** The host in whose own folder it lies. */
  host?: Target;
  /** The subfolder that holds the host's folder, with a last slash. */
  within?: string;
  /** Its path under the folder of its kind. */
  inner?: string;
  plugin?: Plugin;
}

export interface Found extends Source {
  document: Imported;
}

export function foldersIn(name: string): string[] {
  return name.split("/").slice(0, -1);
}
