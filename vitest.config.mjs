import { existsSync, readFileSync, statfsSync } from "node:fs";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { templateModule } from "./scripts/templates.mjs";

const onHosts = process.env.ROLEPACK_HOST_TESTS === "1";

/** These take far longer than the rest. One that started late would leave the other core idle. */
const LONGEST = ["hosts/every-host", "runner/kills", "runner/run", "guard/fuzz", "crashes/build", "packs/bundled"];

class LongestFirst extends BaseSequencer {
  async sort(files) {
    const isLongest = ({ moduleId }) => Number(LONGEST.some((name) => moduleId.endsWith(`/${name}.test.ts`)));
    return (await super.sort(files)).sort((a, b) => isLongest(b) - isLongest(a));
  }
}

// Node starts a program by forking, which costs in proportion to the memory that it holds, and the tests start git
// some 20,000 times. With glibc, these settings make a worker hand back what it has freed.
Object.assign(process.env, {
  MALLOC_ARENA_MAX: "1",
  MALLOC_MMAP_THRESHOLD_: "65536",
  MALLOC_TRIM_THRESHOLD_: "131072",
});

/** A container's is often tiny, or does not let a script run from it. */
function hasUsableRamDisk() {
  const mounts = existsSync("/proc/mounts") ? readFileSync("/proc/mounts", "utf8") : "";
  if (!/ \/dev\/shm tmpfs /.test(mounts) || / \/dev\/shm tmpfs \S*noexec/.test(mounts)) return false;
  const { bavail, bsize } = statfsSync("/dev/shm");
  return bavail * bsize > 2 ** 30;
}

// Nearly every test makes a project and removes it. The host tests do so on a real disk.
if (!onHosts && !process.env.TMPDIR && hasUsableRamDisk()) process.env.TMPDIR = "/dev/shm";

/** Most code here runs too seldom to repay V8's optimiser. A later Node would not start with the first flag. */
const LESS_OPTIMISING = process.version.startsWith("v20.") ? ["--interrupt-budget=500000", "--no-turbo-inlining"] : [];

export default defineConfig({
  plugins: [{ name: "templates", load: (id) => (id.endsWith(".hbs") ? templateModule(id) : undefined) }],
  test: {
    include: [onHosts ? "tests/hosts/*.test.ts" : "tests/!(hosts|fixtures)/*.test.ts"],
    // On two cores, two more workers use the time in which the others wait for a disk, a timeout or a back-off.
    maxWorkers: onHosts ? 2 : 4,
    // No test mocks a module, so each worker loads the source once and not once for each file.
    isolate: false,
    execArgv: [...LESS_OPTIMISING, "--expose-gc", "--min-semi-space-size=16"],
    sequence: { sequencer: LongestFirst },
    testTimeout: onHosts ? 600_000 : 240_000,
    hookTimeout: 240_000,
    setupFiles: ["tests/support/setup.ts"],
  },
});
