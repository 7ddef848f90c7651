import { readFileSync } from "node:fs";
import { Report } from "../../compiler/diagnostics/report.ts";
import { unlessMissing } from "../../core/disk.ts";
import type { Host, Installed, Requirement, UserContext } from "./host.ts";

export type InstallChange = Installed & { before?: Buffer };

/** The files of an install that differ from what is on disk. */
export function* planInstall(host: Host, user: UserContext, remove: boolean, report: Report): Generator<InstallChange> {
  for (const file of host.install?.(user, remove, report) ?? []) {
    const before = unlessMissing(() => readFileSync(file.path));
    const isSame = file.content === undefined ? !before : before?.equals(Buffer.from(file.content));
    if (!isSame) yield { ...file, before };
  }
}

export function installedRequirement(host: Host, user: UserContext): Requirement {
  const report = new Report();
  const [firstChange] = planInstall(host, user, false, report);
  return {
    id: "installed",
    met: !firstChange && !report.failed,
    problem: `${host.title} does not have this build of the team.`,
    fix: `Run \`rolepack install ${host.name}\`.`,
  };
}
