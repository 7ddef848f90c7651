/** What `verify` proves on a host: the project's build, or the team's plugin. */
import { join } from "node:path";
import type { Toolchain } from "../compiler/compile.ts";
import type { Diagnostic } from "../compiler/diagnostics/report.ts";
import { driftOf } from "../compiler/drift.ts";
import type { Ir } from "../compiler/ir.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import type { Driver } from "../targets/shared/driver.ts";
import type { Host, Requirement } from "../targets/shared/host.ts";
import { type Bundle, BundleReader, copyBundle } from "./bundle.ts";

export interface Subject {
  plugin?: true;
  /** Absent if its files have not been written, which `ifMissing` then says. */
  bundle?: Bundle;
  ifMissing: string;
  /** What it needs of a user whose home is empty. */
  requirements(home: string): Requirement[];
  /** Says so if the files are not what the pack would give now. */
  staleness(): string | undefined;
  /** Makes the folder `project`, and puts the files where the host loads them. Returns what then differs for the canary. Absent if only its status can be told. */
  stage?(bundle: Bundle, project: string, scratch: string): { shim: string; ir?: Ir; driver?: Driver };
}

export interface Build {
  isBuilt(host: Host): boolean;
  /** With `statusOnly`, it cannot be staged. */
  subjectFor(host: Host, statusOnly?: boolean): Subject;
  /** How the host's built files differ from the pack. */
  errorsFor(host: Host): Diagnostic[];
}

/** The project's build for these hosts. It is compared with the pack once for all of them, when that is first asked. */
export function buildOf(root: string, ir: Ir, hosts: Host[], toolchain: Toolchain): Build {
  const reader = new BundleReader(root);
  const names = hosts.map(({ name }) => name);
  let drift: Map<string, Diagnostic[]> | undefined;
  const errorsFor = ({ name }: Host): Diagnostic[] => {
    drift ??= driftOf(root, ir, toolchain, names, reader.built);
    return drift.get(name) ?? [];
  };
  const bundleOf = (host: Host, statusOnly?: boolean): Bundle =>
    statusOnly && errorsFor(host).length === 0 ? { hash: reader.hashOfCurrent(host), files: [] } : reader.read(host);
  const subjectFor = (host: Host, statusOnly?: boolean): Subject => ({
    bundle: reader.isBuilt(host) ? bundleOf(host, statusOnly) : undefined,
    ifMissing: "it is not built; run `rolepack build`",
    requirements: (home) => host.requirements({ ir, root, cwd: root, home, env: {} }),
    staleness: () =>
      errorsFor(host).length > 0 ? "the built files differ from the pack; run `rolepack build`" : undefined,
    stage(bundle, project) {
      copyBundle(bundle, project);
      return { shim: join(project, ROLEPACK_DIR, "shim.cjs") };
    },
  });
  return { isBuilt: (host) => reader.isBuilt(host), subjectFor, errorsFor };
}
