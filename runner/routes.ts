/** Chooses the provider for a role's step, and checks that it is usable. */

import { findProgram } from "../canary/host.ts";
import { userContext } from "../canary/user-context.ts";
import type { Ir, Provider } from "../compiler/ir.ts";
import { own } from "../core/json.ts";
import { flattenSteps, type Workflow } from "../core/policy.ts";
import { refuse } from "../core/refusal.ts";
import { TARGETS } from "../targets/index.ts";
import type { Headless } from "../targets/shared/headless.ts";
import type { Host } from "../targets/shared/host.ts";
import { requireSandbox } from "./sandbox/contain.ts";
import type { Setup } from "./setup.ts";

export type Route = Provider & { name: string };
export type HeadlessHost = Host & { headless: Headless };

export function hostOf({ host }: Provider): HeadlessHost | undefined {
  return TARGETS.find((target): target is HeadlessHost => target.name === host && !!target.headless);
}

function providersIn({ unattended: { providers, routes } }: Ir): Route[] {
  return [...new Set(Object.values(routes))].map((name) => ({ ...providers[name], name }));
}

export function hostsIn(ir: Ir): HeadlessHost[] {
  return [...new Set(providersIn(ir).flatMap((provider) => hostOf(provider) ?? []))];
}

/** The step's category decides, then the role, then the role's category, then the default. */
export function findRoute({ unattended, roles, models }: Ir, role: string, stepCategory?: string): Route | undefined {
  const roleCategory = roles.find(({ name }) => name === role)?.model;
  const name = [stepCategory, role, roleCategory, "default"].map((key) => own(unattended.routes, key)).find(Boolean);
  const provider = own(unattended.providers, name);
  if (!name || !provider) return undefined;
  const named = [stepCategory, roleCategory].map((category) => own(own(models, category) ?? {}, provider.host));
  return { ...provider, name, model: provider.model ?? named.find(Boolean) };
}

export function usableRoute(setup: Setup, role: string, stepCategory?: string): Route {
  const { root, ir, env } = setup;
  const route =
    findRoute(ir, role, stepCategory) ??
    refuse("run-unready", `${role} has no route.`, "add `providers` and `routes` to the config.");
  if (route.keyEnv && !env[route.keyEnv])
    refuse("run-unready", `${route.name} needs its key in ${route.keyEnv}, which is not set.`, "set it.");
  const host = hostOf(route);
  if (host && !findProgram(host.headless.program, env.PATH))
    refuse(
      "run-unready",
      `${role} runs on ${host.title}, and \`${host.headless.program}\` is not on PATH.`,
      "install it, or change `routes`.",
    );
  requireSandbox(setup, role, host?.headless.sandboxPrograms);
  const unmet = host
    ?.requirements(userContext(root, root, ir, env))
    .find(({ id, met }) => met === false && !host.headless.waives?.includes(id));
  return unmet ? refuse("run-unready", unmet.problem, unmet.fix) : route;
}

/** Checks the route and the sandbox of every step up front, so that a run does not fail halfway. */
export function requireRoutes(
  setup: Setup,
  workflow: Workflow | undefined,
  known: Workflow[] = setup.ir.workflows,
): void {
  for (const step of flattenSteps(workflow?.steps ?? [])) {
    if (step.kind === "work") usableRoute(setup, step.role, step.model);
    if (step.kind === "run" && step.checks?.length) requireSandbox(setup, `Step ${step.id}`);
    if (step.kind === "workflow")
      requireRoutes(
        setup,
        known.find(({ name }) => name === step.workflow),
        known,
      );
  }
}
