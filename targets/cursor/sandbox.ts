/** Cursor's own sandbox, as its `sandbox.json` reference describes it. No key there denies a path. */
import { type ChatSandbox, networkRulesOf, noReadRules } from "../../compiler/emit/sandbox.ts";
import type { Ir } from "../../compiler/ir.ts";
import type { SharedOutput } from "../../compiler/target.ts";
import { itemsAt } from "../shared/sandbox.ts";

/** The host points the package managers at a cache of its own. */
export function chatSandbox(ir: Ir): ChatSandbox {
  return {
    file: ".cursor/sandbox.json",
    writesCaches: true,
    reads: noReadRules(ir),
    network: { ...networkRulesOf(ir), otherwise: "blocks" },
  };
}

export function sandboxFiles(ir: Ir): SharedOutput[] {
  if (ir.sandbox !== "on") return [];
  const { file, network } = chatSandbox(ir);
  const entries = [
    { at: ["type"], value: "workspace_readwrite" },
    { at: ["enableSharedBuildCache"], value: true },
    ...(network.only ? [{ at: ["networkPolicy", "default"], value: "deny" }] : []),
    ...itemsAt(["networkPolicy", "allow"], network.only ?? []),
    ...itemsAt(["networkPolicy", "deny"], network.denied),
  ];
  return [{ path: file, entries }];
}
