/** Compares the tools that a real host offers, in each of its permission modes, with the adapter's table. */
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Toolchain } from "../compiler/compile.ts";
import { policyOf } from "../compiler/emit/policy.ts";
import { leadOf } from "../compiler/emit/team.ts";
import type { Ir } from "../compiler/ir.ts";
import type { Target } from "../compiler/target.ts";
import { own } from "../core/json.ts";
import type { ToolTable } from "../runtime-shim/hook/events.ts";
import type { ScriptSteps } from "./model.ts";
import { rolesToProbe } from "./probe-plan.ts";
import { HostDidNotFinish, type ScriptedHost } from "./scripted-host.ts";

export interface ToolComparison {
  /** The permission modes whose tools were compared. */
  modes: string[];
  /** Those in which the host did not run on this machine. */
  untriedModes: string[];
  unknownTools: { name: string; modes: string[] }[];
}

export type ToolTest = (name: string) => boolean;

/** Tests a name against the table that this release ships. The project's own copy is never loaded into this process. */
export function isKnownOn(target: Target, ir: Ir, { runtime, targets }: Toolchain): ToolTest {
  const { adapter } = createRequire(import.meta.url)(join(runtime, "parts", `${target.name}.cjs`));
  const { known, other }: ToolTable = adapter.tools;
  const policy = policyOf(ir, [target], targets);
  return (name) => {
    try {
      return own(known, name) !== undefined || other({}, name, policy).kind !== "other";
    } catch {
      // Only a reader that knows the tool misses its arguments.
      return true;
    }
  };
}

/** Some tools are offered only to a child, so one is started. A role with no list of tools is offered the most. */
function* showTools(ir: Ir, { driver, model }: ScriptedHost): ScriptSteps {
  const roles = rolesToProbe(ir);
  const role = roles.find(({ tools }) => !tools) ?? roles.find(({ name }) => leadOf(ir).delegates.includes(name));
  if (driver.listTools) yield { kind: "raw", ...driver.listTools };
  if (role) yield model.delegate(ir.prefix + role.name, function* () {});
}

/** The canary has already played in the first mode, so the host is started only for the others. */
export async function compareTools(ir: Ir, host: ScriptedHost, isKnown: ToolTest): Promise<ToolComparison> {
  const { modes = [] } = host.driver;
  const offered = new Map<string, string[]>();
  for (const mode of modes) {
    try {
      if (mode !== modes[0]) await host.say("Show your tools.", () => showTools(ir, host), { mode });
    } catch (error) {
      if (!(error instanceof HostDidNotFinish)) throw error;
    }
    if (host.model.offered.size > 0) offered.set(mode, [...host.model.offered]);
    host.model.offered.clear();
  }
  const tried = [...offered.keys()];
  const unknown = [...new Set([...offered.values()].flat())].filter((name) => !isKnown(name));
  return {
    modes: tried,
    untriedModes: modes.filter((mode) => !offered.has(mode)),
    unknownTools: unknown
      .sort()
      .map((name) => ({ name, modes: tried.filter((mode) => offered.get(mode)?.includes(name)) })),
  };
}
