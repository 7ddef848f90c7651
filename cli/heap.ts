import { setFlagsFromString } from "node:v8";

/** A build keeps most of what it makes, so a larger young part of the heap costs up to 100 MiB, and gains no speed. */
export function keepYoungHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
}
