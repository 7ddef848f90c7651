import { statSync } from "node:fs";
import type { Bounds } from "../../targets/shared/sandbox.ts";

/** Root keeps its rights over other users' files, as in a container with a mounted checkout, and loses the right to mount. */
const ROOT_RIGHTS = ["CAP_CHOWN", "CAP_DAC_OVERRIDE", "CAP_FOWNER"];

/** A device that cannot be opened makes a read fail. An empty file in its place could be copied or committed. */
function maskFor(path: string): string[] {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry) return [];
  return entry.isDirectory() ? ["--tmpfs", path, "--remount-ro", path] : ["--ro-bind", "/dev/null", path];
}

export function underBubblewrap({ writable, readOnly, hidden }: Bounds, command: string[]): string[] {
  // A later mount lies on top of an earlier one, so the innermost path decides.
  const mounts = [...writable, ...readOnly]
    .sort((a, b) => a.length - b.length)
    .flatMap((path) => [writable.includes(path) ? "--bind-try" : "--ro-bind-try", path, path]);
  const outermost = hidden.filter((path) => !hidden.some((other) => path.startsWith(`${other}/`)));
  return [
    ...["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid", "--proc", "/proc", "--cap-drop", "ALL"],
    ...(process.getuid?.() === 0 ? ROOT_RIGHTS.flatMap((right) => ["--cap-add", right]) : []),
    ...mounts,
    ...outermost.flatMap(maskFor),
    "--",
    ...command,
  ];
}
