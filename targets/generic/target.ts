import type { Host } from "../shared/host.ts";
import { emit } from "./emit.ts";
import { importer } from "./importer.ts";

export const generic: Host = {
  name: "generic",
  title: "Any agent with a shell",
  caller: "claimed",
  policy: { hookSettings: [], programs: [] },
  acceptsModel: () => false,
  vetField: () => "dropped",
  mode: () => ({ mode: "sequential-handoff", reason: "one agent plays each role in turn, through the command line" }),
  // With no hook, the shim sees only what it is told. It keeps the record true, and cannot stop the work itself.
  enforcer: (kind) => (kind === "lifecycle" ? "shim" : "prompt"),
  requirements: () => [],
  importer,
  emit,
};
