/** What `verify` proves on a host: the project's build, or the team's plugin. */
import { join } from "node:path";
import { buildProject } from "../compiler/build.ts";
import type { Toolchain } from "../compiler/compile.ts";
import { hasErrors } from "../compiler/diagnostics/report.ts";
import type { Ir } from "../compiler/ir.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import type { Driver } from "../targets/shared/driver.ts";
import type { Host, Requirement } from "../targets/shared/host.ts";
import { type Bundle, copyBundle, readBundle } from "./bundle.ts";

export interface Subject {
  plugin?: true;
  /** Absent if its files have not been written, which `ifMissing` then says. */
  bundle?: Bundle;
  ifMissing: string;
  /** What it needs of a user whose home is empty. */
  requirements(home: string): Requirement[];
  /** Says so if the files are not what the pack would give now. */
  staleness(): string | undefined;
  /** Makes the folder `project`, and puts the files where the host loads them. Returns what then differs for the canary. */
  stage(bundle: Bundle, project: string, scratch: string): { shim: string; ir?: Ir; driver?: Driver };
}

export function buildOf(root: string, ir: Ir, host: Host, toolchain: Toolchain): Subject {
  return {
    bundle: readBundle(root, host),
    ifMissing: "it is not built; run `rolepack build`",
    requirements: (home) => host.requirements({ ir, root, cwd: root, home, env: {} }),
    staleness: () =>
      hasErrors(buildProject(root, toolchain, { targets: [host.name], check: true }).diagnostics)
        ? "the built files differ from the pack; run `rolepack build`"
        : undefined,
    stage(bundle, project) {
      copyBundle(bundle, project);
      return { shim: join(project, ROLEPACK_DIR, "shim.cjs") };
    },
  };
}
