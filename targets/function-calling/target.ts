import type { Target } from "../../compiler/target.ts";
import { emit } from "./emit.ts";

export const functionCalling: Target = {
  name: "function-calling",
  policy: { hookSettings: [], programs: [] },
  acceptsModel: () => true,
  vetField: (key) => (key === "description" ? "owned" : "passed"),
  mode: () => ({ mode: "native-tree", reason: "your loop starts the roles, and names each caller" }),
  enforcer: () => "shim",
  setup: "Call `guard` from .rolepack/function-calling/index.mjs before every tool call of your own.",
  emit,
};
