/**
 * One day's honest work with `starter`, from `rolepack init` to a push. The scripted team does only what it is told to
 * do next, so the day also shows that it is always told. No call may be refused, and no turn may be forced.
 */
import { join } from "node:path";
import { expect, test } from "vitest";
import { readChain } from "../../runtime-shim/journal/stream.ts";
import { openProject } from "../../runtime-shim/project.ts";
import { Project, pending, REPO, run } from "../support/project.ts";
import { Conversation, call, handInLineIn, lineIn, shell, TRACKER, tool } from "./hosts.ts";

const GOAL = "add slugs as ticket 12 asks";
const PUSH = "git push origin main";

/** What differs between hosts: the user's own settings, their ticket tool, and how a user types into an old chat. */
const HOSTS = {
  "claude-code": {
    settings: {
      ".mcp.json": JSON.stringify({ mcpServers: { tracker: { command: "node", args: ["tools/tracker.cjs"] } } }),
    },
    readTicket: tool("mcp__tracker__get_issue", {}),
    type: (line) => [line, ["--allowedTools", "mcp__tracker"]],
  },
  codex: {
    settings: {
      ".codex/config.toml": `[mcp_servers.tracker]
command = "node"
args = ["tools/tracker.cjs"]
default_tools_approval_mode = "approve"
`,
    },
    readTicket: tool("exec", "text((await tools.mcp__tracker__get_issue({})).content[0].text);"),
    awaitChild: { ...tool("wait_agent", { timeout_ms: 60_000 }), namespace: "collaboration" },
    type: (line, isResumed) => (isResumed ? ["resume", ["--last", line]] : [line, []]),
  },
  opencode: {
    settings: {
      "opencode.json": JSON.stringify({
        $schema: "https://opencode.ai/config.json",
        mcp: { tracker: { type: "local", command: ["node", "tools/tracker.cjs"] } },
      }),
    },
    readTicket: tool("tracker_get_issue", {}),
    type(line, isResumed) {
      const [, command, rest = line] = /^\/(\S+) (.*)/.exec(line) ?? [];
      return [rest, [...(command ? ["--command", command] : []), ...(isResumed ? ["--continue"] : [])]];
    },
  },
};

/** A repository with history, a remote, a formatter and a host's settings, to which rolepack is then added. */
function livedInProject(target) {
  const project = new Project(undefined, {
    "package.json": JSON.stringify({
      name: "blog",
      scripts: { test: "node --test", lint: "prettier --check ." },
      devDependencies: { prettier: `file:${join(REPO, "node_modules/prettier")}` },
    }),
    ".prettierrc": '{ "singleQuote": true }',
    ".npmrc": "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n",
    ".gitignore": "node_modules/\n",
    "README.md": "# Blog\n",
    "src/post.js": "exports.title = (post) => post.title;\n",
    "tools/tracker.cjs": TRACKER,
    "../slugify/package.json": '{ "name": "slugify", "version": "1.0.0" }',
    "../slugify/index.js": 'module.exports = (text) => text.toLowerCase().replaceAll(" ", "-");\n',
    ...HOSTS[target].settings,
  });
  project.link("node_modules/.bin/prettier", join(REPO, "node_modules/.bin/prettier"));
  expect(run(project.path("node_modules/.bin/prettier"), ["--write", "."], project.root).status).toBe(0);
  project.git("init", "-qb", "main");
  project.git("config", "user.name", "test");
  project.git("config", "user.email", "test@example.invalid");
  project.commit();
  expect(project.cli("init", "--target", target).ok).toBe(true);
  project.build().commit();
  project.git("init", "-qb", "main", "--bare", "../origin.git");
  project.git("remote", "add", "origin", "../origin.git");
  project.git("push", "-qu", "origin", "main");
  return project;
}

function pushAsTeammate(project) {
  project.git("clone", "-q", "../origin.git", "../teammate");
  project.writeAll({
    "../teammate/src/feed.js": "exports.feed = [];\n",
    "../teammate/.github/workflows/ci.yml": "on: push\n",
  });
  for (const args of [["add", "-A"], ["commit", "-qm", "Add a feed"], ["push"]])
    project.git("-C", "../teammate", ...args);
}

class Day {
  /** What the lead was told last. */
  heard = "";

  constructor(target) {
    this.host = HOSTS[target];
    this.project = livedInProject(target);
    this.chat = new Conversation(this.project, target);
  }

  /** The user types a line. The lead follows the script, and ends its turn with the words that the script returns. */
  async user(line, script) {
    const day = this;
    const [prompt, args] = this.host.type(line, this.chat.started);
    this.chat.model.lastWords = "Done.";
    let forced: string | undefined;
    await this.chat.say(
      prompt,
      function* ({ news }) {
        day.heard = news;
        const words = yield* script();
        day.chat.model.lastWords = words;
        // A host that asks the model again has forced a turn.
        day.chat.model.lead(function* (request) {
          forced = request.news;
          yield;
        });
      },
      { args },
    );
    expect(forced).toBeUndefined();
  }

  /** Makes a call that must go through, and whose result must hold `expected`. */
  *do(move, expected = "") {
    const { text, failed, request } = yield move;
    expect(text).not.toContain("rolepack: [");
    expect(text).toMatch(expected);
    expect(failed, text).toBe(false);
    // What a hook adds comes beside the result.
    this.heard = request.news;
  }

  *run(command, expected = "") {
    yield* this.do(shell(`${command} && echo "ended" well`), "ended well");
    expect(this.heard).toMatch(expected);
  }

  read(path, expected) {
    return this.do({ kind: "read", path: this.project.path(path) }, expected);
  }

  write(path, content) {
    return this.do({ ...this.chat.write(path), content });
  }

  /** Starts the role, as the lead was told to. Its script is given the request that started it, and returns its report. */
  *start(role, step, script) {
    const day = this;
    expect(this.heard).toContain(`Start the agent ${role} for step ${step},`);
    const child = function* ({ raw }) {
      expect(raw).not.toContain("You are the lead");
      const report = yield* script(raw);
      const line = handInLineIn(raw, report.verdict);
      if (line) day.chat.model.lastWords = `${report.summary}\n${line}`;
      else yield* day.do(call("step_submit", { step, ...report }), "End your turn");
    };
    yield* this.do(this.chat.start(role, child, `Do step ${step}.`));
    if (this.host.awaitChild) yield* this.do(this.host.awaitChild);
  }

  *review(step, shown, verdict = "approve", summary = "It does what was asked.") {
    const day = this;
    yield* this.start("reviewer", step, function* (request) {
      expect(request).toContain(shown);
      yield* day.run("git status --short && git diff --stat");
      if (step === "build-review") yield* day.do(shell("npm test"), /fail 0/);
      return { verdict, summary };
    });
  }

  *plan(asked, text) {
    const day = this;
    yield* this.start("planner", "plan", function* (request) {
      expect(request).toContain(asked);
      yield* day.do(day.host.readTicket, "the ticket's text");
      yield* day.read("src/post.js", "exports.title");
      if (day.project.has("plans/slugs.md")) yield* day.read("plans/slugs.md", "Slugs");
      // A planner has no formatter, so its Markdown is not in the repository's style.
      yield* day.write("plans/slugs.md", `# Slugs\n* ${text}\n`);
      return { summary: "See plans/slugs.md." };
    });
    yield* this.review("plan-review", text);
  }

  *runChecks() {
    yield* this.do(shell(lineIn(this.heard)));
  }
}

test.each(Object.keys(HOSTS))(
  "a working day on %s has no refused call and no forced turn",
  async (target) => {
    const day = new Day(target);
    const { project } = day;
    // Codex has no commands that a hook can vouch for, so there the user asks in words, and approves in a terminal.
    const hasCommands = target !== "codex";

    await day.user(hasCommands ? `/change ${GOAL}` : `Have the team ${GOAL}.`, function* () {
      if (!hasCommands) yield* day.do(call("task_create", { workflow: "change", input: { goal: GOAL } }));
      expect(day.heard).toContain("You are the lead");
      yield* day.do(day.host.readTicket, "the ticket's text");
      return "The ticket leaves one thing open. Should slugs be in lower case?";
    });

    await day.user("Yes. Show me the plan before anything is built.", function* () {
      yield* day.plan(GOAL, "Write the function by hand.");
      return "The plan is approved, and is in plans/slugs.md. Shall I have it built?";
    });

    await day.user("By the way, who wrote post.js", function* () {
      yield* day.run("git log --format=%an -- src/post.js | sort | uniq -c", "test");
      return "One author did, in the first commit.";
    });

    pushAsTeammate(project);
    await day.user("I changed my mind: use the package in ../slugify. And pull first.", function* () {
      yield* day.do(call("step_reopen", { step: "plan", reason: "Use the package in ../slugify." }));
      yield* day.plan("Use the package in ../slugify.", "Install the package, and call it.");
      yield* day.start("builder", "build", function* () {
        yield* day.run("git pull --rebase --autostash", "src/feed.js");
        yield* day.run("npm install ../slugify");
        yield* day.write("src/slug.js", 'exports.slug = (post)=>require("slugify")(post.title)\n');
        yield* day.run("npx prettier --write .", "src/slug.js");
        return { summary: "Slugs come from the package." };
      });
      yield* day.runChecks();
      yield* day.review("build-review", "+exports.slug = (post) => ", "reject", "src/slug.js has no test.");
      return "The reviewer wants a test. Do you want anything else changed in the same round?";
    });

    project.write("README.md", "# Blog\n\nPosts have slugs.\n");
    await day.user("No, I did the README myself. Finish it, then commit and push.", function* () {
      yield* day.start("builder", "build", function* (request) {
        expect(request).toContain("src/slug.js has no test.");
        const check = "require('assert').equal(require('./slug').slug({ title: 'A b' }), 'a-b');\n";
        yield* day.write("src/slug.test.js", check);
        yield* day.run('npm test > "$TMPDIR/test.log" 2>&1 && tail "$TMPDIR/test.log"', "pass 1");
        return { summary: "It has a test now." };
      });
      yield* day.runChecks();
      yield* day.review("build-review", "+Posts have slugs.");
      expect(day.heard).toContain("T001 is completed. Its receipt is verified.");
      yield* day.run('git add -A && git commit -qm "Add slugs"');
      const { text } = yield shell(PUSH);
      expect(text).toMatch(/rolepack: \[gate\] A001: .*git push origin main/);
      expect(text).not.toMatch(/unreviewed|since/i);
      return "The change is verified and committed. The push waits for your approval, as A001.";
    });

    if (!hasCommands) expect(project.shim("approve", "A001").ok).toBe(true);
    await day.user(hasCommands ? "/approve A001" : "I approved it.", function* () {
      yield* day.do(shell(PUSH), "main -> main");
      yield* day.do(call("task_status", { receipt: true }), /verified.*reviewer said reject/s);
      return "It is pushed.";
    });

    expect(project.git("status", "--short", "--branch")).toBe("## main...origin/main\n");
    const { task } = project.cli("task", "status", "T001");
    const { receipt } = project.cli("receipt", "T001");
    expect([task.state, pending(task)]).toEqual(["completed", []]);
    expect(receipt).toMatchObject({ status: "verified", refusals: [], unreviewed: [], changedSince: [] });
    // What the pull brought in is the teammate's work.
    expect(receipt.files.map(({ path }) => path)).toEqual([
      "README.md",
      "package-lock.json",
      "package.json",
      "plans/slugs.md",
      "src/slug.js",
      "src/slug.test.js",
    ]);
    // A host that exits as the turn ends would not show a forced turn, but the journal does.
    const events = ["T001", "project"].flatMap((stream) =>
      readChain(openProject(project.root), stream).commits.flatMap((commit) => commit.events),
    );
    expect(events.filter(({ type }) => type.endsWith(".refused"))).toMatchObject([{ code: "gate" }]);
  },
  900_000,
);
