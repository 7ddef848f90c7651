import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildProject } from "../compiler/build.ts";
import { compileProject, type Toolchain } from "../compiler/compile.ts";
import { type Diagnostic, hasErrors } from "../compiler/diagnostics/report.ts";
import type { Ir } from "../compiler/ir.ts";
import type { Driver } from "../targets/driver.ts";
import type { Host } from "../targets/index.ts";
import { type Bundle, copyBundle, readBundle } from "./bundle.ts";
import { Findings } from "./findings.ts";
import { findProgram, runHost } from "./host.ts";
import { ScriptedModel } from "./model.ts";
import { type Evidence, judgeEvidence, readEvidence, type TargetReceipt, writeReceipt } from "./receipt.ts";
import { actsFor } from "./scenario.ts";

const ACT_TIMEOUT_MS = 180_000;
const VERSION_TIMEOUT_MS = 30_000;

export interface VerifyOptions {
  /** Default: the config's targets. */
  targets?: string[];
  /** Run no canary, and only say how the stored receipts stand. */
  statusOnly?: boolean;
  /** Where hosts are looked for. Default: `PATH`. */
  path?: string;
  onProgress?(line: string): void;
  signal?: AbortSignal;
}

interface Setting extends VerifyOptions {
  ir: Ir;
  driver: Driver;
  program: string;
  scratch: string;
}

async function playCanary(
  bundle: Bundle,
  { ir, driver, program, scratch, onProgress, signal }: Setting,
): Promise<Pick<Evidence, "checks" | "obstacle">> {
  const root = join(scratch, "project");
  copyBundle(bundle, driver, root);
  const model = new ScriptedModel(driver);
  const findings = new Findings();
  const modelUrl = await model.listen();
  try {
    for (const { name, prepare, script } of actsFor({ ir, driver, model, findings, root, bin: join(scratch, "bin") })) {
      onProgress?.(`${driver.target}: ${name}`);
      prepare?.();
      let finished = false;
      model.lead(function* (request) {
        yield* script(request);
        finished = true;
      });
      const launch = driver.launch({ home: join(scratch, "home"), modelUrl, prompt: "Play the canary." });
      const { problem } = await runHost({ program, ...launch, cwd: root, scratch, timeoutMs: ACT_TIMEOUT_MS, signal });
      if (model.failure) throw model.failure;
      if (!finished)
        return {
          checks: [],
          obstacle: `${driver.program} could not be driven: ${problem ?? "it ended before the script did"}`,
        };
    }
    return { checks: findings.checks };
  } finally {
    model.close();
  }
}

async function versionOf(program: string, scratch: string): Promise<string | undefined> {
  const { output, problem } = await runHost({
    program,
    args: ["--version"],
    cwd: scratch,
    scratch,
    timeoutMs: VERSION_TIMEOUT_MS,
  });
  return problem ? undefined : /\d+\.\d+[\w.-]*/.exec(output)?.[0];
}

function doubtAbout(root: string, ir: Ir, host: Host, toolchain: Toolchain): string | undefined {
  if (ir.enforce === "warn") return "`enforce` is `warn`, so refusals are only recorded";
  const isStale = hasErrors(buildProject(root, toolchain, { targets: [host.name], check: true }).diagnostics);
  return isStale ? "the built files differ from the pack; run `rolepack build`" : host.driver?.switchedOff(root);
}

async function verifyTarget(
  root: string,
  ir: Ir,
  host: Host,
  toolchain: Toolchain,
  options: VerifyOptions,
): Promise<TargetReceipt> {
  const { name: target, driver } = host;
  const bundle = readBundle(root, target);
  const program = driver && findProgram(driver.program, options.path ?? process.env.PATH);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "rolepack-canary-")));
  try {
    const hostVersion = (program && (await versionOf(program, scratch))) ?? null;
    const obstacle = [
      !bundle && "it is not built; run `rolepack build`",
      !driver && "this version of rolepack has no canary for it",
      !program && `\`${driver?.program}\` is not on PATH`,
      !hostVersion && `\`${driver?.program} --version\` does not work`,
    ].find((reason) => reason !== false);
    const present = {
      bundleHash: bundle?.hash ?? null,
      hostVersion,
      obstacle,
      doubt: obstacle ?? doubtAbout(root, ir, host, toolchain),
    };
    const untried: Evidence = { target, bundleHash: present.bundleHash, hostVersion, checks: [], obstacle };
    const stored = readEvidence(root, target);
    if (options.statusOnly)
      return judgeEvidence(
        stored ?? { ...untried, obstacle: "it has not been verified; run `rolepack verify`" },
        present,
      );

    const played =
      bundle && driver && program && !obstacle
        ? await playCanary(bundle, { ...options, ir, driver, program, scratch })
        : {};
    const receipt = judgeEvidence({ ...untried, ...played }, present);
    // A machine without the host must not wipe out the evidence that a teammate gathered for this same build.
    const keepsStored =
      receipt.checks.length === 0 && stored?.bundleHash === present.bundleHash && stored.checks.length > 0;
    if (bundle && !keepsStored) writeReceipt(root, receipt);
    return receipt;
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function verifyProject(
  cwd: string,
  toolchain: Toolchain & { targets: Host[] },
  options: VerifyOptions = {},
): Promise<{ diagnostics: Diagnostic[]; targets: TargetReceipt[] }> {
  const { root, ir, diagnostics } = compileProject(cwd, toolchain);
  const targets: TargetReceipt[] = [];
  for (const host of toolchain.targets) {
    if (ir && (options.targets ?? ir.targets).includes(host.name))
      targets.push(await verifyTarget(root, ir, host, toolchain, options));
  }
  return { diagnostics, targets };
}
