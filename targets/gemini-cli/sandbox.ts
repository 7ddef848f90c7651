/** Gemini CLI's own sandbox for tools. It hides `.env` files by itself, and has no setting for a path or a domain. */
import { type ChatSandbox, noReadRules } from "../../compiler/emit/sandbox.ts";
import type { Ir } from "../../compiler/ir.ts";
import type { BlockOutput, Entry } from "../../compiler/target.ts";

export function chatSandbox(ir: Ir): ChatSandbox {
  return {
    file: ".gemini/settings.json",
    writesCaches: false,
    reads: noReadRules(ir),
    network: { denied: [], otherwise: "asks" },
  };
}

export function sandboxEntries({ sandbox }: Ir): Entry[] {
  return sandbox === "on" ? [{ at: ["security", "toolSandboxing"], value: true }] : [];
}

/** The sandbox makes this file if it is missing, and that would count as the change of whoever ran the first command. */
export function sandboxFiles({ sandbox }: Ir): BlockOutput[] {
  return sandbox === "on" ? [{ path: ".geminiignore", block: "# Gemini CLI's sandbox needs this file.\n" }] : [];
}
