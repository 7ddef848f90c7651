import { once } from "node:events";
import { join } from "node:path";
import { watch } from "chokidar";
import { configFilesIn } from "../compiler/load/config.ts";
import { PACK_PARTS } from "../compiler/lower/lower.ts";
import type { BuildResult } from "../index.ts";

/** Editors save in several steps. */
const SETTLE_MS = 100;

/** Builds now and after every change to the config or a pack, until `signal` aborts. An error does not end it. */
export async function watchAndBuild(build: () => BuildResult, signal: AbortSignal): Promise<void> {
  const watcher = watch([], { ignoreInitial: true, followSymlinks: false, ignored: /[/\\](?:\.git|\.rolepack)[/\\]/ });
  const watched = new Set<string>();
  const rebuild = (): void => {
    const { root, folders } = build();
    // A pack at the project's root shares it with the work, so only its own parts are watched.
    const parts = folders.flatMap((folder) =>
      folder === root ? PACK_PARTS.map((part) => join(folder, part)) : folder,
    );
    for (const path of [...configFilesIn(root).map((name) => join(root, name)), ...parts]) {
      if (!watched.has(path)) watcher.add(path);
      watched.add(path);
    }
  };
  let timer: NodeJS.Timeout | undefined;
  const schedule = (): void => {
    clearTimeout(timer);
    timer = setTimeout(rebuild, SETTLE_MS);
  };
  // Once more when the watch is set, for a change that was saved in between.
  watcher.on("all", schedule).on("ready", schedule);
  rebuild();
  await once(signal, "abort");
  clearTimeout(timer);
  await watcher.close();
}
