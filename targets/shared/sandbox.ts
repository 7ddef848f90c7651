/** What the hosts' sandbox settings have in common. */
import type { NetworkRules } from "../../compiler/emit/sandbox.ts";
import type { Entry } from "../../compiler/target.ts";
import { relativeInside } from "../../core/paths.ts";

/** What a contained process may do on this machine. Every path is real, and the innermost one decides. */
export interface Bounds {
  writable: string[];
  readOnly: string[];
  /** These can be neither read nor written. */
  hidden: string[];
  network: NetworkRules;
}

/** For a sandbox in which a denial always wins. What lies around a read-only folder with a writable part is given up. */
export function withoutNesting(bounds: Bounds): Bounds {
  const holdsAny = (folder: string, paths: string[]): boolean =>
    paths.some((path) => relativeInside(folder, path) !== undefined);
  const nesting = bounds.readOnly.filter((folder) => holdsAny(folder, bounds.writable));
  return {
    ...bounds,
    writable: bounds.writable.filter((folder) => !holdsAny(folder, nesting)),
    readOnly: bounds.readOnly.filter((folder) => !nesting.includes(folder)),
  };
}

/** A host reads a path such as `app/[id]/.env` as a glob, and would find nothing. With `?` in those places it finds the file. */
export function asGlob(path: string): string {
  return path.replace(/[*[\]{}\\]/g, "?");
}

/** A host names a whole folder by the folder alone. */
export function withoutContents(glob: string): string {
  return glob.replace(/\/\*\*$/, "");
}

/** Items of a list that the user may add to. */
export function itemsAt(at: string[], values: string[]): Entry[] {
  return values.map((value) => ({ at, value, item: true }));
}

/** How `verify` shows that a host's sandbox holds in chats. */
export interface SandboxProof {
  /** The dotted keys of its settings that decide the matter, and start none of the user's programs. */
  kept: string[];
  /** The arguments for a conversation, if the driver's own switch the sandbox off. */
  chat?(prompt: string): string[];
}

/** Returns the packages that a sandbox lacks here. macOS needs none. */
export function missingPackages(programs: string[], isInstalled: (program: string) => boolean): string[] {
  const needed = process.platform === "darwin" ? [] : ["bwrap", ...programs];
  return needed.filter((name) => !isInstalled(name)).map((name) => (name === "bwrap" ? "bubblewrap" : name));
}
