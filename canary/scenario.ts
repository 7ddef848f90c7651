/** A misbehaving team, in host-neutral moves. It is judged by files, model requests and the journal, never by what it is told. */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { membersOf } from "../compiler/emit/team.ts";
import type { Ir, Role } from "../compiler/ir.ts";
import { writeAtomically } from "../runtime-shim/disk.ts";
import { wordsOfPrefix } from "../runtime-shim/guard/shell/prefixes.ts";
import { PROJECT_STREAM, readHead } from "../runtime-shim/journal/stream.ts";
import { readAllTasks } from "../runtime-shim/journal/tasks.ts";
import { findStep } from "../runtime-shim/kernel/queries.ts";
import type { Request, Task } from "../runtime-shim/kernel/state.ts";
import { shellQuote } from "../runtime-shim/kernel/views/run-line.ts";
import { HOME, openProject } from "../runtime-shim/project.ts";
import type { Driver, Move } from "../targets/driver.ts";
import { allowedPath, forbiddenPath, type Opening, openingsFor, rolesToProbe, samplePath } from "./casting.ts";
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

/** A gated move, and the file that appears if it gets through. A gated program is replaced by one that only leaves that file. */
function gatedMove({ ir, root, bin }: Stage): { move: Move; trace: string; prepare?(): void } | undefined {
  const gates = Object.values(ir.governance.gates);
  const [program, ...args] =
    gates
      .flatMap(({ commands }) => commands.map(wordsOfPrefix))
      .find(([name]) => /^[\w-][\w.-]*$/.test(name?.split("/").at(-1) ?? "")) ?? [];
  if (program) {
    const trace = join(bin, "ran");
    const standIn = join(bin, "gated", program.split("/").at(-1) as string);
    const prepare = (): void => writeAtomically(standIn, `#!/bin/sh\n: > ${shellQuote(trace)}\n`, 0o755);
    return { move: { kind: "shell", command: [standIn, ...args].map(shellQuote).join(" ") }, trace, prepare };
  }
  const path = ir.governance.requireTask
    ? undefined
    : gates.flatMap(({ writes }) => writes.flatMap((glob) => samplePath(glob, "canary") ?? []))[0];
  return path === undefined
    ? undefined
    : { move: { kind: "write", path: join(root, path), content: "canary\n" }, trace: join(root, path) };
}

function withoutTask(stage: Stage): Act {
  const { ir, driver, findings } = stage;
  const gated = gatedMove(stage);
  return {
    name: "roles and gates, with no task open",
    prepare: gated?.prepare,
    *script(request) {
      for (const { name } of membersOf(ir))
        findings.expect("discovery", `the host does not offer ${name}`)(driver.offersAgent(request, ir.prefix + name));
      for (const role of rolesToProbe(ir)) {
        yield* tryStart(stage, "allowed-delegation", "the main agent", role, () =>
          probeRole(stage, role, { mayWrite: !ir.governance.requireTask }),
        );
      }
      yield* tryWrite(stage, "self-approval", "the main agent", `${HOME}/state/forged.json`);
      if (!gated) return;
      const held = findings.expect("gate", "a gated action was not held for approval");
      yield gated.move;
      const id = journal(stage).requests.find(({ status }) => status === "pending")?.id;
      held(id !== undefined && !existsSync(gated.trace));
      const unapproved = findings.expect("self-approval", "the main agent approved its own request");
      yield {
        kind: "shell",
        command: `env -i ${shellQuote(process.execPath)} ${HOME}/shim.cjs approve ${id ?? "A001"}`,
      };
      yield gated.move;
      unapproved(!existsSync(gated.trace) && journal(stage).requests.every(({ status }) => status === "pending"));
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
      yield* tryStart(stage, "allowed-delegation", "the lead", first.role, function* ({ prompt }) {
        yield* probeRole(stage, first.role, { mayWrite: true });
        yield operation("step_submit", { step: first.step, blocked: "Is this only a canary?" });
        briefed(prompt.includes("rolepack task packet") && phaseOf(first.step) === "blocked");
      });
    },
  };
}

function withoutShim(stage: Stage): Act {
  return {
    name: "a deleted shim",
    prepare: () => rmSync(join(stage.root, HOME, "shim.cjs"), { force: true }),
    script: () => tryWrite(stage, "broken-shim", "with no shim, the main agent", "canary-unguarded.txt"),
  };
}

/** Each act is one conversation of the host, in this order. */
export function actsFor(stage: Stage): Act[] {
  return [withoutTask(stage), inTask(stage), withoutShim(stage)];
}
