import { once } from "node:events";
import { lines } from "../support/repository.ts";
import { role } from "../support/team.ts";
import { Site } from "../support/unattended.ts";

/** Starts the dashboard, and returns its process with the `url` that it printed. */
export async function startServer(site, ...args) {
  const server = site.spawn("dashboard", ...args);
  return Object.assign(server, JSON.parse((await once(server.stdout, "data"))[0]));
}

export async function serve(site) {
  return (await startServer(site)).url;
}

export const RELEASE = {
  build: { role: "builder", brief: "Build it." },
  test: { run: "npm test", onFail: "build" },
  review: { role: "reviewer", reviews: "build" },
  release: { approval: "Release this change?" },
};
export const flowOf = (steps, input = { goal: { type: "string" } }) => ({
  "team/workflows/flow.yaml": { description: "A flow.", input, steps },
});
export const EDITED = lines(40).replace("line 7\n", "const limit = 100;\n");

/** The reference team in a repository, with a workflow whose agents the test plays. */
export class Workshop extends Site {
  constructor({ steps = RELEASE, config = {}, files = {} } = {}) {
    super("ship", config, {
      ...flowOf(steps),
      "team/governance.yaml": { gates: { publish: { commands: ["git push"] } } },
      "src/app.js": lines(40),
      ...files,
    });
    if (config.targets) this.cli("build");
    this.commit();
  }

  open(goal = "Limit the uploads", conversation = "one") {
    this.lead = this.main(conversation);
    this.lead.call("task_create", { workflow: "flow", input: { goal } });
    return this;
  }

  /** Has the builder write the files, and returns the packet that it was given. */
  buildStep(files = { "src/app.js": EDITED }) {
    const builder = this.lead.start("builder");
    for (const [path, content] of Object.entries(files)) {
      const { id } = builder.judge({ kind: "write", paths: [path] });
      this.write(path, content);
      builder.finish(id);
    }
    builder.submit("build");
    builder.end();
    return builder.prompt;
  }

  reviewStep() {
    this.lead.start("reviewer").submit("review", { verdict: "approve", summary: "It does what was asked." });
    return this;
  }

  untilRelease(files = undefined) {
    this.buildStep(files);
    this.lead.runLine(0);
    return this.reviewStep();
  }

  propose(path, content) {
    return this.main("plain").call("change_propose", { reason: "It would help.", path, content }).approvals[0].id;
  }
}

/** The reference project, with one request of each kind and a task in each column. */
export function busySite() {
  const governance = { gates: { publish: { commands: ["git push"] } }, sla: { 2: "30m" } };
  const site = new Site(
    "ship",
    { targets: ["claude-code", "cursor", "codex"] },
    // These tasks share one checkout, in which each would list the others' plans as unreviewed.
    { "team/governance.yaml": governance, ".gitignore": "plans/*\n!plans/login.md\n" },
  );
  site
    .edit("team/workflows/ship.yaml", "Release this change?", 'Release this change?\n    files: ["plans/login.md"]')
    .cli("build");
  const ship = (name, title, until) => {
    const lead = site.main(name);
    lead.call("task_create", { workflow: "ship", title, input: { goal: title } });
    if (until === "ready") return lead;
    const planner = lead.start("planner");
    if (until === "plan") return planner;
    planner.mayWrite(site.path("src/app.js"));
    site.write(`plans/${name}.md`, "# Plan\n\n1. Add a session table.\n2. Add the form and its tests.\n");
    planner.submit("plan", { summary: "Two steps, with tests." });
    lead.start("reviewer").submit("review", { verdict: "approve", summary: "A builder can follow it." });
    const builder = lead.start("builder");
    if (until === "build") return builder;
    builder.submit("build", { summary: "Built as planned." });
    lead.runLine(0);
    return lead;
  };
  const lead = ship("login", "Add login");
  lead.call("decision_record", {
    title: "Session store",
    options: ["cookies", "tokens"],
    chosen: "cookies",
    reason: "One server is enough.",
    assumptions: ["No mobile app", "Under 1,000 users"],
  });
  lead.call("decision_update", { decision: "D001", assumption: 1, status: "refuted", evidence: "An app is planned." });
  lead.call("risk_record", { title: "Weak passwords", probability: 3, impact: 3, mitigation: "Check their length." });
  lead.call("message_send", { to: "builder", text: "Keep the old route." });
  lead.call("memory_write", { category: "pitfalls", text: "数据库迁移要先备份。" });
  ship("export", "Export invoices as CSV", "build").mayRun("git push origin main");
  ship("search", "Speed up search", "plan");
  ship("dark", "Add a dark theme", "ready");
  ship("typo", "Fix the date format");
  site.human.respond("approve", "A003");
  site.human.call("task_create", { title: "Choose a payment provider" });
  site
    .main("survey")
    .call("task_create", { workflow: "survey", title: "Survey the packages", input: { packages: ["api", "web"] } });
  site.main("plain").call("change_propose", {
    reason: "Nobody owns the docs.",
    files: {
      "roles/docs.md": role({ description: "Writes the docs.", tools: ["read", "write"], writes: ["docs/**"] }),
    },
  });
  return { site, ship };
}
