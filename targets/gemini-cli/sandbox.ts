/** Gemini CLI's own sandbox for tools. It hides `.env` files by itself, and has no setting for a path or a domain. */
import { type ChatSandbox, noReadRules } from "../../compiler/emit/sandbox.ts";
import type { Ir } from "../../compiler/ir.ts";
import type { BlockOutput, Entry } from "../../compiler/target.ts";

export const SANDBOX_VARIABLE = "ROLEPACK_CHAT_SANDBOX";

export function chatSandbox(ir: Ir): ChatSandbox {
  return {
    file: ".gemini/settings.json",
    writesCaches: false,
    reads: noReadRules(ir),
    network: { denied: [], otherwise: "asks" },
  };
}

/** This sandbox cannot start inside that of a run, and the host has no flag to switch it off. Its settings can name a variable. */
export function sandboxEntries({ sandbox, unattended: { providers, routes } }: Ir): Entry[] {
  const isRouted = Object.values(routes).some((name) => providers[name]?.host === "gemini-cli");
  const value = isRouted ? `\${${SANDBOX_VARIABLE}:-true}` : true;
  return sandbox === "on" ? [{ at: ["security", "toolSandboxing"], value }] : [];
}

/** The sandbox makes this file if it is missing, and that would count as the change of whoever ran the first command. */
export function sandboxFiles({ sandbox }: Ir): BlockOutput[] {
  return sandbox === "on" ? [{ path: ".geminiignore", block: "# Gemini CLI's sandbox needs this file.\n" }] : [];
}
