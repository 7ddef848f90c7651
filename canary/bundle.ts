/** The built files of one target, as they are on disk. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Report } from "../compiler/diagnostics/report.ts";
import { COMMON } from "../compiler/emit/emit.ts";
import { contentHash, LOCAL_MANIFEST, MANIFEST, readManifest } from "../compiler/write/manifest.ts";
import { unlessMissing, writeAtomically } from "../runtime-shim/disk.ts";
import { followLinks, relativeInside } from "../runtime-shim/guard/paths.ts";
import { digest } from "../runtime-shim/hash.ts";
import type { Driver } from "../targets/driver.ts";

export interface Bundle {
  files: { path: string; bytes?: Buffer; shared: boolean }[];
  hash: string;
}

/** Nothing if the target has not been built. */
export function readBundle(root: string, target: string): Bundle | undefined {
  const [committed, local] = [MANIFEST, LOCAL_MANIFEST].map((name) => readManifest(root, name, new Report()));
  const sharedIn = (manifest = committed): string[] =>
    Object.entries(manifest?.shared ?? {}).flatMap(([path, { entries }]) =>
      entries.some(({ owner }) => owner === target) ? path : [],
    );
  const owned = Object.entries(committed?.files ?? {}).filter(
    ([, { owners }]) => owners.includes(target) || owners.includes(COMMON),
  );
  if (!owned.some(([, { owners }]) => owners.includes(target))) return undefined;

  const read = (paths: string[], shared: boolean): Bundle["files"] =>
    paths
      .filter(
        (path) =>
          !path.split(/[/\\]/).includes("..") && relativeInside(root, followLinks(join(root, path))) !== undefined,
      )
      .map((path) => ({ path, shared, bytes: unlessMissing(() => readFileSync(join(root, path))) }));
  // The hash leaves out what differs between checkouts, so that a committed receipt holds for a teammate too.
  const hashed = [
    ...read(
      owned.map(([path]) => path),
      false,
    ),
    ...read(sharedIn(), true),
  ];
  const hash = digest(hashed.map(({ path, bytes }) => [path, bytes && contentHash(bytes)]));
  return { hash, files: [...hashed, ...read(sharedIn(local), true), ...read([MANIFEST], false)] };
}

function disarmed(driver: Driver, path: string, bytes: Buffer): string {
  try {
    return JSON.stringify(driver.disarm(path, JSON.parse(new TextDecoder().decode(bytes))));
  } catch {
    // What is not JSON here is not JSON to the host either, and the copy must show that.
    return "not JSON";
  }
}

export function copyBundle({ files }: Bundle, driver: Driver, to: string): void {
  for (const { path, bytes, shared } of files) {
    if (bytes) writeAtomically(join(to, path), shared ? disarmed(driver, path, bytes) : bytes);
  }
}
