/** Reads what stored versions hold. */
import type { Version } from "../kernel/files.ts";
import { idOf } from "./compare.ts";
import { git, gitBytes, type Store } from "./git.ts";

/** The size of each version that can be read. A very large file, a submodule or a pruned version is not among them. */
export function sizesOf(store: Store | string, versions: Version[]): Map<string, number> {
  const wanted = [...new Set(versions.flatMap((version) => version ?? []))];
  if (wanted.length === 0) return new Map();
  const lines = git(store, ["cat-file", "--batch-check"], {
    input: wanted.map((version) => `${idOf(version)}\n`).join(""),
  }).split("\n");
  return new Map(
    wanted.flatMap((version, index): [string, number][] => {
      const [, type, size] = (lines[index] ?? "").split(" ");
      return type === "blob" ? [[version, Number(size)]] : [];
    }),
  );
}

/** The contents of the versions that have at most `limit` bytes. */
export function contentsOf(store: Store | string, versions: Version[], limit: number): Map<string, Buffer> {
  const wanted = [...sizesOf(store, versions)].filter(([, size]) => size <= limit);
  if (wanted.length === 0) return new Map();
  const output = gitBytes(store, ["cat-file", "--batch"], {
    input: wanted.map(([version]) => `${idOf(version)}\n`).join(""),
  });
  let end = -1;
  return new Map(
    wanted.map(([version, size]) => {
      const start = output.indexOf("\n", end + 1) + 1;
      end = start + size;
      return [version, output.subarray(start, end)];
    }),
  );
}
