/** A build notes what it is about to write, so that the next one knows what is its own if this one is killed. */
import { existsSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { isTemporary, listFolder } from "../../core/disk.ts";
import { tryParseJson } from "../../core/json.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import type { Change } from "./change.ts";
import { contentHash } from "./content.ts";
import type { Manifest } from "./manifest.ts";
import type { OutputTree } from "./output-tree.ts";

export const PENDING = `${ROLEPACK_DIR}/pending.json`;

interface Pending {
  /** The manifests that the build was going to write, without the files that are new or unchanged. */
  manifests: Manifest[];
  /** The hash that each changed file was to have, or null for its removal. */
  changed: Record<string, string | null>;
  created: string[];
}

export function pendingText(manifests: Manifest[], changes: Change[], unfinished: Set<string>): string {
  const changed = changes
    .filter(({ isNew }) => !isNew)
    .map(({ path, content }) => [path, content === undefined ? null : contentHash(content)] as const);
  const changedIn = ({ files }: Manifest): Manifest["files"] =>
    Object.fromEntries(changed.flatMap(([path]) => (files[path] ? [[path, files[path]]] : [])));
  const pending: Pending = {
    manifests: manifests.map((manifest) => ({ ...manifest, files: changedIn(manifest) })),
    changed: Object.fromEntries(changed),
    created: [...unfinished, ...changes.flatMap(({ path, isNew }) => (isNew ? path : []))],
  };
  return JSON.stringify(pending);
}

/** Version 0.1 kept caches here. Nothing reads them now, so they are removed whatever they hold. */
function oldCaches(tree: OutputTree, home: string): Change[] {
  const compiled = listFolder(join(home, "cache")).filter((name) => /^shell-.*\.bin$/.test(name));
  return [...compiled.map((name) => `cache/${name}`), "state/built.json"]
    .filter((name) => existsSync(join(home, name)))
    .flatMap((name): Change | [] => {
      const path = `${ROLEPACK_DIR}/${name}`;
      const existing = tree.inspect(path);
      return existing && !existing.linked ? { path, real: existing.real, action: "delete" } : [];
    });
}

/** Updates the manifests with what a killed build finished, and finds the files that earlier builds left behind. */
export function recover(tree: OutputTree, manifests: Manifest[]): { unfinished: Set<string>; leftovers: Change[] } {
  const note = tree.inspect(PENDING);
  const { changed = {}, created = [], manifests: intended = [] } = tryParseJson<Pending>(note?.bytes?.toString()) ?? {};
  const folders = new Map(note ? [[dirname(note.real), ROLEPACK_DIR]] : []);
  for (const [path, hash] of Object.entries(changed)) {
    const existing = tree.inspect(path);
    if (!existing) continue;
    folders.set(dirname(existing.real), posix.dirname(path));
    if ((existing.bytes ? contentHash(existing.bytes) : null) !== hash) continue;
    for (const [index, manifest] of manifests.entries()) {
      for (const kind of ["files", "shared", "blocks"] as const) {
        const record = intended[index]?.[kind][path];
        if (record) Object.assign(manifest[kind], { [path]: record });
        else delete manifest[kind][path];
      }
    }
  }
  const leftovers = [...folders].flatMap(([folder, path]) =>
    listFolder(folder)
      .filter(isTemporary)
      .map((name): Change => ({ path: `${path}/${name}`, real: join(folder, name), action: "delete" })),
  );
  if (note) leftovers.push(...oldCaches(tree, dirname(note.real)));
  return { unfinished: new Set(created.filter((path) => !manifests.some(({ files }) => files[path]))), leftovers };
}
