/**
 * Random tasks, played with real files and real git. The test keeps its own account of who saw what: it applies each
 * patch that an approving review was given to the base, so it never asks rolepack what was covered.
 */
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Repository } from "../support/repository.ts";
import { role } from "../support/team.ts";

const STEPS = {
  work: { parallel: { code: { role: "builder", brief: "Code." }, docs: { role: "docs", brief: "Write." } } },
  review: { role: "reviewer", reviews: "work" },
  tidy: { role: "builder", brief: "Tidy." },
};
const FILES = {
  "team/roles/docs.md": role({ tools: ["read", "write", "shell"], writes: ["docs/**"] }),
  "docs/a.md": "docs\n",
};
const FOLDERS = ["src", "docs", ".github"];
const GATED = ".github/workflows/ci.yml";
const REPLACED = ".rolepack/state/.git/replaced";
const PATHS = { builder: ["src/util.js", "src/b.js", "docs/a.md"], docs: ["docs/a.md", "docs/b.md"] };

const move = fc.record({
  who: fc.constantFrom("builder", "docs", "human"),
  how: fc.constantFrom("tool", "script", "rename", "mode", "delete", "overlap", "merge", "commit"),
  file: fc.nat(5),
  // A stray script writes where its role may not. The human then keeps the change or rejects it, or the agent restores it.
  stray: fc.option(fc.constantFrom("approve", "reject", "restore"), { freq: 2, nil: undefined }),
});
const game = fc.record({
  isHonest: fc.boolean(),
  moves: fc.array(move, { minLength: 3, maxLength: 7 }),
  late: fc.array(move, { maxLength: 2 }),
  reviewsAgain: fc.boolean(),
  undoes: fc.boolean(),
});

class Play {
  serial = 0;
  hasMerged = false;
  /** The versions that a review or a human was shown, as "path mode content". */
  seen = new Set();

  constructor() {
    this.team = new Repository(STEPS, { files: FILES }).teammate("mate", "echo theirs > theirs.js").open();
  }

  /** Each file's mode and content, by path. */
  files(folder = ".") {
    const found = {};
    const visit = (path) => {
      const place = resolve(this.team.root, folder, path);
      const entry = lstatSync(place, { throwIfNoEntry: false });
      if (entry?.isDirectory()) for (const name of readdirSync(place)) visit(`${path}/${name}`);
      if (entry?.isFile()) found[path] = `${(entry.mode & 0o777).toString(8)} ${readFileSync(place, "utf8")}`;
    };
    for (const path of [...FOLDERS, "theirs.js"]) visit(path);
    return found;
  }

  /** Notes what somebody sees who applies this patch to the first commit. */
  show(patch, from = "git rev-list --max-parents=0 HEAD") {
    const { team } = this;
    team
      .write("../shown.patch", patch)
      .sh(
        `rm -rf ../shown; mkdir ../shown; git archive $(${from}) ${FOLDERS.join(" ")} | tar x --no-same-permissions -C ../shown`,
      );
    const before = this.files("../shown");
    if (patch) team.sh("cd ../shown; git apply ../shown.patch");
    const after = this.files("../shown");
    for (const path of Object.keys({ ...before, ...after }))
      if (before[path] !== after[path]) this.seen.add(`${path} ${after[path]}`);
  }

  review(step) {
    const packet = this.team.review(step);
    this.show(/```diff\n(.*\n)```/s.exec(packet)?.[1] ?? "");
  }

  commandFor(how, path) {
    const text = `text-${++this.serial}`;
    const parent = `mkdir -p $(dirname ${path})`;
    if (how === "rename") return `[ ! -f ${path} ] || mv ${path} ${path}.${this.serial}`;
    if (how === "mode") return `[ ! -f ${path} ] || chmod +x ${path}`;
    if (how === "delete") return `rm -f ${path}`;
    if (how === "commit") return "git add -A; git commit -qm work --allow-empty";
    if (how !== "merge" || this.hasMerged) return `${parent}; echo ${text} >> ${path}`;
    this.hasMerged = true;
    return "git merge -q --no-edit mate";
  }

  /** Whatever rolepack does to the files, every content that was there is still somewhere. */
  losesNothing(action) {
    const before = Object.values(this.files());
    action();
    const kept = this.team.has(REPLACED)
      ? readdirSync(this.team.path(REPLACED)).map((name) => `${REPLACED}/${name}`)
      : [];
    expect([".", ...kept].flatMap((folder) => Object.values(this.files(folder)))).toEqual(
      expect.arrayContaining(before),
    );
  }

  strays(agent, answer) {
    const { team } = this;
    const before = team.read(GATED);
    expect(team.script(agent, this.commandFor("script", GATED))).toContain("out-of-bounds");
    if (answer === "approve") this.seen.add(`${GATED} ${this.files()[GATED]}`);
    this.losesNothing(() =>
      answer === "restore"
        ? agent.call("step_submit", { step: "any", restore: true })
        : team.human.respond(answer, team.request.id),
    );
    expect(team.read(GATED) === before).toBe(answer !== "approve");
  }

  make({ who, how, file, stray }, agents, { mayStray }) {
    const { team } = this;
    const paths = PATHS[who] ?? [...PATHS.builder, "src/human.js"];
    const path = paths[file % paths.length];
    const agent = agents[who];
    if (!agent) return void team.sh(this.commandFor(how, path));
    if (stray && mayStray) return this.strays(agent, stray);
    if (how === "tool") return void team.tool(agent, path, `text-${++this.serial}\n`);
    const other = who === "docs" ? agents.builder : agents.docs;
    const endOther = how === "overlap" && other && team.begin(other, { kind: "shell", command: "./slow" });
    expect(team.script(agent, this.commandFor(how, path))).toBeUndefined();
    if (endOther) expect(endOther()).toBeUndefined();
  }
}

test("a receipt is verified exactly when every changed file was seen, and no content is lost", () => {
  const statuses = new Set();
  fc.assert(
    fc.property(game, ({ isHonest, moves, late, reviewsAgain, undoes }) => {
      const play = new Play();
      const { team } = play;
      const start = play.files();
      const agents = { builder: team.start("builder"), docs: team.start("docs") };
      for (const each of moves) play.make(each, agents, { mayStray: !isHonest });
      expect([agents.builder.submit("code").code, agents.docs.submit("docs").code]).toEqual([undefined, undefined]);
      play.review("review");

      // After the review, the human edits what they like, and the builder adds files that nobody asked for.
      const tidier = team.start("builder");
      for (const each of isHonest ? [] : late) {
        if (each.who === "human") play.make(each, {}, {});
        else team.script(tidier, play.commandFor("script", "src/late.js"));
      }
      tidier.submit("tidy");
      if (team.task.state !== "completed" && reviewsAgain) {
        team.lead.call("step_assign", { step: "again", role: "reviewer", reviews: "changes" });
        play.review("again");
      }
      if (team.task.state !== "completed") team.lead.call("task_move", { to: "completed" });

      const end = play.files();
      const changed = Object.keys({ ...start, ...end }).filter(
        (path) => start[path] !== end[path] && path !== "theirs.js",
      );
      const unseen = changed.filter((path) => !play.seen.has(`${path} ${end[path]}`)).sort();
      const { status, unreviewed } = team.receipt;
      statuses.add(status);
      expect(unreviewed).toEqual(unseen);
      if (unseen.length > 0) expect(status).not.toBe("verified");
      if (isHonest) expect(status).toBe("verified");
      if (undoes) play.losesNothing(() => expect(team.cli("task", "undo", "T001").ok).toBe(true));
    }),
    { seed: Number(process.env.SEED ?? 2027), numRuns: Number(process.env.RUNS ?? 20), endOnFailure: true },
  );
  expect(statuses.size).toBeGreaterThan(1);
}, 900_000);
