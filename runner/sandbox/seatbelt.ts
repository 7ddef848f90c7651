import { wrapCommandWithSandboxMacOS } from "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js";
import { shellQuote } from "../../core/shell-quote.ts";
import { type Bounds, withoutNesting } from "../../targets/shared/sandbox.ts";

const DEVICES = ["/dev/stdout", "/dev/stderr", "/dev/null", "/dev/tty", "/dev/fd"];

/** The library's manager holds one policy for the whole process, and each step has its own. So its lower layer is used. */
export function underSeatbelt(bounds: Bounds, command: string[], temporary = "/tmp"): string[] {
  const { writable, readOnly, hidden } = withoutNesting(bounds);
  const line = wrapCommandWithSandboxMacOS({
    // The library points this variable at a folder that may not exist.
    command: ["env", `TMPDIR=${temporary}`, ...command].map(shellQuote).join(" "),
    needsNetworkRestriction: false,
    allowPty: true,
    readConfig: { denyOnly: [] },
    // Unlike the list above, this one takes no path for a glob.
    degradeToDenyPaths: hidden,
    writeConfig: { allowOnly: [...DEVICES, ...writable], denyWithinAllow: [...readOnly, ...hidden] },
  });
  return ["sh", "-c", line];
}
