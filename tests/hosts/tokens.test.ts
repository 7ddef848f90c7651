/** What `starter` costs on Claude Code, counted in the requests that the real host sends. `bench/tokens.mjs` prints the figures. */
import { expect, test } from "vitest";
import { OPERATION_NAMES } from "../../runtime-shim/operations/table.ts";
import { Project, STEP_TOOLS } from "../support/project.ts";
import { Conversation, call, handInLineIn, lineIn, shell } from "./hosts.ts";

const ROLES = ["planner", "reviewer", "builder"];

const bytesOf = ({ raw }) => Buffer.byteLength(raw);

/** Returns a project with `starter`, and a function that takes rolepack out of it again and keeps the given files. */
function starterProject() {
  const project = new Project(undefined, {
    "package.json": JSON.stringify({ name: "blog", scripts: { test: "node -e 0" } }),
  }).commit();
  expect(project.cli("init", "--target", "claude-code").ok).toBe(true);
  project.build().commit();
  const strip = (kept = {}) => {
    project.git("reset", "-q", "--hard", "HEAD~");
    project.git("clean", "-qffdx");
    project.writeAll(kept).commit();
  };
  return { project, strip };
}

async function firstRequest(project) {
  const requests = [];
  await new Conversation(project).say("Hello.", function* (request) {
    yield* [];
    requests.push(request);
  });
  return requests[0];
}

function packetIn({ raw }) {
  return JSON.parse(/"# rolepack task packet(?:[^"\\]|\\.)*"/.exec(raw)[0]).replace(/ ?\[\[script \d+\]\]/, "");
}

/** Plays one `/change` with a team that does what its texts say. Returns the roles' first requests, and every move. */
async function playChange(project) {
  const chat = new Conversation(project);
  const firsts = [];
  const moves = [];
  function* owner(role, request) {
    firsts.push({ role, request });
    const packet = packetIn(request);
    const work = { planner: () => chat.write("plans/slugs.md"), builder: () => chat.write("slug.js") }[role];
    yield work?.() ?? shell("git diff");
    const verdict = role === "reviewer" ? "approve" : undefined;
    const line = handInLineIn(packet, verdict);
    if (!line) yield call("step_submit", { step: /step (\S+),/.exec(packet)[1], summary: "All is well.", verdict });
    chat.model.lastWords = `All is well.\n\n${line ?? ""}`;
  }
  function* lead({ news }) {
    while (!news.includes("T001 is completed")) {
      const role = /Start the agent (\w+) for/.exec(news)?.[1];
      const move = role ? chat.start(role, (request) => owner(role, request)) : shell(lineIn(news));
      expect(moves.length).toBeLessThan(30);
      news = (yield move).request.news;
    }
    expect(news).toContain("Its receipt is verified.");
  }
  // Every request is noted here, so a turn that the host forces on an agent counts too.
  const nextCalls = chat.model.nextCalls.bind(chat.model);
  chat.model.nextCalls = async (request) => {
    const calls = await nextCalls(request);
    moves.push(calls.map(({ name }) => name));
    return calls;
  };
  await chat.say("/change add slugs", lead);
  return { firsts, moves };
}

test("an idle main agent is sent at most 4 KB more, and can call every operation", async ({ task }) => {
  const { project, strip } = starterProject();
  const idle = await firstRequest(project);
  const chat = new Conversation(project);
  await chat.say("Have the team add slugs.", function* ({ tools }) {
    expect(tools).toContain("mcp__rolepack__task_create");
    expect((yield call("task_create", { workflow: "change", input: { goal: "slugs" } })).text).toContain("T001");
    const { request } = yield OPERATION_NAMES.map((name) => call(name, { stray: 1 }));
    const answers = Object.values(request.results).map(({ text }) => /(\w+) has no input `stray`/.exec(text)?.[1]);
    expect(answers.filter(Boolean).sort()).toEqual(OPERATION_NAMES.toSorted());
  });
  expect(chat.driver.toolsIn(idle)).toEqual(
    expect.arrayContaining(OPERATION_NAMES.map((name) => `mcp__rolepack__${name}`)),
  );

  strip();
  task.meta.idleBytes = bytesOf(idle) - bytesOf(await firstRequest(project));
  expect(task.meta.idleBytes).toBeLessThanOrEqual(4000);
});

test("in one /change a role is sent at most 3 KB more, and 4 requests go to bookkeeping", async ({ task }) => {
  const { project, strip } = starterProject();
  const { firsts, moves } = await playChange(project);
  expect(firsts.map(({ role }) => role)).toEqual([...ROLES, "reviewer"]);
  expect(firsts[1].request.tools).toEqual(expect.arrayContaining(STEP_TOOLS.split(", ")));
  // A request is bookkeeping if it does no work and starts no agent. The last is the lead's answer to the user.
  const isBookkeeping = (names) => names.every((name) => /^mcp__rolepack__|^ToolSearch$/.test(name));
  Object.assign(task.meta, { requests: moves.length, bookkeeping: moves.slice(0, -1).filter(isBookkeeping).length });

  // With no rolepack, the same agent files give the same briefs and host tools, and the packets are plain prompts.
  const agents = ROLES.map((role) => `.claude/agents/${role}.md`);
  strip(Object.fromEntries(agents.map((path) => [path, project.read(path)])));
  const plain = new Conversation(project);
  const added = [];
  await plain.say("Hello.", function* () {
    for (const { role, request } of firsts) {
      const compare = function* (baseline) {
        yield* [];
        added.push([role, bytesOf(request) - bytesOf(baseline)]);
      };
      yield plain.start(role, compare, packetIn(request));
    }
  });
  task.meta.roleBytes = added;

  expect(task.meta.bookkeeping).toBeLessThanOrEqual(4);
  expect(added).toHaveLength(4);
  for (const [role, bytes] of added) expect(bytes, role).toBeLessThanOrEqual(3000);
});
