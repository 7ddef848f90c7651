/** `lint`, `explain` and `graph`. */
import { builtRole } from "../compiler/built-role.ts";
import { suggest } from "../compiler/diagnostics/report.ts";
import { refuse } from "../core/refusal.ts";
import * as rolepack from "../index.ts";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { TARGETS } from "../targets/index.ts";
import { asAnnotations, asSarif } from "./diagnostic-formats.ts";
import { type Flags, targetsOf } from "./flags.ts";
import { describeExplanation, describeRole, plural, withDiagnostics } from "./format.ts";

export async function lintAction({ cwd }: Session, { fix, strict, format }: Flags): Promise<Result> {
  const { root, diagnostics, ir, repaired } = await rolepack.lint(cwd, { fix });
  const found = diagnostics.length > 0 ? plural(diagnostics.length, "warning") : "no findings";
  const result = withDiagnostics(
    diagnostics,
    [
      `${ir?.name}: ${plural(ir?.roles.length ?? 0, "role")}, ${plural(ir?.workflows.length ?? 0, "workflow")}, ${found}.`,
    ],
    { repaired },
  );
  const error =
    result.error ??
    (strict && diagnostics[0] ? { code: diagnostics[0].code, message: diagnostics[0].message } : undefined);
  const repairs = repaired.map(({ file, line, code }) => `Repaired ${file}:${line} (${code})\n`).join("");
  const text = {
    sarif: () => asSarif(root, diagnostics),
    github: () => asAnnotations(root, diagnostics),
    json: () => JSON.stringify({ ok: !error, error, ...result.data }),
    text: () => repairs + result.text,
  }[format ?? "text"]();
  return { ...result, text, error };
}

export function explainAction({ cwd }: Session, flags: Flags, name: string): Result {
  const { diagnostics, ir } = rolepack.compile(cwd);
  if (!ir) return withDiagnostics(diagnostics, []);
  const { diagnostics: _none, ...explanation } = rolepack.explain(ir, targetsOf(flags));
  if (!name) return withDiagnostics(diagnostics, describeExplanation(explanation), explanation);
  const role = ir.roles.find((each) => each.name === name || ir.prefix + each.name === name);
  if (!role)
    refuse(
      "role-unknown",
      `The pack has no role "${name}".`,
      suggest(
        name,
        ir.roles.map((each) => each.name),
      ),
    );
  const ofRole = {
    ...explanation,
    rules: explanation.rules.filter((rule) => (rule.role ? rule.role === role.name : rule.kind === "gate")),
  };
  const { body: _body, ...facts } = role;
  const hosts = TARGETS.filter((host) => explanation.targets.some(({ target }) => target === host.name));
  const built = Object.fromEntries(hosts.map((host) => [host.name, builtRole(ir, role, host)]));
  return withDiagnostics(diagnostics, [...describeRole(ir, role, built), "", ...describeExplanation(ofRole)], {
    role: facts,
    built,
    ...ofRole,
  });
}

export function graphAction({ cwd }: Session, _flags: Flags, name: string): Result {
  const { diagnostics, ir } = rolepack.compile(cwd);
  if (!ir) return withDiagnostics(diagnostics, []);
  const graphs = [
    { name: "team", mermaid: rolepack.teamGraph(ir) },
    ...ir.workflows.map((workflow) => ({ name: workflow.name, mermaid: rolepack.workflowGraph(workflow) })),
  ];
  const chosen = graphs.findLast((graph) => graph.name === name);
  if (name && !chosen)
    refuse(
      "workflow-unknown",
      `There is no workflow "${name}".`,
      suggest(
        name,
        graphs.map((graph) => graph.name),
      ),
    );
  const text =
    chosen?.mermaid ??
    graphs.map((graph) => `## ${graph.name}\n\n\`\`\`mermaid\n${graph.mermaid}\n\`\`\``).join("\n\n");
  return { text, data: { diagnostics, graphs: chosen ? [chosen] : graphs } };
}
