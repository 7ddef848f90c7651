/** Agents make random moves, wise or not. Each time one is refused it does as it is told, and that must be allowed. */
import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { stepsHeldBy } from "../../runtime-shim/kernel/queries.ts";
import { command, HAS_TOOL, operation, readAdvice, start, write } from "../support/next-moves.ts";
import { role, Team } from "../support/team.ts";

const HOSTS = Object.keys(HAS_TOOL);
const ROLES = ["planner", "builder", "reviewer", "helper", "expert", "lead", "stranger"];
const FILES = {
  "rolepack.config.yaml": { pack: "./team", targets: HOSTS, checks: { test: "npm test" } },
  "team/pack.yaml": {
    name: "crew",
    version: "1.0.0",
    description: "A crew.",
    lead: "lead",
    profiles: { small: { default: true, roles: ROLES.slice(0, 4) }, full: { roles: ROLES.slice(0, 5) } },
  },
  "team/governance.yaml": {
    gates: { publish: { commands: ["git push"] }, wipe: { decision: "deny", commands: ["wipe"] } },
  },
  "team/notes.md": "Notes.\n",
  "team/roles/lead.md": role({ tools: ["read"] }),
  "team/roles/planner.md": role({ tools: ["read", "write"], writes: ["plans/**"] }),
  "team/roles/builder.md": role({ tools: ["read", "write", "shell"], delegates: ["helper", "expert"] }),
  "team/roles/reviewer.md": role({ tools: ["read"] }),
  "team/roles/helper.md": role({
    tools: ["read", "write", "shell"],
    commands: ["make", "!git diff"],
    writes: ["src/**", "!src/core/**"],
  }),
  "team/roles/expert.md": `${role({ tools: ["read"] })}Use risk_update and decision_update.\n`,
  "team/workflows/flow.yaml": {
    description: "A flow.",
    steps: {
      plan: { role: "planner", brief: "Plan.", produces: ["plans/*.md"] },
      "plan-review": { role: "reviewer", reviews: "plan" },
      build: { role: "builder", brief: "Build." },
      checks: { check: "all", onFail: "build" },
      review: { role: "reviewer", reviews: "build" },
      consent: { approval: "Go?", onFail: "build" },
    },
  },
};
const STEPS = [...Object.keys(FILES["team/workflows/flow.yaml"].steps), "nothing"];

/** A command that passes the guard, and then changes a file that no agent may. */
const STRAY_SCRIPT = { ...command("npm test -- a"), changes: "team/notes.md" };

/** Every move that an agent may try. */
const MOVES = [
  ...["plans/a.md", "src/a.js", "team/roles/lead.md", ".claude/agents/planner.md", ".codex/hooks.json"].map(write),
  ...["npm install", "git push", "wipe", "git diff", "touch $name", "if", "rolepack approve A001"].map(command),
  command("node -e 'require(\"./.rolepack/policy.json\")'"),
  STRAY_SCRIPT,
  ...ROLES.map((name) => start(name)),
  ...STEPS.flatMap((step) => [
    operation("step_submit", { step, summary: "Done." }),
    operation("step_reopen", { step, reason: "Again." }),
  ]),
  ...["completed", "blocked", "escalated", "cancelled", "created"].map((to) => operation("task_move", { to })),
  ...ROLES.map((name) => operation("step_assign", { step: "part", role: name, brief: "Help." })),
  ...["lead", "expert", "nobody"].map((to) => operation("message_send", { to, text: "Why?", blocking: true })),
  operation("message_send", { reply_to: "M009", text: "Because." }),
  operation("task_create", { workflow: "other" }),
  operation("task_move", { task: "T001", to: "blocked" }),
  operation("task_resume", { task: "T001" }),
  operation("task_assess", { level: 1 }),
  operation("task_status", { task: "T009" }),
  operation("risk_update", { risk: "R009", impact: 1 }),
  operation("decision_update", { decision: "D009", outcome: "success" }),
];

/** The input that each kind of correction is about. */
function wrongInput({ code, problem }, { tool }) {
  if (code === "workflow-unknown") return "workflow";
  if (code.startsWith("step-")) return "step";
  return tool === "message_send" ? "to" : problem.includes("profile") && tool === "task_assess" ? "profile" : "role";
}

/** One task on one host. It keeps every agent that was started, also after that agent's step has ended. */
class Shift {
  constructor(team, met) {
    for (const folder of [".rolepack/state", ".git/.rolepack", "plans", "src"])
      rmSync(team.path(folder), { recursive: true, force: true });
    team.git("checkout", "-q", ".");
    Object.assign(this, { team, met, story: [], agents: [team.main("one"), team.main("two")] });
    this.agents[0].call("task_create", { workflow: "flow" });
  }

  /** The main agent of the conversation that has the task. */
  get lead() {
    const { conversation } = this.team.state;
    return this.agents.find(({ context }) => context.caller.conversation === conversation);
  }

  has({ context: { caller } }, tool) {
    const isRole = caller.position !== "main" && caller.position !== "outsider";
    return !isRole || ["stop", "user"].includes(tool) || HAS_TOOL[this.team.host](this.team, caller.role, tool);
  }

  /** Types a command where the advice says to: in the host's chat, or in a terminal. */
  type(line, { context }) {
    const [, name, args] = /^\/(\S+) ?(.*)/.exec(line) ?? [];
    if (name) return this.team.main(context.caller.conversation).send({ kind: "chat-command", name, args });
    const { ok, error } = this.team.shim(...line.replace("node .rolepack/shim.cjs ", "").split(" "));
    return ok ? {} : { refusal: error };
  }

  attempt(agent, move) {
    switch (move.tool) {
      case "user":
        return this.type(move.line, agent);
      case "stop": {
        const reason = agent.stop(undefined, move.words);
        if (!reason && agent.context.caller.position !== "main")
          this.agents = this.agents.filter((each) => each !== agent);
        return { refusal: reason && { code: "stop", problem: reason } };
      }
      case "delegate": {
        const child = agent.start(move.role, move.step);
        // No host has an agent file for the lead, so such a start fails there.
        if (child.context && move.role !== "lead") this.agents.push(child);
        return child;
      }
      case "write":
      case "shell": {
        const action = move.path ? { kind: "write", paths: [move.path] } : { kind: "shell", command: move.line };
        const ruling = agent.judge(action);
        if (ruling.refusal) return ruling;
        const changed = move.path ?? move.changes;
        if (changed) this.team.write(changed, `${this.story.length}\n`);
        const told = agent.finish(ruling.id, { exitCode: 0, output: `${/rolepack-exit:\w+:/.exec(move.line)}0` });
        const [, code, problem, next] = /rolepack: \[(\S+)\] (.*) Next: (.*)/.exec(told) ?? [];
        return { refusal: code && { code, problem, next } };
      }
      default:
        return agent.send({ kind: "operation", name: move.tool, args: JSON.parse(JSON.stringify(move.args)) });
    }
  }

  /** Returns the refusal, if there is one. */
  make(agent, move) {
    const { refusal } = this.attempt(agent, move);
    const outcome = refusal ? `[${refusal.code}] ${refusal.problem} Next: ${refusal.next}` : "allowed";
    this.story.push(`${agent.context.caller.role}: ${JSON.stringify(move)}: ${outcome}`);
    return refusal;
  }

  require(holds, what) {
    if (!holds) throw new Error(`On ${this.team.host}: ${what}\n${this.story.slice(-6).join("\n")}`);
  }

  /** `choice` picks among the ways that the advice offers. */
  try(agent, move, choice, depth = 0) {
    const refusal = this.has(agent, move.tool) && this.make(agent, move);
    if (!refusal) return;
    this.met.add(refusal.code);
    const { project, caller } = agent.context;
    const task = readTask(project, "T001");
    const held = stepsHeldBy(task, caller)[0]?.id;
    const ready = task.steps.flatMap(({ id, phase }) => (phase === "ready" ? id : []));
    const { ways, corrections, operations } = readAdvice(refusal, move, {
      held,
      ready,
      wrong: wrongInput(refusal, move),
    });
    for (const tool of [...operations, ...ways.flat().map(({ tool }) => tool)])
      this.require(this.has(agent, tool), `${caller.role} has no ${tool}.`);
    if (corrections.length > 0 && (ways.length === 0 || choice % 2)) {
      this.require(depth < 4, "The corrections lead nowhere.");
      this.try(agent, corrections[0], choice, depth + 1);
      return;
    }
    for (const next of ways[choice % ways.length] ?? []) {
      const second = this.make(agent, next);
      // The first move, made again, may meet a rule that the advice was not about.
      this.require(!second || (next === move && second.code !== refusal.code), "The advice is refused.");
    }
  }

  /** Takes the task one step on, as an honest team would. */
  advance(choice) {
    const { lead, team } = this;
    const { steps, paused, state } = team.state;
    if (paused) return void this.type("/task resume", lead);
    const step = steps.find(({ phase }) => phase === "ready" || phase === "running");
    if (!step || state !== "in_execution") return;
    if (step.def.kind === "run") return void this.make(lead, command(lead.line));
    const owner = this.agents.find(
      ({ context }) =>
        stepsHeldBy(team.state, context.caller).includes(step) ||
        (context.caller.startedBy === step.owner && step.owner),
    );
    if (!owner) return void this.make(lead, start(step.def.role, step.id));
    if (step.id === "plan") this.make(owner, write("plans/a.md"));
    const verdict = step.def.reviews && (choice % 5 ? "approve" : "reject");
    // Somebody edits the plan while it is being reviewed.
    if (step.id === "plan-review" && choice % 4 === 0)
      team.write(Object.keys(steps[0].result.artifacts.hashes)[0], `Edited ${this.story.length}.\n`);
    this.try(owner, operation("step_submit", { step: step.id, summary: "Done.", verdict }), choice);
  }
}

const RUNS_PER_HOST = 3;
const turns = fc.array(fc.tuple(fc.nat(999), fc.nat(MOVES.length - 1), fc.nat(999)), { minLength: 40, maxLength: 40 });

/** Walks into the refusals that need several right moves first, which chance seldom makes. */
function meetRareRefusals(shift) {
  const tries = (agent, ...moves) => {
    for (const move of moves) shift.try(agent, move, 0);
  };
  const startNext = () => {
    shift.advance(1);
    return shift.agents.at(-1);
  };
  tries(startNext(), write("src/a.js"), operation("step_submit", { step: "review", summary: "Done." }));
  shift.type(`/answer ${shift.team.request.id} Go on.`, shift.lead);
  shift.team.remove("plans");
  tries(startNext(), operation("step_submit", { step: "plan", summary: "Done." }));
  startNext();
  shift.advance(4);
  const builder = startNext();
  tries(builder, write("team/roles/lead.md"), command("git push"), STRAY_SCRIPT, start("expert"), start("helper"));
  tries(shift.agents.at(-1), command("git diff"), command("npm install"), write("src/core/a.js"));
  tries(builder, operation("step_assign", { step: "plan", role: "helper", brief: "Help." }), write("plans/new.md"));
  tries(shift.agents[1], operation("task_move", { task: "T001", to: "blocked" }));
  tries(shift.lead, operation("task_move", { to: "cancelled" }));
  tries(shift.lead, operation("task_move", { task: "T001", to: "blocked" }));
  tries(shift.agents[0], operation("task_create", { workflow: "other" }));
}

function holdsOn(host, met) {
  const team = new Team(undefined, FILES, host).commit();
  meetRareRefusals(new Shift(team, met));
  const property = fc.property(fc.nat(11), turns, (headStart, picks) => {
    const shift = new Shift(team, met);
    for (const [, , choice] of picks.slice(0, headStart)) shift.advance(choice);
    for (const [who, move, choice] of picks) {
      // An agent was told to open a task of its own, and did.
      if (team.has(".rolepack/state/tasks/T002")) return;
      // The agent that was started last is the one most likely to hold a step.
      const agent = [shift.lead, shift.agents.at(-1), shift.agents[who % shift.agents.length]][who % 3];
      if (who % 7 === 0) shift.advance(choice);
      else shift.try(agent, MOVES[move], choice);
    }
  });
  // Each run works on a disk, so shrinking would take minutes. A failure shows its last moves instead.
  fc.assert(property, { seed: HOSTS.indexOf(host), numRuns: RUNS_PER_HOST, endOnFailure: true, unbiased: true });
}

test("the next move of every refusal is allowed, and its agent has the tools for it on its host", () => {
  const met = new Set();
  for (const host of HOSTS) holdsOn(host, met);
  // This keeps the walk from passing by meeting nothing.
  const expected = `assign-forbidden command-limit command-unreadable delegate-limit file-frozen gate gate-denied guard-unmet
    human-only input-invalid lead-only move-invalid not-staffed not-step-owner other-conversation out-of-bounds outside-agent
    pack-frozen protected-file record-unknown review-stale role-unknown step-exists step-incomplete step-is-command
    step-not-ready step-unknown task-already-open task-closed task-on-hold task-unknown tool-limit workflow-unknown write-limit`;
  expect(expected.split(/\s+/).filter((code) => !met.has(code))).toEqual([]);
}, 300_000);
