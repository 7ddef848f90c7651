import { once } from "node:events";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";
import { findProgram } from "../../canary/host.ts";
import { role } from "../support/team.ts";
import { Site } from "../support/unattended.ts";

export async function serve(site) {
  const child = site.spawn("dashboard");
  return JSON.parse((await once(child.stdout, "data"))[0]).url;
}

/** A page that notes every error, and every request that leaves its own server. */
export async function browse(url, options = {}) {
  const executablePath = findProgram("chromium", process.env.PATH);
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url.replace(/\/\?.*/, "")) || faults.push(request.url()));
  await page.goto(url);
  return { page, faults, region: (name) => page.getByRole("region", { name, exact: true }) };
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
