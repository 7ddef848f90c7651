import { suggest } from "../compiler/diagnostics/report.ts";
import { refuse } from "../core/refusal.ts";
import * as rolepack from "../index.ts";
import { type Result, type Session, usageError } from "../runtime-shim/cli/terminal.ts";
import { asAnnotations, asSarif } from "./findings.ts";
import {
  describeExplanation,
  describeHealth,
  describeReceipt,
  describeRole,
  plural,
  summarizeEnforcement,
  withDiagnostics,
} from "./format.ts";
import { interruption } from "./interruption.ts";
import type { Flags } from "./project-commands.ts";

function targetsOf({ target }: Flags): string[] | undefined {
  const names = target?.flatMap((each) => each.split(","));
  const unknown = names?.find((name) => !rolepack.targetNames.includes(name));
  if (unknown !== undefined)
    usageError(`"${unknown}" is not a target. Use one of: ${rolepack.targetNames.join(", ")}.`);
  return names;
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
  const { diagnostics, files, targets } = rolepack.init(cwd, options);
  return withDiagnostics(
    diagnostics,
    [`Wrote team/ and rolepack.config.yaml, for ${targets.join(", ")}.`, "Next: rolepack build"],
    { files, targets },
  );
}

export function importAction({ cwd }: Session, flags: Flags, path: string): Result {
  const { diagnostics, ...made } = rolepack.importFolder(cwd, path, targetsOf(flags));
  const counts = (["role", "skill", "rule", "workflow"] as const).flatMap((noun) =>
    made[`${noun}s`].length > 0 ? plural(made[`${noun}s`].length, noun) : [],
  );
  return withDiagnostics(
    diagnostics,
    [`Wrote ${counts.join(", ")} to team/, and a config for ${made.targets.join(", ")}.`, "Next: rolepack build"],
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
  const explanation = rolepack.explain(ir, targetsOf(flags));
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

function reportBuild(
  { root, ir, diagnostics, changes, explanation }: rolepack.BuildResult,
  { env }: Session,
  flags: Flags,
): Result {
  const saved = changes
    .filter(({ path }) => path.startsWith(".rolepack/backups/"))
    .map(({ path }) => `Backed up to ${path}`);
  const headline = changes.length > 0 ? `Changed ${plural(changes.length - saved.length, "file")}.` : "Up to date.";
  const steps = ir && !flags.check ? rolepack.stepsNeeded(root, ir, { env, targets: targetsOf(flags) }) : {};
  const summary = explanation && !flags.check ? summarizeEnforcement(explanation, steps) : [];
  const backups = saved.length > 5 ? [`Backed up ${saved.length} files to .rolepack/backups/.`] : saved;
  return withDiagnostics(diagnostics, [...backups, headline, ...summary], {
    changes,
    targets: explanation?.targets.map((each) => ({ ...each, steps: steps[each.target] })),
  });
}

/** A build keeps most of what it makes, so Node 24 grows the heap's young part by 100 MiB, and gains no speed. */
function keepYoungHeapSmall(): void {
  if (Number.parseInt(process.versions.node, 10) >= 24)
    process.getBuiltinModule("node:v8").setFlagsFromString("--semi-space-growth-factor=1");
}

export async function buildAction(session: Session, flags: Flags): Promise<Result> {
  keepYoungHeapSmall();
  const build = (): rolepack.BuildResult => rolepack.build(session.cwd, { ...flags, targets: targetsOf(flags) });
  if (!flags.watch) return reportBuild(build(), session, flags);
  const { watchAndBuild } = await import("./watch.ts");
  let last: Result | undefined;
  await watchAndBuild(() => {
    const built = build();
    const result = reportBuild(built, session, flags);
    if (!last || built.changes.length > 0 || result.error?.message !== last.error?.message)
      session.err(`${result.text}\nWatching for changes.\n`);
    last = result;
    return built;
  }, interruption());
  return { text: "", data: last?.data };
}

export function cleanAction({ cwd }: Session, flags: Flags): Result {
  const { diagnostics, changes } = rolepack.clean(cwd, flags);
  return withDiagnostics(
    diagnostics,
    [changes.length > 0 ? `Cleaned ${plural(changes.length, "file")}.` : "Nothing was built here."],
    { changes },
  );
}

export async function verifyAction(session: Session, flags: Flags): Promise<Result> {
  const { diagnostics, targets } = await rolepack.verify(session.cwd, {
    targets: targetsOf(flags),
    statusOnly: flags.status,
    signal: interruption(),
    onProgress: (line) => session.err(`${line}\n`),
  });
  const result = withDiagnostics(diagnostics, targets.flatMap(describeReceipt), { targets });
  const short =
    targets.find(({ status }) => status === "failed") ??
    targets.find(({ status }) => flags.strict && status === "pending");
  return short
    ? { ...result, error: { code: `verify-${short.status}`, message: `${short.target}: ${short.reason}` } }
    : result;
}

export async function doctorAction({ cwd, env }: Session, flags: Flags): Promise<Result> {
  const { diagnostics, targets } = await rolepack.doctor(cwd, { env, targets: targetsOf(flags) });
  const result = withDiagnostics(diagnostics, targets.flatMap(describeHealth), { targets });
  const off = targets.filter(({ enforcement }) => enforcement === "off").map(({ target }) => target);
  return off.length > 0
    ? { ...result, error: { code: "enforcement-off", message: `Enforcement is off for ${off.join(", ")}.` } }
    : result;
}
