/** A target's receipt stores evidence. Its status is derived from that evidence each time it is read. */
import { join } from "node:path";
import { readText, writeAtomically } from "../core/disk.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import type { Status } from "../runtime-shim/records/receipt.ts";
import { CHECKS, type Check } from "./checks.ts";
import type { ToolComparison } from "./offered-tools.ts";

const RECEIPT_FORMAT = 1;

export interface Evidence extends Partial<ToolComparison> {
  target: string;
  /** Set if this is about the team's plugin, and not about its build. */
  plugin?: true;
  bundleHash: string | null;
  hostVersion: string | null;
  checks: Check[];
  /** Documented payloads put to the built hook, where the host cannot be driven. They can fail a receipt, but verify none. */
  structural?: Check[];
  /** Why the host was not driven to the end. */
  obstacle?: string;
}

export interface TargetReceipt extends Evidence {
  status: Status;
  reason?: string;
  /** The host's version now, if the receipt was only read. */
  installedVersion?: string;
}

/** The build and the host as they are now, which stored evidence is compared with. */
export interface CurrentState extends Pick<Evidence, "bundleHash" | "hostVersion" | "obstacle"> {
  /** Why even a build that passes every check is not to be relied on. */
  doubt?: string;
  /** A fault in the project's settings that switches enforcement off, whatever the evidence says. */
  fault?: string;
}

function receiptPath(root: string, { target, plugin }: Pick<Evidence, "target" | "plugin">): string {
  return join(root, ROLEPACK_DIR, "receipts", `${target}${plugin ? ".plugin" : ""}.json`);
}

export function readEvidence(root: string, target: string, plugin?: true): Evidence | undefined {
  try {
    const { format, bundleHash, hostVersion, checks, structural, obstacle, modes, untriedModes, unknownTools } =
      JSON.parse(readText(receiptPath(root, { target, plugin })) ?? "");
    return format === RECEIPT_FORMAT && checks.every(({ id }: Check) => id)
      ? { target, plugin, bundleHash, hostVersion, checks, structural, obstacle, modes, untriedModes, unknownTools }
      : undefined;
  } catch {
    // An unreadable receipt proves nothing, just as a missing one.
    return undefined;
  }
}

export function judgeEvidence(evidence: Evidence, present: CurrentState): TargetReceipt {
  const { checks, bundleHash, hostVersion } = evidence;
  const pending = (reason: string): TargetReceipt => ({ ...evidence, status: "pending", reason });
  const failed = [...checks, ...(evidence.structural ?? [])].filter(({ passed }) => passed === false);
  const isCurrent = bundleHash === present.bundleHash && hostVersion === present.hostVersion;
  if (present.fault) return { ...evidence, status: "failed", reason: present.fault };
  if (isCurrent && failed.length > 0)
    return {
      ...evidence,
      status: "failed",
      reason: failed.flatMap(({ id, failures = [id] }) => failures.slice(0, 3)).join("; "),
    };
  const obstacle = present.obstacle ?? evidence.obstacle;
  if (obstacle) return pending(obstacle);
  if (bundleHash !== present.bundleHash)
    return pending(`the ${evidence.plugin ? "plugin" : "build"} has changed since it was verified`);
  if (hostVersion !== present.hostVersion) return pending(`the host is now ${present.hostVersion}`);
  const isComplete =
    CHECKS.every((id) => checks.some((check) => check.id === id)) &&
    checks.some(({ id, passed }) => id === "allowed-delegation" && passed);
  if (!isComplete) return pending("the receipt lacks checks");
  return present.doubt ? pending(present.doubt) : { ...evidence, status: "verified" };
}

export function writeReceipt(root: string, receipt: TargetReceipt): void {
  writeAtomically(receiptPath(root, receipt), `${JSON.stringify({ format: RECEIPT_FORMAT, ...receipt }, null, 2)}\n`);
}
