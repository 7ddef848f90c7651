import { afterAll } from "vitest";
import { removeScratch } from "./project.ts";

const LARGE_HEAP = 200 * 2 ** 20;

afterAll(() => {
  removeScratch();
  // The next file would pay for this one's garbage each time that it starts a program.
  if (process.memoryUsage().heapTotal > LARGE_HEAP) gc();
});
