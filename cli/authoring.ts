/** `init`, `import`, `lint`, `explain` and `graph`. */
import { suggest } from "../compiler/diagnostics/report.ts";
import { refuse } from "../core/refusal.ts";
import * as rolepack from "../index.ts";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { asAnnotations, asSarif } from "./diagnostic-formats.ts";
import { type Flags, targetsOf } from "./flags.ts";
import { describeExplanation, describeRole, plural, withDiagnostics } from "./format.ts";

function describeChecks(checks: Record<string, string>): string {
  const commands = Object.values(checks).map((command) => `\`${command}\``);
  return commands.length > 0
    ? `Checks: ${commands.join(", ")}. Change them under \`checks\` in the config.`
    : "No test or lint command was found. Add yours to the config, as in `checks: { test: make test }`.";
}

export async function initAction({ cwd, isInteractive }: Session, flags: Flags): Promise<Result> {
  const given = { pack: flags.pack, targets: targetsOf(flags) };
  const options = isInteractive()
    ? await (await import("./ask.ts")).askForProject(
        rolepack.bundledPacks(),
        rolepack.targetNames,
        rolepack.detectTargets(cwd),
        given,
      )
    : given;
  if (!options) return { text: "Nothing was written." };
  const { diagnostics, files, targets, checks } = rolepack.init(cwd, options);
  return withDiagnostics(
    diagnostics,
    [
      `Wrote team/ and rolepack.config.yaml, for ${targets.join(", ")}.`,
      describeChecks(checks),
      "Next: rolepack build",
    ],
    { files, targets, checks },
  );
}

export function importAction({ cwd }: Session, flags: Flags, path: string): Result {
  const { diagnostics, ...made } = rolepack.importFolder(cwd, path, targetsOf(flags));
  const counts = (["role", "skill", "rule", "workflow"] as const).flatMap((noun) =>
    made[`${noun}s`].length > 0 ? plural(made[`${noun}s`].length, noun) : [],
  );
  return withDiagnostics(
    diagnostics,
    [
      `Wrote ${counts.join(", ")} to team/, and a config for ${made.targets.join(", ")}.`,
      describeChecks(made.checks),
      "Next: rolepack build",
    ],
    made,
  );
}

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
  return withDiagnostics(diagnostics, [...describeRole(ir, role, explanation), "", ...describeExplanation(ofRole)], {
    role: facts,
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
