import type { FileChange } from "../kernel/files.ts";
import { treesOfSides } from "./compare.ts";
import { sizesOf } from "./contents.ts";
import { git, records, type Store } from "./git.ts";
import { changesInside, isSubmodule } from "./submodules.ts";

export interface Patch {
  /** For each file, its name and how many lines it gained and lost. */
  summary: string[];
  text: string;
}

/** No driver or attribute of the project may choose what a reviewer is shown. */
function diff(store: Store, format: string[], from: string, to: string): string {
  const env = { GIT_DIR: store.gitDir, GIT_WORK_TREE: store.objects };
  const args = ["diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color", ...format, from, to];
  return git(store, args, { env, cwd: store.objects });
}

function verbFor({ before, after }: FileChange): string {
  return before === null ? "new, " : after === null ? "deleted, " : "";
}

function patchOfFiles(store: Store, changes: FileChange[], isWithheld: (path: string) => boolean): Patch {
  const sizes = sizesOf(
    store,
    changes.flatMap(({ before, after }) => [before, after]),
  );
  const isReadable = (version: string | null): boolean => !version || isSubmodule(version) || sizes.has(version);
  const reasonFor = ({ path, before, after }: FileChange): string | undefined => {
    if (isWithheld(path)) return "not shown, since reading it is gated";
    return isReadable(before) && isReadable(after) ? undefined : "not shown, since it is too large or no longer stored";
  };
  const shown = changes.filter((change) => !reasonFor(change));
  const notes = changes.flatMap((change) =>
    reasonFor(change) ? `${change.path} (${verbFor(change)}${reasonFor(change)})` : [],
  );
  const footer = notes.map((note) => `# ${JSON.stringify(note).slice(1, -1)}\n`).join("");
  if (shown.length === 0) return { summary: notes, text: footer };

  const [from, to] = treesOfSides(store, shown);
  const counts = new Map(
    records(diff(store, ["--numstat", "--no-renames", "-z"], from, to)).map((line) => {
      const [added, removed, ...name] = line.split("\t");
      return [name.join("\t"), added === "-" ? "binary" : `+${added} -${removed}`];
    }),
  );
  const summary = shown.map((change) => `${change.path} (${verbFor(change)}${counts.get(change.path)})`);
  return { summary: [...summary, ...notes], text: diff(store, ["--patch", "--find-renames"], from, to) + footer };
}

export function joinPatches(patches: Patch[]): Patch {
  return { summary: patches.flatMap(({ summary }) => summary), text: patches.map(({ text }) => text).join("") };
}

/** A file that `isWithheld` is named, and its content is left out. A submodule is followed by what changed in it. */
export function patchOf(store: Store, changes: FileChange[], isWithheld: (path: string) => boolean): Patch {
  const insides = changes.flatMap((change) => changesInside(store, change) ?? []);
  return joinPatches([
    patchOfFiles(store, changes, isWithheld),
    ...insides.map((inside) => patchOfFiles(inside.store, inside.changes, isWithheld)),
  ]);
}
