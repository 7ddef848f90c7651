import type { FileContent } from "./content.ts";

/** One file to write or remove. */
export interface Change {
  /** The path from the project's root. */
  path: string;
  /** Absolute, with links resolved. */
  real: string;
  action: "create" | "change" | "delete";
  content?: FileContent;
  /** It is a link that leads there, and has no content. */
  linkTo?: string;
  mode?: number;
  /** The file differs between checkouts, so `--check` ignores it. */
  local?: boolean;
  /** The file did not exist and is written in place. If the build is killed, the next one replaces what is there. */
  isNew?: boolean;
}
