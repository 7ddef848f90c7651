import type { Host } from "../shared/host.ts";
import { driver } from "./driver.ts";
import { emit } from "./emit.ts";

export const functionCalling: Host = {
  name: "function-calling",
  title: "Your own tool loop",
  caller: "observed",
  policy: { hookSettings: [], programs: [] },
  acceptsModel: () => true,
  vetField: (key) => (key === "description" ? "owned" : "passed"),
  mode: () => ({ mode: "native-tree", reason: "your loop starts the roles, and names each caller" }),
  enforcer: () => "shim",
  requirements: () => [
    {
      id: "loop",
      met: null,
      problem: "Only your own loop can ask the guard.",
      fix: "Call `guard` from .rolepack/function-calling/index.mjs before every tool call of your own.",
    },
  ],
  inProcess: true,
  emit,
  driver,
};
