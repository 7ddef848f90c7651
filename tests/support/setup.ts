import { afterAll } from "vitest";
import { replaceEnvironment } from "./in-process.ts";
import { ENV, removeScratch } from "./project.ts";

const LARGE_HEAP = 200 * 2 ** 20;
const TEST_SETTINGS = /^(?:VITEST.*|NODE_ENV|CI|TMPDIR|(?:FUZZ_)?(?:RUNS|SEED))$/;

// Code that runs in the worker, and the git that it starts, must not see the shell or the settings of whoever runs it.
if (process.env.ROLEPACK_HOST_TESTS !== "1") {
  const settings = Object.entries(process.env).filter(([name]) => TEST_SETTINGS.test(name));
  replaceEnvironment({ ...Object.fromEntries(settings), ...ENV });
}

afterAll(() => {
  removeScratch();
  // The next file would pay for this one's garbage each time that it starts a program.
  if (process.memoryUsage().heapTotal > LARGE_HEAP) gc();
});
