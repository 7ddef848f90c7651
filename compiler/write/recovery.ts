/** A build notes what it is about to write, so that the next one knows what is its own if this one is killed. */
import { dirname, join, posix } from "node:path";
import { isTemporary, listFolder } from "../../core/disk.ts";
import { tryParseJson } from "../../core/json.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { contentHash, hashOfChunks } from "./content.ts";
import type { Ground } from "./ground.ts";
import type { Manifest } from "./manifest.ts";
import type { Change } from "./plan.ts";

export const PENDING = `${ROLEPACK_DIR}/pending.json`;

interface Pending {
  /** As they were to be, without the files that are new or stay as they are. */
  manifests: Manifest[];
  /** The hash that each changed file was to have, or null for its removal. */
  changed: Record<string, string | null>;
  created: string[];
}

export function pendingText(manifests: Manifest[], changes: Change[], unfinished: Set<string>): string {
  const changed = changes.flatMap(({ path, content, isNew }) =>
    isNew || typeof content === "function"
      ? []
      : [
          [
            path,
            content === undefined ? null : Array.isArray(content) ? hashOfChunks(content) : contentHash(content),
          ] as const,
        ],
  );
  const changedIn = ({ files }: Manifest): Manifest["files"] =>
    Object.fromEntries(changed.flatMap(([path]) => (files[path] ? [[path, files[path]]] : [])));
  const pending: Pending = {
    manifests: manifests.map((manifest) => ({ ...manifest, files: changedIn(manifest) })),
    changed: Object.fromEntries(changed),
    created: [...unfinished, ...changes.flatMap(({ path, isNew }) => (isNew ? path : []))],
  };
  return JSON.stringify(pending);
}

/** Brings the manifests up to what a killed build got done. */
export function recover(ground: Ground, manifests: Manifest[]): { unfinished: Set<string>; litter: Change[] } {
  const note = ground.inspect(PENDING);
  const { changed = {}, created = [], manifests: intended = [] } = tryParseJson<Pending>(note?.bytes?.toString()) ?? {};
  const folders = new Map(note ? [[dirname(note.real), ROLEPACK_DIR]] : []);
  for (const [path, hash] of Object.entries(changed)) {
    const place = ground.inspect(path);
    if (!place) continue;
    folders.set(dirname(place.real), posix.dirname(path));
    if ((place.bytes ? contentHash(place.bytes) : null) !== hash) continue;
    for (const [index, manifest] of manifests.entries()) {
      for (const kind of ["files", "shared", "blocks"] as const) {
        const record = intended[index]?.[kind][path];
        if (record) Object.assign(manifest[kind], { [path]: record });
        else delete manifest[kind][path];
      }
    }
  }
  const litter = [...folders].flatMap(([folder, path]) =>
    listFolder(folder)
      .filter(isTemporary)
      .map((name): Change => ({ path: `${path}/${name}`, real: join(folder, name), action: "delete" })),
  );
  return { unfinished: new Set(created.filter((path) => !manifests.some(({ files }) => files[path]))), litter };
}
