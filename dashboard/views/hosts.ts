/** What `doctor` and `explain` say of each host. */
import { cautionsAbout } from "../../canary/cautions.ts";
import { checkHealth, type TargetHealth } from "../../canary/doctor.ts";
import { findProgram } from "../../canary/host.ts";
import { readEvidence } from "../../canary/receipt.ts";
import { type Explanation, explainRules } from "../../compiler/explain.ts";
import { describeSandbox } from "../../compiler/explain-sandbox.ts";
import { refuse } from "../../core/refusal.ts";
import type { Project } from "../../runtime-shim/project.ts";
import type { Host } from "../../targets/shared/host.ts";
import { toolchain } from "../../toolchain.ts";
import { type BuildDue, builtTeam } from "./built.ts";

export interface HostCard {
  target: string;
  title: string;
  mode: string;
  /** Absent if the pack has errors, since `doctor` cannot look then. */
  health?: TargetHealth;
  /** What would make its receipt verified, or that nothing can. */
  next?: string;
  /** The checks that it passed, if its receipt is verified. */
  checks: string[];
  cautions: string[];
  /** What `sandbox: on` comes to. The built policy does not record it, so it is left out while a build is due. */
  sandbox: string[];
}

export interface HostsPage extends Pick<Explanation, "rules"> {
  hosts: HostCard[];
  buildDue?: BuildDue;
}

function nextStep({ name, title, driver, replay }: Host, { receipt, requirements }: TargetHealth): string {
  const verify = `\`rolepack verify --target ${name}\``;
  const mustMend = requirements.some(({ met }) => met === false);
  if (receipt.status === "verified")
    return mustMend ? "Do what is listed here." : "There is none. This build was proven on the real host.";
  if (!driver) {
    const tried = replay ? ` ${verify} only tries its hook on documented payloads.` : "";
    const none = `Nothing can verify it: ${replay?.reason ?? "it has no host and no hook to try"}.${tried}`;
    return mustMend ? `Do what is listed here. ${none}` : `There is none. ${none}`;
  }
  if (!driver.isBundled && !findProgram(driver.program, process.env.PATH))
    return `Install ${title}, so that \`${driver.program}\` is on PATH. Then run ${verify}.`;
  return mustMend
    ? `Do what is listed here, then run ${verify}.`
    : `Run ${verify}. It needs no account and spends no tokens.`;
}

export async function hostsPageOf(project: Project): Promise<HostsPage> {
  if (project.plugin?.hasOwnPolicy)
    refuse(
      "not-built",
      `This team comes from the plugin ${project.plugin.name}, so its hosts cannot be checked here.`,
      "run `rolepack doctor` in the project that has its config.",
    );
  const { ir, hosts, buildDue } = builtTeam(project);
  const { targets, rules } = explainRules(ir, hosts);
  const found = await checkHealth(project.root, toolchain, { targets: ir.targets });
  const cards = hosts.map((host, index): HostCard => {
    const health = found.targets.find(({ target }) => target === host.name);
    const evidence = health?.receipt.status === "verified" ? readEvidence(project.root, host.name) : undefined;
    return {
      target: host.name,
      title: host.title,
      mode: `It runs as ${targets[index]?.mode}: ${targets[index]?.reason}.`,
      health,
      cautions: health ? cautionsAbout(health) : [],
      sandbox: buildDue ? [] : targets.filter(({ target }) => target === host.name).flatMap(describeSandbox),
      next: health && nextStep(host, health),
      checks: evidence?.checks.flatMap(({ id, passed }) => (passed ? id : [])) ?? [],
    };
  });
  return { hosts: cards, rules, buildDue };
}
