/** A build notes what it is about to write, so that the next one knows what is its own if this one is killed. */
import { dirname, join, posix } from "node:path";
import { isTemporary, listFolder } from "../../runtime-shim/disk.ts";
import { parseOrNothing } from "../../runtime-shim/journal/stream.ts";
import { HOME } from "../../runtime-shim/project.ts";
import { contentHash } from "./content.ts";
import type { Ground } from "./ground.ts";
import type { Manifest } from "./manifest.ts";
import type { Change } from "./plan.ts";

export const PENDING = `${HOME}/pending.json`;

interface Pending {
  manifests: (Manifest | null)[];
  /** The hash that each changed file was to have. A whole file's is in its manifest, and null stands for its removal. */
  written: Record<string, string | true | null>;
}

export function pendingText(manifests: (string | undefined)[], changes: Change[]): string {
  const written = changes.map(({ path, content }) => [
    path,
    content === undefined ? null : Array.isArray(content) || contentHash(content),
  ]);
  return `{"manifests":[${manifests.map((text) => text ?? "null")}],"written":${JSON.stringify(Object.fromEntries(written))}}`;
}

/** Brings the manifests up to what a killed build got done. */
export function recover(ground: Ground, manifests: Manifest[]): { unfinished: Set<string>; litter: Change[] } {
  const pending = parseOrNothing<Pending>(ground.inspect(PENDING)?.bytes?.toString());
  const unfinished = new Set<string>();
  const folders = new Map<string, string>();
  for (const [path, intended] of Object.entries(pending?.written ?? {})) {
    const place = ground.inspect(path);
    if (!place) continue;
    folders.set(dirname(place.real), posix.dirname(path));
    const isDone =
      (place.bytes ? contentHash(place.bytes) : null) ===
      (intended === true ? pending?.manifests[0]?.files[path]?.hash : intended);
    if (!isDone && intended === true && !manifests[0]?.files[path]) unfinished.add(path);
    for (const [index, manifest] of isDone ? manifests.entries() : []) {
      for (const kind of ["files", "shared", "blocks"] as const) {
        const record = pending?.manifests[index]?.[kind][path];
        if (record) Object.assign(manifest[kind], { [path]: record });
        else delete manifest[kind][path];
      }
    }
  }
  const home = ground.inspect(PENDING);
  if (home) folders.set(dirname(home.real), HOME);
  const litter = [...folders].flatMap(([folder, path]) =>
    listFolder(folder)
      .filter(isTemporary)
      .map((name): Change => ({ path: `${path}/${name}`, real: join(folder, name), action: "delete" })),
  );
  return { unfinished, litter };
}
