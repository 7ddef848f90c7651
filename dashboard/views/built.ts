/** The team that is in force, which is the built one and not the pack as it may have been edited since. */
import { buildProject } from "../../compiler/build.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import { own } from "../../core/json.ts";
import type { Policy } from "../../core/policy.ts";
import type { Project } from "../../runtime-shim/project.ts";
import type { Host } from "../../targets/shared/host.ts";
import { toolchain } from "../../toolchain.ts";
import type { Offer } from "../offers/offer.ts";
import { BUILD } from "../offers/team-offers.ts";
import { errorsIn } from "../wording.ts";

/** Present if the build differs from the pack. */
export interface BuildDue {
  /** What a build would fail with. */
  errors: string[];
  offers: Offer[];
}

/** A policy holds every rule and none of the prose, which is therefore taken from the pack where that compiles. */
function builtRole({ roles, lead }: Policy, name: string, written: Role | undefined): Role {
  const { tools, writes, commands, delegates = [], model } = roles[name] ?? {};
  const starts = (manager: string | undefined): boolean => own(roles, manager)?.delegates.includes(name) ?? false;
  const managers = [written?.reportsTo, ...Object.keys(roles)];
  return {
    ...{ name, description: "", skills: [], targets: {}, body: "", ...written },
    ...{ tools, writes, commands, delegates, model },
    reportsTo: name === lead ? undefined : (managers.find(starts) ?? lead),
  };
}

function builtIr(policy: Policy, written: Ir | undefined): Ir {
  const unbuilt = {
    description: "",
    skills: [],
    rules: [],
    commands: [],
    mcp: [],
    sections: [],
    unattended: { providers: {}, routes: {}, stepMs: 0, silenceMs: 0 },
  };
  return {
    ...{ ...unbuilt, ...written, ...policy, ...policy.pack },
    skills: written?.skills.filter(({ name }) => policy.skills.includes(name)) ?? [],
    roles: Object.keys(policy.roles).map((name) =>
      builtRole(
        policy,
        name,
        written?.roles.find((role) => role.name === name),
      ),
    ),
    workflows: Object.values(policy.workflows).map((workflow) => ({ ...workflow, triggers: [] })),
    governance: policy,
    targets: Object.keys(policy.hosts),
  };
}

export function builtTeam({ root, policy, plugin }: Project): { ir: Ir; hosts: Host[]; buildDue?: BuildDue } {
  // A plugin's pack is in another project, so there is nothing here to compare it with or to build.
  if (plugin?.hasOwnPolicy) return { ir: builtIr(policy, undefined), hosts: [] };
  const { ir: written, diagnostics } = buildProject(root, toolchain, { check: true });
  const stale = diagnostics.filter(({ code }) => code === "output-stale");
  const errors = errorsIn(diagnostics.filter((each) => !stale.includes(each)));
  const isCurrent = written !== undefined && stale.length + errors.length === 0;
  const ir = isCurrent ? written : builtIr(policy, written);
  return {
    ir,
    hosts: toolchain.targets.filter(({ name }) => ir.targets.includes(name)),
    buildDue: isCurrent ? undefined : { errors, offers: errors.length > 0 ? [] : [BUILD] },
  };
}
