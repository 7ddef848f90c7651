/** How the built files differ from the pack, for each target. */
import { planBuild } from "./build.ts";
import type { Toolchain } from "./compile.ts";
import { type Diagnostic, Report } from "./diagnostics/report.ts";
import { COMMON } from "./emit/emit.ts";
import type { Ir } from "./ir.ts";

/** An error, with the owner of its file if exactly one wants that file. */
type Finding = Diagnostic & { owner?: string };

function check(root: string, ir: Ir, toolchain: Toolchain, targets: string[], built: string[]): Finding[] {
  const report = new Report();
  const { committed } = planBuild(root, ir, toolchain, { targets, built, check: true }, report);
  const errors = report.diagnostics.filter(({ severity }) => severity === "error");
  const owners = new Map(errors.map(({ file }) => [file, new Set<string>()]));
  for (const { path, owner } of committed) owners.get(path)?.add(owner);
  return errors.map((error) => {
    const [owner, another] = owners.get(error.file) ?? [];
    return { ...error, owner: another ? undefined : owner };
  });
}

/** Returns each target's errors. A target has some exactly if `build --check --target` fails for it. `built` are the manifest's owners. */
export function driftOf(
  root: string,
  ir: Ir,
  toolchain: Toolchain,
  targets: string[],
  built: string[],
): Map<string, Diagnostic[]> {
  const all = check(root, ir, toolchain, targets, built);
  const errorsOf = (target: string): Diagnostic[] => {
    const errors = all.filter(({ owner }) => owner === undefined || owner === COMMON || owner === target);
    // A file of several targets, such as the manifest, may differ for another's sake. Only a check of its own can tell.
    const isUnclear = targets.length > 1 && errors.length > 0 && errors.every(({ owner }) => owner === undefined);
    return isUnclear ? check(root, ir, toolchain, [target], built) : errors;
  };
  return new Map(targets.map((target) => [target, errorsOf(target)]));
}
