/** Compiles a project and checks that it is trusted and built. Every unattended command starts here. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { planBuild } from "../compiler/build.ts";
import { compileProject } from "../compiler/compile.ts";
import { formatDiagnostic, Report } from "../compiler/diagnostics/report.ts";
import { MANIFEST } from "../compiler/write/manifest.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { refuse } from "../core/refusal.ts";
import { toolchain } from "../toolchain.ts";
import { hostFiles } from "./host-trust.ts";
import { hostsIn } from "./routes.ts";
import type { Env, Setup } from "./setup.ts";
import { itemsToTrust, requireTrusted } from "./trust.ts";

export function compileSetup(cwd: string, env: Env): Setup {
  const { root, folders, ir, diagnostics } = compileProject(cwd, toolchain);
  if (ir) return { root, folders, ir, env };
  const errors = diagnostics.filter(({ severity }) => severity === "error").map(formatDiagnostic);
  return refuse(
    "run-unready",
    `The project has errors.\n${errors.join("\n")}\n`,
    "repair them, and run `rolepack build`.",
  );
}

/** A limit that was narrowed but not built would not be enforced. An edited prompt needs no build. */
function requireBuilt({ root, ir }: Setup): void {
  const deciding = [
    `${ROLEPACK_DIR}/policy.json`,
    `${ROLEPACK_DIR}/shim.cjs`,
    `${ROLEPACK_DIR}/parts/`,
    ...hostsIn(ir).flatMap((host) => [...host.headless.settings, ...hostFiles(root, host).plugins]),
  ];
  const report = new Report();
  const targets = hostsIn(ir).map(({ name }) => name);
  const { changes } = planBuild(root, ir, toolchain, { targets, check: true }, report);
  const differing = [
    ...changes.flatMap(({ path, action }) =>
      action === "create" || deciding.some((each) => path.startsWith(each)) ? path : [],
    ),
    ...report.diagnostics.flatMap(({ code, file }) =>
      code !== "output-stale" && code.startsWith("output-") ? file : [],
    ),
  ];
  if (differing.length > 0)
    refuse("run-unready", `The build differs from the pack (${differing[0]}).`, "run `rolepack build`.");
}

export function prepare(cwd: string, env: Env): Setup {
  const setup = compileSetup(cwd, env);
  requireTrusted(setup, itemsToTrust(setup));
  requireBuilt(setup);
  return setup;
}

/** Returns a getter for long-running processes. It reloads after a build or a config change, and throws if that fails. */
export function reloadingSetup(cwd: string, env: Env): () => Setup {
  let setup = prepare(cwd, env);
  const stampNow = (): string =>
    [MANIFEST, ...setup.ir.sources.slice(0, 1)]
      .map((path) => statSync(join(setup.root, path), { throwIfNoEntry: false })?.mtimeMs)
      .join();
  let stamp = stampNow();
  return () => {
    const now = stampNow();
    if (now !== stamp) setup = prepare(cwd, env);
    stamp = now;
    return setup;
  };
}
