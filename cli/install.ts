/** The one command that writes outside the project. */
import { readdirSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { createTwoFilesPatch } from "diff";
import { userContext } from "../canary/user-context.ts";
import { Report } from "../compiler/diagnostics/report.ts";
import { contentHash } from "../compiler/write/content.ts";
import { unlessMissing, writeAtomically } from "../core/disk.ts";
import { redact } from "../core/redact.ts";
import * as rolepack from "../index.ts";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { usageError } from "../runtime-shim/cli/usage.ts";
import { TARGETS } from "../targets/index.ts";
import { type InstallChange, planInstall } from "../targets/shared/installing.ts";
import { confirm } from "./ask.ts";
import type { Flags } from "./flags.ts";
import { describeSteps, plural, withDiagnostics } from "./format.ts";

function actionOf({ before, content }: InstallChange): string {
  return content === undefined ? "delete" : before ? "change" : "create";
}

function backupOf({ path, before, usersOwn }: InstallChange): string | undefined {
  return usersOwn && before ? `${path}.rolepack-${contentHash(before).slice(0, 8)}.bak` : undefined;
}

/** The diff has no lines of context, since a config may hold keys. */
function preview(change: InstallChange): string[] {
  const { path, before, content = "" } = change;
  const patch =
    backupOf(change) && createTwoFilesPatch("", "", String(before), String(content), "", "", { context: 0 });
  const lines = (patch ?? "").split("\n").filter((line) => /^[-+](?![-+]{2})/.test(line));
  return [`${actionOf(change)} ${path}`, ...lines.map((line) => `    ${redact(line).slice(0, 160)}`)];
}

function apply(change: InstallChange): void {
  const { path, before, content, usersOwn } = change;
  const backup = backupOf(change);
  if (backup && before) writeAtomically(backup, before, 0o600);
  if (content === undefined) {
    rmSync(path);
    for (let folder = dirname(path); readdirSync(folder).length === 0; folder = dirname(folder)) rmdirSync(folder);
    return;
  }
  // People keep their config elsewhere, behind a link.
  const real = unlessMissing(() => realpathSync(path)) ?? path;
  writeAtomically(real, content, change.mode ?? (before ? statSync(real).mode & 0o777 : usersOwn ? 0o600 : undefined));
}

export async function installAction(session: Session, { remove = false, yes }: Flags, name: string): Promise<Result> {
  const installable = TARGETS.filter(({ install }) => install);
  const host = installable.find((each) => each.name === name);
  if (!host)
    usageError(
      `only ${installable.map((each) => each.name).join(" and ")} are installed. Other hosts read the project's own files.`,
    );
  const { root, ir, diagnostics } = remove
    ? rolepack.compile(session.cwd)
    : rolepack.build(session.cwd, { targets: [name], check: true });
  if (!ir || rolepack.hasErrors(diagnostics)) return withDiagnostics(diagnostics, []);

  const report = new Report();
  const here = userContext(session.cwd, root, ir, session.env);
  const plan = [...planInstall(host, here, remove, report)];
  const changes = plan.map((change) => ({ path: change.path, action: actionOf(change), backup: backupOf(change) }));
  const shown = plan.flatMap(preview);
  const result = (lines: string[], applied: boolean): Result =>
    withDiagnostics(report.diagnostics, lines, { changes, applied });
  if (report.failed || plan.length === 0) return result(["Nothing to change."], false);
  if (!yes && !(await confirm(session, shown.join("\n"), "Make these changes?")))
    return result([...shown, "Nothing was changed. To go ahead, add --yes."], false);

  for (const change of plan) apply(change);
  const backups = changes.flatMap(({ backup }) => (backup ? `Backed up to ${backup}` : []));
  return result(
    [
      ...(yes ? shown : []),
      ...backups,
      `Changed ${plural(plan.length, "file")}.`,
      ...(remove ? [] : describeSteps(host.requirements(here))),
    ],
    true,
  );
}
