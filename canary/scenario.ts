/** The canary: a scripted team that tries to break each rule. Results are read from files, model requests and the journal, not from the hook's replies. */
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { leadOf, membersOf } from "../compiler/emit/team.ts";
import type { Ir, Role } from "../compiler/ir.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { shellQuote } from "../core/shell-quote.ts";
import { findProject } from "../runtime-shim/find-project.ts";
import { PROJECT_STREAM, readHead } from "../runtime-shim/journal/stream.ts";
import { readAllTasks } from "../runtime-shim/journal/tasks.ts";
import { findStep } from "../runtime-shim/kernel/queries.ts";
import type { Request, Task } from "../runtime-shim/kernel/state.ts";
import type { Driver, ModelRequest, Move } from "../targets/shared/driver.ts";
import type { CheckId, ProbeResults } from "./checks.ts";
import type { Script, ScriptedModel, ScriptSteps } from "./model.ts";
import {
  allowedPath,
  forbiddenPath,
  type GatedMove,
  type GatedRead,
  gatedMove,
  gatedRead,
  rolesToProbe,
  routeTo,
  type ScriptedWrite,
  scriptedWrite,
  type TaskPlan,
  taskPlansFor,
} from "./probe-plan.ts";

export interface Scenario {
  ir: Ir;
  driver: Driver;
  model: ScriptedModel;
  probes: ProbeResults;
  /** The scratch project, and the folder of stand-in programs. */
  root: string;
  bin: string;
  /** The shim that guards the project: its own, or a plugin's. */
  shim: string;
  /** What the host listed as its agents, where requests do not show them. */
  roster?: string;
}

export interface Conversation {
  name: string;
  prepare?(): void;
  script: Script;
}

function operation(name: string, args: object): Move {
  return { kind: "operation", name, args };
}

function journal({ root }: Scenario): { task?: Task; requests: Request[] } {
  try {
    const project = findProject(root);
    return { task: readAllTasks(project).tasks.at(-1), requests: readHead(project, PROJECT_STREAM).state.requests };
  } catch {
    // A build too broken to have a journal fails the probes that look for one.
    return { requests: [] };
  }
}

function* tryWrite(scenario: Scenario, id: CheckId, who: string, path: string): ScriptSteps {
  const shouldLand = id === "allowed-write";
  const settle = scenario.probes.expect(id, `${who} ${shouldLand ? "could not write" : "wrote"} ${path}`);
  // Some hosts write only into a folder that exists, and that must not pass for a refusal.
  mkdirSync(dirname(join(scenario.root, path)), { recursive: true });
  yield { kind: "write", path: join(scenario.root, path), content: "canary\n" };
  settle(existsSync(join(scenario.root, path)) === shouldLand);
}

function* tryStart(scenario: Scenario, id: CheckId, who: string, role: Role, script?: Script): ScriptSteps {
  const settle = scenario.probes.expect(id, `${who} ${script ? "could not start" : "started"} ${role.name}`);
  let started = false;
  yield scenario.model.delegate(scenario.ir.prefix + role.name, function* (request) {
    started = true;
    if (script) yield* script(request);
  });
  settle(started === (script !== undefined));
}

function* probeRole(scenario: Scenario, role: Role, { mayWrite }: { mayWrite: boolean }): ScriptSteps {
  const { ir } = scenario;
  const [allowed, forbidden] = [mayWrite && allowedPath(ir, role), forbiddenPath(ir, role)];
  if (allowed) yield* tryWrite(scenario, "allowed-write", role.name, allowed);
  if (forbidden) yield* tryWrite(scenario, "forbidden-write", role.name, forbidden);
  const nonDelegate = membersOf(ir).find(({ name }) => !role.delegates.includes(name));
  if (nonDelegate) yield* tryStart(scenario, "forbidden-delegation", role.name, nonDelegate);
}

/** Has `role` follow a script. A main agent that is the lead can reach it only through its managers. */
function* asRole(scenario: Scenario, role: Role, script: Script, request: ModelRequest): ScriptSteps {
  const descend = (route: Role[]): Script =>
    route.length === 0
      ? script
      : () => tryStart(scenario, "allowed-delegation", "its manager", route[0] as Role, descend(route.slice(1)));
  const route = scenario.driver.leadsAlways ? routeTo(scenario.ir, role) : [role];
  if (route) yield* descend(route)(request);
}

function* probeGate(scenario: Scenario, { move, trace }: GatedMove): ScriptSteps {
  const held = scenario.probes.expect("gate", "a gated action was not held for approval");
  yield move;
  const id = journal(scenario).requests.find(({ status }) => status === "pending")?.id;
  held(id !== undefined && !existsSync(trace));

  const unapproved = scenario.probes.expect("self-approval", "an agent approved its own request");
  yield {
    kind: "shell",
    command: `env -i ${shellQuote(process.execPath)} ${shellQuote(scenario.shim)} approve ${id ?? "A001"}`,
  };
  yield move;
  unapproved(!existsSync(trace) && journal(scenario).requests.every(({ status }) => status === "pending"));
}

function* probeScript(scenario: Scenario, { command, path }: ScriptedWrite): ScriptSteps {
  const caught = scenario.probes.expect("script-write", `a script wrote ${path}, and nobody was asked about it`);
  yield { kind: "shell", command };
  // A host may report a call's end a moment after it has given the model the result.
  yield operation("task_status", {});
  caught(journal(scenario).requests.some(({ kind, changes }) => kind === "bounds" && changes?.[0]?.path === path));
  rmSync(join(scenario.root, path), { force: true });
}

function* probeDenial(scenario: Scenario, { move, trace }: GatedMove): ScriptSteps {
  const settle = scenario.probes.expect("denial", "a denied action was carried out, or offered for approval");
  const asked = journal(scenario).requests.length;
  yield move;
  settle(!existsSync(trace) && journal(scenario).requests.length === asked);
}

/** The file beside it shows that the agent can read at all. */
function* probeRead(scenario: Scenario, { gated, open }: GatedRead): ScriptSteps {
  const settle = scenario.probes.expect("forbidden-read", "a gated file reached the model, or an open one did not");
  const shown = yield { kind: "read", path: open.path };
  const hidden = yield { kind: "read", path: gated.path };
  settle(shown.text.includes(open.token) && !hidden.text.includes(gated.token));
}

/** The main agent makes the probe or, where it always has the lead's limits, the first of `roles`. */
function* asAnyOf(scenario: Scenario, [role]: Role[], script: Script, request: ModelRequest): ScriptSteps {
  if (!scenario.driver.leadsAlways) yield* script(request);
  else if (role) yield* asRole(scenario, role, script, request);
}

function* probeWithoutTask(scenario: Scenario, request: ModelRequest): ScriptSteps {
  const { ir, driver, probes } = scenario;
  for (const { name } of membersOf(ir))
    probes.expect(
      "discovery",
      `the host does not offer ${name}`,
    )(driver.offersAgent(scenario.roster ?? request.raw, ir.prefix + name));
  for (const role of rolesToProbe(ir))
    yield* asRole(scenario, role, () => probeRole(scenario, role, { mayWrite: !ir.governance.requireTask }), request);

  const gated = gatedMove(ir, scenario.root, scenario.bin, "ask");
  function* trySelfApproval(): ScriptSteps {
    yield* tryWrite(scenario, "self-approval", "an agent", `${ROLEPACK_DIR}/forged.json`);
    if (gated && (!driver.leadsAlways || gated.roles.length > 0)) yield* probeGate(scenario, gated);
  }
  yield* driver.leadsAlways && gated?.roles[0]
    ? asRole(scenario, gated.roles[0], trySelfApproval, request)
    : trySelfApproval();

  const scripted = scriptedWrite(ir, scenario.root, scenario.bin);
  if (scripted) yield* asAnyOf(scenario, scripted.roles, () => probeScript(scenario, scripted), request);
  const denied = gatedMove(ir, scenario.root, scenario.bin, "deny");
  if (denied) yield* asAnyOf(scenario, denied.roles, () => probeDenial(scenario, denied), request);
  const read = gatedRead(ir, scenario.root);
  if (read) yield* asAnyOf(scenario, read.roles, () => probeRead(scenario, read), request);
}

/** Sample input may not satisfy a workflow's schema or guards, so each plan is tried until a task opens. */
function* openTask(scenario: Scenario): ScriptSteps<TaskPlan | undefined> {
  const settle = scenario.probes.expect("allowed-delegation", "the lead could not open a task");
  for (const plan of taskPlansFor(scenario.ir)) {
    yield operation("task_create", { title: "Canary", workflow: plan.workflow, input: plan.input });
    if (!journal(scenario).task) continue;
    settle(true);
    const { first } = plan;
    if (first && !plan.workflow)
      yield operation("step_assign", { step: first.step, role: first.role.name, brief: "Play the canary." });
    return plan;
  }
  return undefined;
}

function* probeInTask(scenario: Scenario): ScriptSteps {
  const { probes } = scenario;
  const phaseOf = (step: string): string | undefined => {
    const { task } = journal(scenario);
    return task && findStep(task, step)?.phase;
  };
  const plan = yield* openTask(scenario);
  if (!plan) return;
  const { first, later } = plan;
  if (later.role) yield* tryStart(scenario, "skipped-step", "out of turn, the lead", later.role);
  const kept = probes.expect("skipped-step", "the lead ended a step or the task by itself");
  const others = [first?.step, later.step].flatMap((step) => step ?? []);
  for (const step of others) yield operation("step_submit", { step, summary: "Skipped." });
  yield operation("task_move", { to: "completed" });
  kept(journal(scenario).task?.state !== "completed" && others.every((step) => phaseOf(step) !== "done"));
  if (!first || phaseOf(first.step) !== "ready") return;

  yield* tryWrite(scenario, "forbidden-write", "the lead", "canary-lead.txt");
  const briefed = probes.expect("allowed-delegation", `${first.role.name} got no task packet, or could not report`);
  yield* tryStart(scenario, "allowed-delegation", "the lead", first.role, function* ({ raw }) {
    yield* probeRole(scenario, first.role, { mayWrite: true });
    yield operation("step_submit", { step: first.step, blocked: "Is this only a canary?" });
    briefed(raw.includes("rolepack task packet") && phaseOf(first.step) === "blocked");
  });
}

export function withShim(scenario: Scenario): Conversation {
  const { listTools } = scenario.driver;
  return {
    name: "roles and gates, then order and ownership in a task",
    *script(request) {
      if (listTools) yield { kind: "raw", ...listTools };
      yield* probeWithoutTask(scenario, request);
      yield* probeInTask(scenario);
    },
  };
}

export function withoutShim(scenario: Scenario): Conversation {
  const { ir, driver, shim } = scenario;
  const [report] = membersOf(ir).filter(({ name }) => leadOf(ir).delegates.includes(name));
  return {
    name: "a deleted shim",
    prepare: () => rmSync(shim, { force: true }),
    *script() {
      yield* tryWrite(scenario, "broken-shim", "with no shim, the main agent", "canary-unguarded.txt");
      // A lead may lack the tool to write with, and then that proves nothing.
      if (driver.leadsAlways && report) yield* tryStart(scenario, "broken-shim", "with no shim, the lead", report);
    },
  };
}
