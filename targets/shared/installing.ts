import { readFileSync } from "node:fs";
import { Report } from "../../compiler/diagnostics/report.ts";
import { unlessMissing } from "../../core/disk.ts";
import type { Host, Installed, Requirement, UserContext } from "./host.ts";

export type InstallChange = Installed & { before?: Buffer };

/** The files of an install that differ from what is on disk. */
export function planInstall(host: Host, user: UserContext, remove: boolean, report: Report): InstallChange[] {
  return (host.install?.(user, remove, report) ?? []).flatMap((file) => {
    const before = unlessMissing(() => readFileSync(file.path));
    const isSame = file.content === undefined ? !before : before?.equals(Buffer.from(file.content));
    return isSame ? [] : { ...file, before };
  });
}

export function installedRequirement(host: Host, user: UserContext): Requirement {
  const report = new Report();
  return {
    id: "installed",
    met: planInstall(host, user, false, report).length === 0 && !report.failed,
    problem: `${host.title} does not have this build of the team.`,
    fix: `Run \`rolepack install ${host.name}\`.`,
  };
}
