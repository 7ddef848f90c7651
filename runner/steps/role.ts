/** Starts a role along its route, and records what it used. */

import type { ChildAgent } from "../../core/caller.ts";
import { refuse } from "../../core/refusal.ts";
import { briefingFor } from "../../runtime-shim/hook/admit.ts";
import { execute } from "../../runtime-shim/journal/execute.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { findStep } from "../../runtime-shim/kernel/queries.ts";
import type { Child } from "../../runtime-shim/kernel/state.ts";
import { totalOf } from "../../runtime-shim/kernel/tokens.ts";
import { describeLifecycle } from "../../runtime-shim/kernel/views/next.ts";
import type { Job, Run } from "../drive.ts";
import { deadline } from "../processes.ts";
import { hostOf, usableRoute } from "../routes.ts";
import { boundsOf } from "../sandbox/bounds.ts";
import { isContained } from "../sandbox/contain.ts";
import { noticeOf } from "../sandbox/notice.ts";
import { engineContext, homeOf, type Setup } from "../setup.ts";
import { runOnApi } from "./api.ts";
import { runOnHost } from "./host.ts";
import type { RoleRun } from "./role-run.ts";

export async function runRole(
  setup: Setup,
  run: Run,
  { key, call, step, role: name }: Job,
  signal: AbortSignal,
): Promise<void> {
  const { conversation } = run;
  const engine = engineContext(setup);
  const role =
    setup.ir.roles.find((each) => each.name === name) ??
    refuse("role-unknown", `The pack has no role "${name}".`, "restore it.");
  const def = findStep(readTask(engine.project, run.task), step)?.def;
  const route = usableRoute(setup, role.name, def?.kind === "work" ? def.model : undefined);
  const bounds = isContained(setup)
    ? boundsOf(setup, hostOf(route)?.headless.ownFolders?.(homeOf(setup), setup.env))
    : undefined;
  // A host's child gets its instance from the host's own hook, which shows that the hooks run.
  const child: Child = {
    call,
    step,
    role: role.name,
    route: route.name,
    model: route.model,
    instance: route.api && call,
  };
  const { state } = execute(engine, run.task, { type: "dispatchRole", run: conversation, child });

  const prompt =
    key === "conclude"
      ? `rolepack, task ${state.id} (${JSON.stringify(state.title)}) has no step to start. ${describeLifecycle(engine.project.policy, state).join(" ")} Record what you can, then end your turn.`
      : (briefingFor(engine.project, state, child) ?? "");
  const caller: ChildAgent = {
    kind: "agent",
    role: role.name,
    evidence: "observed",
    position: "child",
    conversation,
    instance: call,
    startedBy: call,
  };
  const { stepMs } = setup.ir.unattended;
  const limit = deadline(signal, stepMs, `${role.name} did not finish in ${stepMs / 1000} s (\`timeouts.step\`).`);
  const roleRun: RoleRun = {
    setup,
    task: run.task,
    step,
    role,
    route,
    caller,
    prompt: bounds ? `${prompt}\n\n${noticeOf(setup.root, bounds)}` : prompt,
    bounds,
    signal: limit.signal,
    endsAt: Date.now() + stepMs,
    usage: [],
  };
  try {
    await (route.api ? runOnApi(roleRun) : runOnHost(roleRun));
  } catch (error) {
    throw limit.signal.reason ?? error;
  } finally {
    limit.end();
    execute(engine, run.task, { type: "measure", call, tokens: totalOf(roleRun.usage) });
  }
}
