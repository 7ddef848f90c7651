import { setFlagsFromString } from "node:v8";

/** A build keeps most of what it makes, so a larger young part of the heap costs up to 100 MiB, and gains no speed. */
export function keepYoungHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
}

/** Node's `fetch` parses HTTP in WebAssembly, and optimizing that costs more than a run's few requests can win back. */
export function leaveWasmUnoptimized(): void {
  setFlagsFromString("--liftoff-only");
}
