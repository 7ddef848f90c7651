/** Puts a command into this system's sandbox, and checks that one can start. */
import { spawnSync } from "node:child_process";
import { findProgram } from "../../canary/host.ts";
import { refuse } from "../../core/refusal.ts";
import { type Bounds, missingPackages } from "../../targets/shared/sandbox.ts";
import type { Setup } from "../setup.ts";
import { underBubblewrap } from "./bubblewrap.ts";
import { underSeatbelt } from "./seatbelt.ts";

const NO_BOUNDS: Bounds = { writable: [], readOnly: [], hidden: [], network: { denied: [] } };
const OR_OFF = "To run without a sandbox, put `sandbox: off` in the config.";

export function isContained({ ir }: Pick<Setup, "ir">): boolean {
  return ir.sandbox !== "off";
}

export function contain({ env }: Setup, bounds: Bounds, command: string[]): string[] {
  return process.platform === "darwin" ? underSeatbelt(bounds, command, env.TMPDIR) : underBubblewrap(bounds, command);
}

/** `programs` are what a host's own sandbox needs on Linux, besides bubblewrap. */
export function requireSandbox(setup: Setup, who: string, programs: string[] = []): void {
  if (!isContained(setup)) return;
  const missing = missingPackages(programs, (name) => !!findProgram(name, setup.env.PATH));
  if (missing.length > 0)
    refuse(
      "run-unready",
      `${who} runs in a sandbox, which needs ${missing.join(" and ")}.`,
      `install that, as with \`apt install ${missing.join(" ")}\`. ${OR_OFF}`,
    );
  const [program = "", ...args] = contain(setup, NO_BOUNDS, ["/bin/sh", "-c", ":"]);
  const { status, stderr, error } = spawnSync(program, args, { env: setup.env, encoding: "utf8" });
  if (status !== 0)
    refuse(
      "run-unready",
      `${who} runs in a sandbox, and none can start here (${
        String(stderr || error)
          .trim()
          .split("\n")[0]
      }).`,
      `install a bubblewrap that may create user namespaces. Ubuntu 24.04 and most containers forbid that until an administrator allows it. ${OR_OFF}`,
    );
}
