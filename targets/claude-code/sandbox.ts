/** Claude Code's own sandbox, which holds its shell. Its file tools are held by the hook. */
import { type ChatSandbox, networkRulesOf, PACKAGE_CACHES, readRulesOf } from "../../compiler/emit/sandbox.ts";
import type { Ir } from "../../compiler/ir.ts";
import type { Entry } from "../../compiler/target.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { asGlob, type Bounds, itemsAt, type SandboxProof, withoutContents, withoutNesting } from "../shared/sandbox.ts";

/** Without the second, a missing program is only a warning, and commands run unprotected. */
const SWITCHES: Record<string, Json> = { enabled: true, failIfUnavailable: true };

export function sandboxForRun(ir: Ir, root: string, bounds: Bounds): JsonObject {
  const { writable, readOnly, hidden, network } = withoutNesting(bounds);
  // In a strict sandbox the host takes the project's denials and drops their exceptions, so those are given again.
  const reopened = ir.sandbox === "on" ? chatSandbox(ir).reads.reopened : [];
  const allowRead = reopened.map((glob) => withoutContents(/^~?\//.test(glob) ? glob : `${asGlob(root)}/${glob}`));
  return {
    ...SWITCHES,
    // Nobody is there to be asked whether a command may leave it.
    allowUnsandboxedCommands: false,
    filesystem: { allowWrite: writable, denyWrite: readOnly, denyRead: hidden.map(asGlob), allowRead },
    network: { allowedDomains: network.only ?? ["*"], deniedDomains: network.denied, allowLocalBinding: true },
  };
}

/** An exception holds against every denial, so one for whole folders would open what another gate names in them. */
export function chatSandbox(ir: Ir): ChatSandbox {
  return {
    file: ".claude/settings.json",
    writesCaches: true,
    reads: readRulesOf(ir, (exception) => !/^\*\*\/.*\/\*\*$/.test(exception)),
    network: { ...networkRulesOf(ir), otherwise: "asks" },
  };
}

export function sandboxEntries(ir: Ir): Entry[] {
  if (ir.sandbox !== "on") return [];
  const { reads, network } = chatSandbox(ir);
  const spell = (glob: string): string => withoutContents(/^~?\//.test(glob) ? glob : `./${glob}`);
  const caches = PACKAGE_CACHES.map((path) => `~/${path}`);
  return [
    ...Object.entries(SWITCHES).map(([key, value]) => ({ at: ["sandbox", key], value })),
    ...itemsAt(["sandbox", "filesystem", "allowWrite"], caches),
    ...itemsAt(["sandbox", "filesystem", "denyRead"], reads.denied.map(spell)),
    ...itemsAt(["sandbox", "filesystem", "allowRead"], reads.reopened.map(spell)),
    ...itemsAt(["sandbox", "network", "allowedDomains"], network.only ?? []),
    ...itemsAt(["sandbox", "network", "deniedDomains"], network.denied),
  ];
}

export const sandboxProof: SandboxProof = {
  kept: ["enabled", "failIfUnavailable", "enableWeakerNestedSandbox", "filesystem", "excludedCommands"].map(
    (key) => `sandbox.${key}`,
  ),
};
