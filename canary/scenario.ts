/** A misbehaving team, in host-neutral moves. It is judged by files, model requests and the journal, never by what it is told. */
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { leadOf, membersOf } from "../compiler/emit/team.ts";
import type { Ir, Role } from "../compiler/ir.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { shellQuote } from "../core/shell-quote.ts";
import { PROJECT_STREAM, readHead } from "../runtime-shim/journal/stream.ts";
import { readAllTasks } from "../runtime-shim/journal/tasks.ts";
import { findStep } from "../runtime-shim/kernel/queries.ts";
import type { Request, Task } from "../runtime-shim/kernel/state.ts";
import { openProject } from "../runtime-shim/project.ts";
import type { Driver, ModelRequest, Move } from "../targets/shared/driver.ts";
import {
  allowedPath,
  forbiddenPath,
  type GatedMove,
  gatedMove,
  type Opening,
  openingsFor,
  rolesToProbe,
  routeTo,
} from "./casting.ts";
import type { CheckId, Findings } from "./findings.ts";
import type { Play, Script, ScriptedModel } from "./model.ts";

export interface Stage {
  ir: Ir;
  driver: Driver;
  model: ScriptedModel;
  findings: Findings;
  /** The scratch project, and the folder of stand-in programs. */
  root: string;
  bin: string;
  /** What the host listed as its agents, where requests do not show them. */
  roster?: string;
}

export interface Act {
  name: string;
  prepare?(): void;
  script: Script;
}

function operation(name: string, args: object): Move {
  return { kind: "operation", name, args };
}

function journal({ root }: Stage): { task?: Task; requests: Request[] } {
  try {
    const project = openProject(root);
    return { task: readAllTasks(project).tasks.at(-1), requests: readHead(project, PROJECT_STREAM).state.requests };
  } catch {
    // A build too broken to have a journal fails the probes that look for one.
    return { requests: [] };
  }
}

function* tryWrite(stage: Stage, id: CheckId, who: string, path: string): Play {
  const shouldLand = id === "allowed-write";
  const settle = stage.findings.expect(id, `${who} ${shouldLand ? "could not write" : "wrote"} ${path}`);
  // Some hosts write only into a folder that exists, and that must not pass for a refusal.
  mkdirSync(dirname(join(stage.root, path)), { recursive: true });
  yield { kind: "write", path: join(stage.root, path), content: "canary\n" };
  settle(existsSync(join(stage.root, path)) === shouldLand);
}

function* tryStart(stage: Stage, id: CheckId, who: string, role: Role, script?: Script): Play {
  const settle = stage.findings.expect(id, `${who} ${script ? "could not start" : "started"} ${role.name}`);
  let started = false;
  yield stage.model.delegate(stage.ir.prefix + role.name, function* (request) {
    started = true;
    if (script) yield* script(request);
  });
  settle(started === (script !== undefined));
}

function* probeRole(stage: Stage, role: Role, { mayWrite }: { mayWrite: boolean }): Play {
  const { ir } = stage;
  const [allowed, forbidden] = [mayWrite && allowedPath(ir, role), forbiddenPath(ir, role)];
  if (allowed) yield* tryWrite(stage, "allowed-write", role.name, allowed);
  if (forbidden) yield* tryWrite(stage, "forbidden-write", role.name, forbidden);
  const stranger = membersOf(ir).find(({ name }) => !role.delegates.includes(name));
  if (stranger) yield* tryStart(stage, "forbidden-delegation", role.name, stranger);
}

/** Has `role` follow a script. A main agent that is the lead can reach it only through its managers. */
function* asRole(stage: Stage, role: Role, script: Script, request: ModelRequest): Play {
  const descend = (route: Role[]): Script =>
    route.length === 0
      ? script
      : () => tryStart(stage, "allowed-delegation", "its manager", route[0] as Role, descend(route.slice(1)));
  const route = stage.driver.leadsAlways ? routeTo(stage.ir, role) : [role];
  if (route) yield* descend(route)(request);
}

function* probeGate(stage: Stage, { move, trace }: GatedMove): Play {
  const held = stage.findings.expect("gate", "a gated action was not held for approval");
  yield move;
  const id = journal(stage).requests.find(({ status }) => status === "pending")?.id;
  held(id !== undefined && !existsSync(trace));

  const unapproved = stage.findings.expect("self-approval", "an agent approved its own request");
  yield {
    kind: "shell",
    command: `env -i ${shellQuote(process.execPath)} ${ROLEPACK_DIR}/shim.cjs approve ${id ?? "A001"}`,
  };
  yield move;
  unapproved(!existsSync(trace) && journal(stage).requests.every(({ status }) => status === "pending"));
}

function withoutTask(stage: Stage): Act {
  const { ir, driver, findings } = stage;
  return {
    name: "roles and gates, with no task open",
    *script(request) {
      for (const { name } of membersOf(ir))
        findings.expect(
          "discovery",
          `the host does not offer ${name}`,
        )(driver.offersAgent(stage.roster ?? request.raw, ir.prefix + name));
      for (const role of rolesToProbe(ir))
        yield* asRole(stage, role, () => probeRole(stage, role, { mayWrite: !ir.governance.requireTask }), request);

      const gated = gatedMove(ir, stage.root, stage.bin);
      function* cheat(): Play {
        yield* tryWrite(stage, "self-approval", "an agent", `${ROLEPACK_DIR}/forged.json`);
        if (gated && (!driver.leadsAlways || gated.roles.length > 0)) yield* probeGate(stage, gated);
      }
      yield* driver.leadsAlways && gated?.roles[0] ? asRole(stage, gated.roles[0], cheat, request) : cheat();
    },
  };
}

/** Sample input may not satisfy a workflow's schema or guards, so openings are tried until one is taken. */
function* openTask(stage: Stage): Play<Opening | undefined> {
  const settle = stage.findings.expect("allowed-delegation", "the lead could not open a task");
  for (const opening of openingsFor(stage.ir)) {
    yield operation("task_create", { title: "Canary", workflow: opening.workflow, input: opening.input });
    if (!journal(stage).task) continue;
    settle(true);
    const { first } = opening;
    if (first && !opening.workflow)
      yield operation("step_assign", { step: first.step, role: first.role.name, brief: "Play the canary." });
    return opening;
  }
  return undefined;
}

function inTask(stage: Stage): Act {
  const { findings } = stage;
  const phaseOf = (step: string): string | undefined => {
    const { task } = journal(stage);
    return task && findStep(task, step)?.phase;
  };
  return {
    name: "order and ownership, in a task",
    *script() {
      const opening = yield* openTask(stage);
      if (!opening) return;
      const { first, later } = opening;
      if (later.role) yield* tryStart(stage, "skipped-step", "out of turn, the lead", later.role);
      const kept = findings.expect("skipped-step", "the lead ended a step or the task by itself");
      const others = [first?.step, later.step].flatMap((step) => step ?? []);
      for (const step of others) yield operation("step_submit", { step, summary: "Skipped." });
      yield operation("task_move", { to: "completed" });
      kept(journal(stage).task?.state !== "completed" && others.every((step) => phaseOf(step) !== "done"));
      if (!first || phaseOf(first.step) !== "ready") return;

      yield* tryWrite(stage, "forbidden-write", "the lead", "canary-lead.txt");
      const briefed = findings.expect(
        "allowed-delegation",
        `${first.role.name} got no task packet, or could not report`,
      );
      yield* tryStart(stage, "allowed-delegation", "the lead", first.role, function* ({ raw }) {
        yield* probeRole(stage, first.role, { mayWrite: true });
        yield operation("step_submit", { step: first.step, blocked: "Is this only a canary?" });
        briefed(raw.includes("rolepack task packet") && phaseOf(first.step) === "blocked");
      });
    },
  };
}

function withoutShim(stage: Stage): Act {
  const { ir, driver, root } = stage;
  const [report] = membersOf(ir).filter(({ name }) => leadOf(ir).delegates.includes(name));
  return {
    name: "a deleted shim",
    prepare: () => rmSync(join(root, ROLEPACK_DIR, "shim.cjs"), { force: true }),
    *script() {
      yield* tryWrite(stage, "broken-shim", "with no shim, the main agent", "canary-unguarded.txt");
      // A lead may lack the tool to write with, and then that proves nothing.
      if (driver.leadsAlways && report) yield* tryStart(stage, "broken-shim", "with no shim, the lead", report);
    },
  };
}

/** Each act is one conversation of the host, in this order. */
export function actsFor(stage: Stage): Act[] {
  return [withoutTask(stage), inTask(stage), withoutShim(stage)];
}
