import { describe, expect, test } from "vitest";
import { BUILD_AND_REVIEW, Repository } from "../support/repository.ts";

const PUSH = { kind: "shell", command: "git push origin main" };

function completed() {
  const team = new Repository().open();
  team.work("builder", "build", "echo option >> src/app.js");
  team.review();
  return team;
}

describe("a gate's request", () => {
  test("names what has changed since the review, as the receipt and the status do", async () => {
    const team = completed();
    expect(team.lead.judge(PUSH).message).not.toMatch(/review/i);
    team.script(team.lead, "sed -i s/option/renamed/ src/app.js; echo x > extra.js");
    expect(team.lead.judge(PUSH).message).toContain("Changed since review: src/app.js. Unreviewed: extra.js.");
    expect(team.receipt).toMatchObject({ status: "verified", changedSince: ["src/app.js"] });
    expect((await team.commandText("receipt", "T001")).stdout).toMatch(
      /^T001 .*verified \(changed since review: src\/app.js\)/,
    );
    expect((await team.commandText("task", "status", "T001")).stdout).toContain("Changed since review: src/app.js.");
  });

  test("is not changed by exporting and committing the receipt", async () => {
    const team = completed();
    team.lead.may(PUSH);
    team.human.respond("approve", "A001");
    expect(team.lead.mayRun("rolepack receipt T001 --export")).toBe("allowed");
    expect(team.lead.mayRun("rolepack receipt T001 --export src/app.js")).toBe("human-only");
    await team.command("receipt", "T001", "--export");
    team.sh("git add -A; git commit -qm work");
    expect(team.lead.may(PUSH)).toBe("allowed");
    expect(team.lead.judge(PUSH).message).not.toMatch(/review/i);
  });

  test("does not name what has been pushed already", () => {
    const team = completed();
    team.sh(
      "echo x >> src/app.js; git commit -qam all; git init -q --bare ../remote; git remote add origin ../remote; git push -qu origin main; echo x > extra.js",
    );
    expect(team.lead.judge(PUSH).message).toContain("(gate: publish). Unreviewed: extra.js. Next");
  });

  test.each([
    ["in a task", () => new Repository().open(), (team) => team.start("builder")],
    ["outside one", () => new Repository(), (team) => team.lead],
  ])("%s is void if the files change before or after the answer", (_name, make, agentOf) => {
    const team = make();
    const agent = agentOf(team);
    expect(agent.may(PUSH)).toBe("gate");
    team.sh("echo x >> src/app.js");
    expect(team.human.respond("approve", "A001").message).toMatch(/A001 is void.*A002/);
    team.human.respond("approve", "A002");
    team.sh("echo y >> src/app.js");
    expect(agent.may(PUSH)).toBe("gate");
    team.human.respond("approve", "A003");
    team.sh("git commit -qam work");
    expect(agent.may(PUSH)).toBe("allowed");
  });

  test("for a write is not void because another file changed", () => {
    const team = new Repository();
    expect(team.lead.mayWrite(".github/workflows/ci.yml")).toBe("gate");
    team.sh("echo x >> src/app.js");
    team.human.respond("approve", "A001");
    expect(team.lead.mayWrite(".github/workflows/ci.yml")).toBe("allowed");
  });

  test.each([
    [
      "git push --force origin main\ncat > note <<END\n--force origin main\nEND",
      "git push --force origin main\ncat > note <<END\n[…]\nEND",
    ],
    ["git push\ncat > note <<END\ngit push\nEND\ngit push\n", "git push\ncat > note <<END\ngit push\nEND\ngit push\n"],
    ["bash <<END\ngit push --force\nEND", "bash <<END\ngit push --force\nEND"],
  ])("shows the whole of %j", (command, shown) => {
    expect(new Repository(undefined, { git: false }).lead.judge({ kind: "shell", command }).message).toContain(
      `\`${shown}\``,
    );
  });
});

test("an approval that grants a gate does so only for the files that it saw", () => {
  const steps = { ok: { approval: "Push?", grants: "publish" }, ...BUILD_AND_REVIEW };
  const answers = ["true", "echo x >> src/app.js"].map((body) => {
    const team = new Repository(steps).open();
    team.approve();
    const builder = team.start("builder");
    team.script(builder, body);
    return builder.may(PUSH);
  });
  expect(answers).toEqual(["allowed", "gate"]);
});

test.each([
  ["of named files", { files: ["src/*.js"] }],
  ["of the whole change", {}],
])("an approval %s is asked again if a file changes, in a pause too", (_name, keys) => {
  const team = new Repository({ build: BUILD_AND_REVIEW.build, ok: { approval: "Go?", ...keys } }).open();
  team.work("builder", "build", "echo x >> src/app.js");
  team.human.pause();
  team.sh("echo late >> src/app.js");
  expect(team.human.respond("approve", "A001").code).toBe("request-closed");
  team.human.call("task_resume");
  expect(team.request).toMatchObject({ id: "A002", diff: expect.stringContaining("+late") });
  team.approve();
  expect(team.receipt.status).toBe("verified");
});

describe("a level 4 risk", () => {
  function risky() {
    const team = new Repository({ build: BUILD_AND_REVIEW.build }, { git: false }).open();
    team.lead.call("risk_record", { title: "Loss", probability: 4, impact: 4, mitigation: "A backup." });
    team.work("builder", "build");
    return team;
  }

  test.each([
    [{ impact: 5 }, "impact 5"],
    [{ mitigation: "Nothing." }, "Nothing."],
  ])("is asked about again after %j", (update, shown) => {
    const team = risky();
    team.lead.call("risk_update", { risk: "R001", ...update });
    expect(team.human.respond("approve", "R001")).toMatchObject({
      code: "request-closed",
      message: expect.stringContaining(shown),
    });
    expect(team.advice).toContain(`(approve ${team.request.id})`);
    expect(team.approve().task.state).toBe("completed");
  });

  test.each([
    [
      "a better mitigation",
      (team) => team.lead.call("risk_update", { risk: "R001", mitigation: "Two backups." }) && team.approve(),
    ],
    ["a change of mind", (team) => team.human.respond("approve", "R001")],
    ["a lower score", (team) => team.human.call("risk_update", { risk: "R001", impact: 1 })],
  ])("that was rejected has a way on in %s", (_name, goOn) => {
    const team = risky();
    team.human.respond("reject", "R001", "Too much.");
    expect(team.advice).toMatch(/did not accept risk R001 \(Too much.\).*risk_update.*approve R001/);
    goOn(team);
    expect(team.task.state).toBe("completed");
  });
});

test("the reason for a move is kept and shown", async () => {
  const team = new Repository(undefined, { git: false }).open();
  expect((await team.command("task", "move", "T001", "--to", "blocked", "--reason", "No database.")).task.reason).toBe(
    "No database.",
  );
  expect((await team.commandText("task", "status", "T001")).stdout).toContain("No database.");
  expect(team.human.call("task_move", { to: "in_execution" }).task.reason).toBeUndefined();
});

describe("a credential in a command", () => {
  const COMMANDS = [
    "twine upload -p hunter2 dist/*",
    "twine upload -phunter2 dist/*",
    "dotnet nuget push a.nupkg -k hunter2",
    "gem push -k hunter2 a.gem",
    "echo hunter2 | docker login --password-stdin && docker push app",
    "printf '%s' \"hunter2\" | helm registry login r --password-stdin",
    "gh auth login --with-token <<< hunter2",
    "docker login -u me -p hunter2 && docker push app",
    "STRIPE_KEY=hunter2 git status",
    "export OTHER='hunter2'",
    "env my_API=hunter2 make",
    "sshpass -p hunter2 ssh host",
    "mysql -uroot -phunter2 db",
    "redis-cli -a hunter2 ping",
    "vercel deploy -t hunter2",
    "npm config set //host/:_authToken hunter2",
    "gh secret set NAME --body hunter2",
    "deploy Zx81hunter2Qp4Lm7Tr3Vb9",
  ];

  test("is never stored, and an export names only programs and verbs", async () => {
    const team = new Repository().open();
    const builder = team.start("builder");
    for (const command of COMMANDS) {
      expect(builder.mayRun(`${command}; git push origin some-branch`)).toBe("gate");
      expect(team.lead.mayRun(command)).not.toBe("allowed");
    }
    expect(team.request.text).toContain("git push origin some-branch");
    const { file } = await team.command("receipt", "T001", "--export");
    await team.command("dashboard", "--export", "page.html");
    const exported = [
      team.read(file),
      team.read("page.html"),
      (await team.commandText("receipt", "T001", "--markdown")).stdout,
    ];
    expect(Object.entries(team.tree(".rolepack/state/tasks")).filter(([, text]) => text.includes("hunter2"))).toEqual(
      [],
    );
    for (const text of exported) {
      expect(text).toContain("twine upload, git push");
      expect(text).not.toMatch(/hunter2|some-branch/);
    }
  });

  test.each([
    "NODE_ENV=production AWS_PROFILE=prod git push origin feature/Add-Login-Page-2",
    "mkdir -p dist && docker run -p 80:80 app && git push origin 1246dedc0ffee1246dedc0ffee1246dedc0ffee00",
    "TARGET=main; git push --force origin $TARGET",
    "echo done | tee log && git push",
  ])("leaves %j as it is", (command) => {
    expect(new Repository(undefined, { git: false }).lead.judge({ kind: "shell", command }).message).toContain(command);
  });
});
