/** The views that come from the pack and not from the journal. */
import type { TargetReceipt } from "../../canary/receipt.ts";
import { verifyProject } from "../../canary/verify.ts";
import { compileProject } from "../../compiler/compile.ts";
import { formatDiagnostic } from "../../compiler/diagnostics/report.ts";
import { type Explanation, explainRules } from "../../compiler/explain.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import type { Workflow } from "../../core/policy.ts";
import { refuse } from "../../core/refusal.ts";
import { findRoute } from "../../runner/routes.ts";
import { readSummaries } from "../../runtime-shim/journal/summaries.ts";
import { isOpen } from "../../runtime-shim/kernel/queries.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { toolchain } from "../../toolchain.ts";

export interface Member
  extends Pick<
    Role,
    "name" | "title" | "description" | "reportsTo" | "tools" | "writes" | "commands" | "delegates" | "model"
  > {
  /** Where an unattended run sends it. */
  route?: string;
  work: { task: string; step: string }[];
}

export interface TeamPage extends Pick<Ir, "models" | "targets"> {
  members: Member[];
  workflows: Pick<Workflow, "name" | "description" | "input">[];
  openTasks: { id: string; title: string }[];
}

export type HostsPage = Explanation & { receipts: TargetReceipt[] };

function irOf({ root }: Project): Ir {
  const { ir, diagnostics } = compileProject(root, toolchain);
  return (
    ir ??
    refuse("input-invalid", `The pack has errors.\n${diagnostics.map(formatDiagnostic).join("\n")}\n`, "repair them.")
  );
}

export function teamPageOf(project: Project): TeamPage {
  const ir = irOf(project);
  const open = readSummaries(project).summaries.filter(isOpen).reverse();
  const running = open.flatMap(({ id: task, steps = [] }) =>
    steps.flatMap(({ id: step, role, phase }) => (phase === "running" ? { task, step, role } : [])),
  );
  const members = ir.roles.map(({ name, title, description, reportsTo, tools, writes, commands, delegates, model }) => {
    const route = findRoute(ir, name);
    return {
      ...{ name, title, description, reportsTo, tools, writes, commands, delegates, model },
      route: route && `${route.name}${route.model ? ` (${route.model})` : ""}`,
      work: running.filter(({ role }) => role === name),
    };
  });
  return {
    members,
    models: ir.models,
    targets: ir.targets,
    workflows: ir.workflows.map(({ name, description, input }) => ({ name, description, input })),
    openTasks: open.map(({ id, title }) => ({ id, title })),
  };
}

export async function hostsPageOf(project: Project): Promise<HostsPage> {
  const ir = irOf(project);
  const { targets: receipts } = await verifyProject(project.root, toolchain, { statusOnly: true });
  return {
    ...explainRules(
      ir,
      toolchain.targets.filter(({ name }) => ir.targets.includes(name)),
    ),
    receipts,
  };
}
