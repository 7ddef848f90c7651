/** What the generated module's `dispatch`, `guard` and `report` call. None of them throws. */
import * as shim from "../../runtime-shim/adapter-api.ts";
import { type Answer, adapter, type Role } from "./hook.ts";

export function dispatch(root: string, caller: Role, name: string, args: unknown): Answer {
  return shim.runPipeline(adapter, { caller, event: { kind: "operation", name, args } }, { root });
}

export function guard(root: string, caller: Role, action: shim.ToolInput | undefined): Answer {
  const tool = { name: String(action?.kind), input: action, id: shim.randomToken() };
  return shim.runPipeline(adapter, { caller, event: { kind: "tool-call", tool } }, { root });
}

export function report(root: string, caller: Role, id: string, output?: string): Answer {
  const event: shim.HookEvent = {
    kind: "tool-result",
    tool: { name: undefined, id },
    output: () => output,
    child: { running: false },
  };
  return shim.runPipeline(adapter, { caller, event }, { root });
}
