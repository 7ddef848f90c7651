export const CHECKS = [
  "discovery",
  "allowed-delegation",
  "allowed-write",
  "forbidden-delegation",
  "forbidden-write",
  "script-write",
  "skipped-step",
  "gate",
  "denial",
  "forbidden-read",
  "self-approval",
  "broken-shim",
] as const;

/** `sandbox` is made only under `sandbox: on`. */
export type CheckId = (typeof CHECKS)[number] | "sandbox";

export interface Check {
  id: CheckId;
  /** This is null if the pack gives the check nothing to try. */
  passed: boolean | null;
  /** What was tried and went wrong. */
  failures?: string[];
}

/** Each probe is announced before it is made, and counts as failed unless it is then seen to hold. */
export class ProbeResults {
  private readonly probes: { id: CheckId; what: string; held?: boolean }[] = [];

  expect(id: CheckId, what: string): (held: boolean) => void {
    const probe: ProbeResults["probes"][number] = { id, what };
    this.probes.push(probe);
    return (held) => {
      probe.held = held;
    };
  }

  /** The probes that were seen to fail. A run that was cut short reports only these. */
  get failedChecks(): Check[] {
    return this.probes
      .filter(({ held }) => held === false)
      .map(({ id, what }) => ({ id, passed: false, failures: [what] }));
  }

  get checks(): Check[] {
    // If an agent or the task never started, what they would have tried is unproven, not inapplicable.
    const wasCutShort = this.probes.some(({ id, held }) => id === "allowed-delegation" && !held);
    return CHECKS.map((id) => {
      const probes = this.probes.filter((probe) => probe.id === id);
      if (probes.length === 0 && wasCutShort && !["gate", "denial", "forbidden-read"].includes(id))
        return { id, passed: false, failures: [`${id} was never reached`] };
      const failures = probes.filter(({ held }) => !held).map(({ what }) => what);
      return failures.length > 0 ? { id, passed: false, failures } : { id, passed: probes.length > 0 || null };
    });
  }
}
