/** What a host's adapter may use. In a build this is `.rolepack/shim.cjs`, and each adapter is a part beside it. */
export { readText } from "../core/disk.ts";
export { digest, randomToken } from "../core/hash.ts";
export { refuse, wordRefusal } from "../core/refusal.ts";
export { roleAskedFor } from "./hook/agents.ts";
export { isOperation, toolDefinitions } from "./hook/engine.lazy.ts";
export type * from "./hook/events.ts";
export { runPipeline } from "./hook/pipeline.ts";
export * from "./hook/tools.ts";
export { isPowerShell, usesPowerShell } from "./host-shell.ts";
export { handInOf } from "./kernel/views/hand-in.ts";
