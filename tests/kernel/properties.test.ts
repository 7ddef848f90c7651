import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { policyOf } from "../../compiler/emit/policy.ts";
import { compile } from "../../index.ts";
import { decide } from "../../runtime-shim/kernel/decide.ts";
import { apply, emptyLedger } from "../../runtime-shim/kernel/fold.ts";
import { findStep, isOpen, membersOf, pendingRequests } from "../../runtime-shim/kernel/queries.ts";
import { currentRisk } from "../../runtime-shim/kernel/records.ts";
import { Project } from "../support/project.ts";

const INNER =
  "description: Inner.\nsteps:\n  a: { role: writer }\n  b: { role: checker, reviews: a }\n  c: { approval: Go? }\n";
const GOVERNANCE = `guards: [{ to: completed, require: "size(task.decisions) > 0", message: Decide. }]\nsla: { 2: 10m }\nmaxConcurrent: 2\n`;
const project = new Project("minimal", { "team/workflows/inner.yaml": INNER, "team/governance.yaml": GOVERNANCE });

/** Each takes `to`, which names any step or the end, and `work`, an earlier step of the writer if there is one. */
const KINDS = [
  () => ({ role: "writer" }),
  (_to, work) => (work ? { role: "checker", reviews: work } : { role: "writer" }),
  (_to, work) => (work ? { role: "checker", reviews: work, advisory: true } : { role: "writer" }),
  (to) => ({ role: "writer", next: to }),
  (to) => ({ run: "make", onFail: to }),
  () => ({ run: "make", idempotent: true }),
  (to) => ({ if: "task.progress > 0", else: to }),
  (to) => ({ if: "1 / task.progress > 0", else: to }),
  () => ({ each: "[1, 2]", do: { role: "writer" } }),
  () => ({ each: "[1, 2]", do: { workflow: "inner" } }),
  () => ({ while: "task.progress == 0", max: 2, do: { run: "make" } }),
  (to, work, id) => ({
    parallel: {
      [`${id}a`]: work ? { role: "checker", reviews: work } : { role: "writer" },
      [`${id}b`]: { run: "make", onFail: to },
      [`${id}c`]: { approval: "Go?" },
    },
  }),
  () => ({ workflow: "inner" }),
  () => ({ approval: "Go?" }),
  (to) => ({ approval: "Go?", onFail: to }),
  () => ({ ask: "Which?", choices: ["x", "y"] }),
];

const policies = fc
  .array(fc.tuple(fc.nat(KINDS.length - 1), fc.nat(), fc.integer({ min: 1, max: 3 })), { minLength: 1, maxLength: 6 })
  .map((picks) => {
    const steps = {};
    for (const [index, [kind, jump, attempts]] of picks.entries()) {
      const to = jump % (picks.length + 1) === picks.length ? "end" : `s${jump % (picks.length + 1)}`;
      const work = Object.keys(steps).findLast((id) => steps[id].role === "writer");
      steps[`s${index}`] = { ...KINDS[kind](to, work, `s${index}`), attempts };
    }
    return steps;
  });

const HUMAN = { kind: "human", channel: "terminal" };
const agent = (role) => ({
  kind: "agent",
  role,
  evidence: "observed",
  position: role === "lead" ? "lead" : "member",
  conversation: "one",
});
const LEAD = agent("lead");
const NO_FILES = {
  match: () => [],
  hash: () => ({}),
  touchedSince: () => [],
  snapshot: () => ({ kind: "taken", tree: "empty", position: { moves: 0 } }),
  diff: () => [],
  versionsIn: () => ({}),
};

/** A frozen object throws when anything tries to change it. */
function deepFrozen(value) {
  if (value === null || typeof value !== "object" || Object.isFrozen(value)) return value;
  for (const inner of Object.values(value)) deepFrozen(inner);
  return Object.freeze(value);
}

/** A task driven through the pure kernel, with no disk. */
class Run {
  state = emptyLedger();
  log = [];
  now = 0;
  serial = 0;

  constructor(steps) {
    const { ir, diagnostics } = compile(
      project.write("team/workflows/flow.yaml", stringify({ description: "Random.", steps })).root,
    );
    expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    this.policy = policyOf(ir, [], []);
    this.give(LEAD, { type: "createTask", id: "T001", workflow: "flow" });
  }

  /** Whether the command was taken and changed something. */
  give(caller, command) {
    const world = {
      policy: this.policy,
      caller,
      now: this.now,
      worktree: "",
      files: () => NO_FILES,
      lastTask: () => undefined,
      newId: (letter) => letter + ++this.serial,
      newMarker: () => "m",
    };
    const { kind, events, state } = decide(world, deepFrozen(this.state), command);
    if (kind === "refused") return false;
    this.log.push(...events.map((event) => JSON.stringify([event, this.now])));
    this.state = state;
    deepFrozen(events);
    return events.length > 0;
  }

  /** Any command by anyone, sensible or not. */
  poke([kind, pick, flag]) {
    const among = (items) => items[pick % items.length];
    const live = this.state.steps.filter(({ phase }) => phase === "ready" || phase === "running");
    const step = among(flag % 4 > 0 && live.length > 0 ? live : this.state.steps);
    const request = among(pendingRequests(this.state))?.id ?? "A0";
    const owner = agent(step.def.role ?? "lead");
    const verdict = step.def.reviews && (flag % 2 ? "approve" : "reject");
    const moves = [
      [owner, { type: "submitStep", step: step.id, summary: "x", verdict }],
      [owner, { type: "submitStep", step: step.id, summary: "x", verdict }],
      [LEAD, { type: "submitStep", step: step.id, summary: "x", verdict }],
      [owner, { type: "submitStep", step: step.id, blocked: "Why?" }],
      [LEAD, { type: "startChild", call: `c${++this.serial}`, role: owner.role, prompt: "" }],
      [LEAD, { type: "endChild", call: step.owner }],
      [LEAD, { type: "startRun", step: step.id, call: `c${++this.serial}` }],
      [LEAD, { type: "endRun", call: step.owner, exitCode: [0, 1, undefined][flag % 3], stdout: "" }],
      [flag % 5 ? HUMAN : LEAD, { type: "respond", id: request, response: flag % 3 ? "approve" : "reject" }],
      [
        flag % 5 ? HUMAN : LEAD,
        { type: "respond", id: request, response: "answer", text: ["retry", "override", "x"][flag % 3] },
      ],
      [
        LEAD,
        {
          type: "moveTask",
          to: ["completed", "completed", "blocked", "in_execution", "escalated", "cancelled"][flag % 6],
        },
      ],
      [LEAD, { type: "reportProgress", message: "x", percent: flag % 2 }],
      [LEAD, { type: "recordRisk", title: "x", probability: 4 + (flag % 2), impact: 1 + (pick % 5) }],
      [LEAD, { type: "recordDecision", title: "x", options: ["a"], chosen: "a", reason: "x" }],
      [owner, { type: "sendMessage", to: "lead", text: "x", blocking: true }],
      [flag % 2 ? HUMAN : LEAD, { type: flag % 3 ? "resumeTask" : "pauseTask" }],
      [{ kind: "system" }, { type: "tick" }],
    ];
    this.now += flag * 1000;
    this.give(...moves[kind % moves.length]);
  }

  /** One move that takes the task onward, short of cancelling it. With `failing`, every review and command fails. */
  advance({ failing }) {
    const { steps, risks, messages } = this.state;
    const answer = ({ id, kind, choices }) =>
      kind === "approval" || kind === "risk"
        ? { id, response: "approve" }
        : { id, response: "answer", text: kind === "escalation" ? "override" : (choices?.[0] ?? "x") };
    const moves = [
      ...(this.state.paused ? [[HUMAN, { type: "resumeTask" }]] : []),
      ...(this.state.state === "blocked" ? [[LEAD, { type: "moveTask", to: "in_execution" }]] : []),
      ...pendingRequests(this.state).map((request) => [HUMAN, { type: "respond", ...answer(request) }]),
      ...messages
        .filter(({ blocking, replied }) => blocking && !replied)
        .map(({ id }) => [LEAD, { type: "sendMessage", replyTo: id, text: "x" }]),
      ...steps.flatMap(({ id, def, owner }) => {
        const verdict = def.reviews && (failing ? "reject" : "approve");
        if (def.kind === "work") return [[agent(def.role), { type: "submitStep", step: id, summary: "x", verdict }]];
        if (def.kind !== "run") return [];
        return [
          [
            LEAD,
            owner
              ? { type: "endRun", call: owner, exitCode: Number(failing), stdout: "" }
              : { type: "startRun", step: id, call: `c${++this.serial}` },
          ],
        ];
      }),
      ...risks
        .filter((risk) => currentRisk(risk).level > 2)
        .map(({ id }) => [HUMAN, { type: "updateRisk", risk: id, impact: 1 }]),
      ...(this.state.decisions.length > 0
        ? []
        : [[LEAD, { type: "recordDecision", title: "x", options: ["a"], chosen: "a", reason: "x" }]]),
      ...[...this.state.rejections].flatMap(({ of, role }) => [
        [LEAD, { type: "assignStep", step: `again${this.serial++}`, role, reviews: of }],
      ]),
      ...(steps.some(({ phase }) => phase === "done") ? [] : [[LEAD, { type: "moveTask", to: "escalated" }]]),
    ];
    return moves.some((move) => this.give(...move));
  }
}

const pokes = fc.array(fc.tuple(fc.nat(1000), fc.nat(1000), fc.nat(59)), { minLength: 10, maxLength: 80 });

function holds(seed, check) {
  const property = fc.property(policies, pokes, (steps, commands) => {
    const run = new Run(steps);
    for (const command of commands) run.poke(command);
    check(run);
  });
  fc.assert(property, { seed, numRuns: 120 });
}

test("replaying the events gives the same state", () => {
  holds(1, ({ log, state }) => {
    expect(
      log
        .map((line) => deepFrozen(JSON.parse(line)))
        .reduce((current, [event, at]) => apply(current, event, at), emptyLedger()),
    ).toEqual(state);
  });
});

test("the index finds the steps that a search of the list finds, also while steps are added and removed", () => {
  holds(4, ({ log }) => {
    let task = emptyLedger();
    for (const [event, at] of log.map((line) => JSON.parse(line))) {
      task = apply(task, event, at);
      if (event.type !== "step.added" && event.type !== "steps.removed") continue;
      const searched = (id) => task.steps.filter(({ parent, assigned }) => parent === id && !assigned);
      const idsOf = (steps) => steps.map(({ id }) => id).join();
      const wrong = task.steps.filter(
        (step) =>
          findStep(task, step.id) !== step || idsOf(membersOf(task, step.parent)) !== idsOf(searched(step.parent)),
      );
      expect([...wrong, ...(event.steps ?? []).filter((id) => findStep(task, id))]).toEqual([]);
    }
  });
});

test("from every open state some move leads on, and no task completes past a guard or without its approvals", () => {
  holds(2, (run) => {
    for (let moves = 0; isOpen(run.state); moves++) {
      expect(moves).toBeLessThan(1000);
      expect(run.advance({ failing: false })).toBe(true);
    }
    const { state, steps, requests, decisions, risks, rejections } = run.state;
    expect([state, rejections, decisions.length > 0]).toEqual(["completed", [], true]);
    expect(steps.filter(({ phase }) => phase !== "done" && phase !== "skipped")).toEqual([]);
    expect(risks.map(currentRisk).filter(({ level, accepted }) => level > 2 && !(level === 4 && accepted))).toEqual([]);
    for (const { id, result } of steps.filter(({ def, phase }) => def.kind === "approval" && phase === "done")) {
      const expected = result.overridden ? { answer: "override" } : { status: result.failed ? "rejected" : "approved" };
      expect(requests.findLast(({ step }) => step === id)).toMatchObject({ ...expected, channel: "terminal" });
    }
  });
});

test("every workflow ends or escalates, however often its work fails", () => {
  holds(3, (run) => {
    for (let moves = 0; isOpen(run.state) && run.state.state !== "escalated"; moves++) {
      expect(moves).toBeLessThan(1000);
      expect(run.advance({ failing: true })).toBe(true);
    }
  });
});
