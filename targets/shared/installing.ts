import { readFileSync } from "node:fs";
import { Report } from "../../compiler/diagnostics/report.ts";
import { unlessMissing } from "../../core/disk.ts";
import type { Here, Host, Installed, Requirement } from "./host.ts";

export type InstallChange = Installed & { before?: Buffer };

/** The files of an install that differ from what is on disk. */
export function planInstall(host: Host, here: Here, remove: boolean, report: Report): InstallChange[] {
  return (host.install?.(here, remove, report) ?? []).flatMap((file) => {
    const before = unlessMissing(() => readFileSync(file.path));
    const isSame = file.content === undefined ? !before : before?.equals(Buffer.from(file.content));
    return isSame ? [] : { ...file, before };
  });
}

export function installedRequirement(host: Host, here: Here): Requirement {
  const report = new Report();
  return {
    id: "installed",
    met: planInstall(host, here, false, report).length === 0 && !report.failed,
    problem: `${host.title} does not have this build of the team.`,
    fix: `Run \`rolepack install ${host.name}\`.`,
  };
}
