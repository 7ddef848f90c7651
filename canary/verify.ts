import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compileProject, type Toolchain } from "../compiler/compile.ts";
import type { Diagnostic } from "../compiler/diagnostics/report.ts";
import type { Ir } from "../compiler/ir.ts";
import { pluginTargets } from "../compiler/plugin/emit.ts";
import type { Host } from "../targets/shared/host.ts";
import { switchesOff } from "../targets/shared/settings.ts";
import { ProbeResults } from "./checks.ts";
import { commandFor, type HostRun, hostEnvironment, runHost } from "./host.ts";
import { compareTools, isKnownOn, type ToolTest } from "./offered-tools.ts";
import { pluginIn } from "./plugin.ts";
import { type Evidence, judgeEvidence, readEvidence, type TargetReceipt, writeReceipt } from "./receipt.ts";
import { replayPayloads } from "./replay.ts";
import { withSandboxCheck } from "./sandbox.ts";
import { type Conversation, withoutShim, withShim } from "./scenario.ts";
import { HostDidNotFinish, type HostSetup, ScriptedHost } from "./scripted-host.ts";
import { buildOf, type Subject } from "./subject.ts";

const VERSION_TIMEOUT_MS = 60_000;

export interface VerifyOptions {
  /** Default: the config's targets. */
  targets?: string[];
  /** The folder of a plugin to prove in place of the build. The default targets are then all that load plugins. */
  plugin?: string;
  /** Run no canary, and only say how the stored receipts stand. */
  statusOnly?: boolean;
  /** Where hosts are looked for. Default: `PATH`. */
  path?: string;
  onProgress?(line: string): void;
  signal?: AbortSignal;
}

export interface VerifyResult {
  diagnostics: Diagnostic[];
  targets: TargetReceipt[];
}

export type HostToolchain = Omit<Toolchain, "targets"> & { targets: Host[] };

async function runCanary(
  setup: HostSetup & { shim: string },
  isKnown: ToolTest | undefined,
  onConversation: (name: string) => void,
): Promise<Partial<Evidence>> {
  const { ir, driver, root, shim, scratch } = setup;
  // Some hosts find the project by its repository, and would otherwise take one that holds the temporary folder.
  spawnSync("git", ["init", "-q"], { cwd: root, env: hostEnvironment(setup) });
  const scriptedHost = new ScriptedHost(setup);
  const { model } = scriptedHost;
  const probes = new ProbeResults();
  const play = async ({ name, prepare, script }: Conversation): Promise<void> => {
    onConversation(name);
    if (prepare) await scriptedHost.stopServer().then(prepare);
    await scriptedHost.say("Play the canary.", script);
  };
  try {
    if (driver.server) onConversation("starting the host");
    const roster = driver.roster && (await scriptedHost.run(driver.roster)).output;
    const scenario = { ir, driver, model, probes, root, shim, roster, bin: join(scratch, "bin") };
    await play(withShim(scenario));
    // Each mode starts the host once more, which is not worth it for a build that has already failed.
    const isWorthComparing = isKnown && probes.checks.every(({ passed }) => passed !== false);
    if (isWorthComparing) onConversation("the tools of each permission mode");
    const comparison = isWorthComparing && (await compareTools(ir, scriptedHost, isKnown));
    await play(withoutShim(scenario));
    return { checks: probes.checks, ...comparison };
  } catch (error) {
    if (!(error instanceof HostDidNotFinish)) throw error;
    if (model.rejected.length > 0) return { checks: [{ id: "discovery", passed: false, failures: model.rejected }] };
    return { checks: probes.failedChecks, obstacle: `${driver.program} could not be driven: ${error.message}` };
  } finally {
    await scriptedHost.close();
  }
}

async function versionOf(run: Omit<HostRun, "cwd">): Promise<string | undefined> {
  const { output, problem } = await runHost(
    { ...run, command: [...run.command, "--version"], cwd: run.scratch },
    VERSION_TIMEOUT_MS,
  );
  return problem ? undefined : /\b\d+\.\d+(?:[\w.-]*\w)?/.exec(output.replace(/^WARNING.*/gm, ""))?.[0];
}

function obstacleFor({ driver, replay }: Host, isInstalled: boolean, version: string | null): string | undefined {
  if (!driver) return replay?.reason ?? "it has no host and no hook to try";
  if (!isInstalled) return `\`${driver.program}\` is not on PATH`;
  return version ? undefined : `\`${driver.program} --version\` does not work`;
}

export async function verifyTarget(
  root: string,
  ir: Ir,
  host: Host,
  subject: Subject,
  toolchain: Toolchain,
  options: VerifyOptions,
): Promise<TargetReceipt> {
  const { name: target, driver, replay } = host;
  const { path = process.env.PATH, signal, onProgress } = options;
  const { bundle, plugin } = subject;
  const command = driver && commandFor(driver, toolchain.runtime, path);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "rolepack-canary-")));
  try {
    const hostVersion = (bundle && command && (await versionOf({ command, scratch, path }))) ?? null;
    const obstacle = bundle ? obstacleFor(host, command !== undefined, hostVersion) : subject.ifMissing;
    const requirements = subject.requirements(scratch);
    const doubt = (): string | undefined =>
      ir.enforce === "warn"
        ? "`enforce` is `warn`, so refusals are only recorded"
        : (subject.staleness() ?? requirements.find(({ met, inProject }) => inProject && met === false)?.problem);
    const present = {
      bundleHash: bundle?.hash ?? null,
      hostVersion,
      obstacle,
      doubt: obstacle ?? doubt(),
      fault: bundle && requirements.find(switchesOff)?.problem,
    };
    const evidence: Evidence = { target, plugin, bundleHash: present.bundleHash, hostVersion, checks: [], obstacle };
    const stored = readEvidence(root, target, plugin);
    if (options.statusOnly || !bundle || !subject.stage) {
      const unverified = {
        ...evidence,
        obstacle: `it has not been verified; run \`rolepack verify${plugin ? " --plugin FOLDER" : ""}\``,
      };
      return { ...judgeEvidence(stored ?? unverified, present), installedVersion: hostVersion ?? undefined };
    }

    const copy = join(scratch, "project");
    const staged = subject.stage(bundle, copy, scratch);
    if (replay) evidence.structural = replayPayloads(ir, host, replay, copy, scratch);
    if (driver && command && !obstacle) {
      const setup = { ir, driver, command, scratch, path, signal, root: copy, ...staged };
      const isKnown = driver.modes && isKnownOn(host, ir, toolchain);
      Object.assign(evidence, await runCanary(setup, isKnown, (name) => onProgress?.(`${target}: ${name}`)));
      // A plugin cannot carry a sandbox's settings.
      if (!plugin) Object.assign(evidence, await withSandboxCheck(evidence, setup, bundle, host));
    }
    const receipt = judgeEvidence(evidence, present);
    // A machine without the host must not wipe out the evidence that a teammate gathered for this same build.
    const keepsStored =
      receipt.checks.length === 0 && stored?.bundleHash === present.bundleHash && stored.checks.length > 0;
    if (!keepsStored) writeReceipt(root, receipt);
    return receipt;
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

export async function verifyProject(
  cwd: string,
  toolchain: HostToolchain,
  options: VerifyOptions = {},
): Promise<VerifyResult> {
  const { root, ir, diagnostics } = compileProject(cwd, toolchain);
  if (!ir) return { diagnostics, targets: [] };
  const { plugin } = options;
  const usual = plugin === undefined ? ir.targets : pluginTargets(toolchain.targets).map(({ name }) => name);
  const hosts = toolchain.targets.filter(({ name }) => (options.targets ?? usual).includes(name));
  const build = buildOf(root, ir, hosts, toolchain);
  const targets: TargetReceipt[] = [];
  for (const host of hosts) {
    const subject =
      plugin === undefined ? build.subjectFor(host, options.statusOnly) : pluginIn(cwd, plugin, ir, host, toolchain);
    targets.push(await verifyTarget(root, ir, host, subject, toolchain, options));
  }
  return { diagnostics, targets };
}
