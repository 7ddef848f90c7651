import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../core/disk.ts";
import { glob } from "../core/find-files.ts";
import type { Toolchain } from "./compile.ts";
import { detectChecks } from "./detect-checks.ts";
import { type Diagnostic, Report } from "./diagnostics/report.ts";
import { CONFIG_FILE } from "./load/config.ts";
import { scaffold } from "./write/scaffold.ts";

export interface InitOptions {
  /** A bundled pack. Default: `starter`. */
  pack?: string;
  /** Default: the first target, and every host whose folder is in the project. */
  targets?: string[];
}

export interface InitResult {
  diagnostics: Diagnostic[];
  /** The files that were written. */
  files: string[];
  targets: string[];
  /** The project's test and lint commands that were found, by name. */
  checks: Record<string, string>;
}

export function targetsUsedIn(cwd: string, { targets }: Toolchain): string[] {
  return targets
    .filter(({ folder }, index) => index === 0 || (folder && existsSync(join(cwd, folder))))
    .map(({ name }) => name);
}

export function initProject(cwd: string, toolchain: Toolchain, options: InitOptions = {}): InitResult {
  const report = new Report();
  const { pack = "starter" } = options;
  const targets = options.targets ?? targetsUsedIn(cwd, toolchain);
  if (!listFolder(toolchain.packs).includes(pack)) report.add("pack-missing", CONFIG_FILE, { name: pack });
  const paths = report.failed ? [] : glob("**", { cwd: join(toolchain.packs, pack) });
  const checks = detectChecks(cwd);
  const files = scaffold(
    cwd,
    paths.map((path) => ({ path, content: readFileSync(join(toolchain.packs, pack, path)) })),
    { targets, checks },
    report,
  );
  return { diagnostics: report.diagnostics, files, targets, checks };
}
