/** Checks whether enforcement is on for this user in this folder. It changes nothing. */
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { compileProject } from "../compiler/compile.ts";
import type { Diagnostic } from "../compiler/diagnostics/report.ts";
import type { Ir } from "../compiler/ir.ts";
import { pluginName } from "../core/plugin.ts";
import { followLinks } from "../core/real-paths.ts";
import { findCheckout } from "../runtime-shim/index.ts";
import type { Host, Requirement, UserContext, UserPlace } from "../targets/shared/host.ts";
import { findProgram } from "./host.ts";
import { type InstalledPlugin, installedCopy, installedPlugins, pluginRequirements } from "./installed-plugin.ts";
import type { TargetReceipt } from "./receipt.ts";
import { sandboxRequirements } from "./sandbox.ts";
import { type Build, buildOf, type Subject } from "./subject.ts";
import { type UserOptions, userPlace } from "./user-context.ts";
import { type HostToolchain, verifyTarget } from "./verify.ts";

const OLDEST_NODE = "20.19";

export interface TargetHealth {
  target: string;
  /** `unknown`: nothing is wrong that can be seen from outside the host. `absent`: the host is not installed. */
  enforcement: "on" | "off" | "unknown" | "absent";
  requirements: Requirement[];
  /** The plugins made by rolepack that the host loads here. Absent if there are none. */
  plugins?: Pick<InstalledPlugin, "name" | "folder">[];
  /** The plugin that all else here is about. It is set if the project is not built for the host. */
  byPlugin?: string;
  receipt: Pick<TargetReceipt, "status" | "reason" | "unknownTools">;
  /** Present if the host is installed. `isNewer` means that it may have changed in ways that this release has not seen. */
  version?: { installed: string; tested: string; isNewer: boolean };
}

export interface DoctorResult {
  diagnostics: Diagnostic[];
  targets: TargetHealth[];
}

function isLater(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) > 0;
}

function versionOf({ driver }: Host, installed: string | undefined): TargetHealth["version"] {
  const tested = driver?.testedVersion;
  // A pre-release comes before the version that it is named after.
  return installed && tested
    ? { installed, tested, isNewer: isLater(installed.replace(/-.*/, ""), tested) }
    : undefined;
}

/** Hooks run on the `node` of the user's PATH, which need not be the one that runs rolepack. */
function nodeRequirement({ env }: UserPlace): Requirement {
  const node = findProgram(process.platform === "win32" ? "node.exe" : "node", env.PATH);
  const version =
    node && spawnSync(node, ["-p", "process.versions.node"], { encoding: "utf8", env: {} }).stdout?.trim();
  return {
    id: "node",
    met: !!version && !isLater(OLDEST_NODE, version),
    problem: version ? `The \`node\` on PATH is ${version}.` : "There is no `node` on PATH.",
    fix: `Put Node ${OLDEST_NODE} or later on PATH.`,
  };
}

function buildRequirements({ ir }: UserContext, errors: Diagnostic[]): Requirement[] {
  const files = errors.slice(0, 3).map(({ file }) => file);
  return [
    {
      id: "built",
      met: errors.length === 0,
      problem: `The build differs from the pack: ${files.join(", ")}${errors.length > 3 ? ", …" : "."}`,
      fix: `Run \`rolepack build${errors.some(({ code }) => code !== "output-stale") ? " --force" : ""}\`.`,
    },
    {
      id: "enforce",
      met: ir.enforce === "block",
      problem: "Refusals are recorded and not made.",
      fix: "Remove `enforce: warn` from the config, and build.",
    },
  ];
}

function enforcementOf(
  { driver, caller }: Host,
  requirements: Requirement[],
  receipt: TargetHealth["receipt"],
  { env }: UserPlace,
): TargetHealth["enforcement"] {
  const isUnmet = ({ met }: Requirement): boolean => met === false;
  if (receipt.status === "failed" || requirements.some((each) => isUnmet(each) && each.id === "built")) return "off";
  if (driver && !driver.isBundled && !findProgram(driver.program, env.PATH)) return "absent";
  if (requirements.some(isUnmet)) return "off";
  return caller === "claimed" || requirements.some(({ met }) => met === null) ? "unknown" : "on";
}

/** The pack and its build, in a project that has a config. */
interface Team {
  ir: Ir;
  build: Build;
}

type Findings = Pick<TargetHealth, "requirements"> & {
  receipt: TargetHealth["receipt"] & Pick<TargetReceipt, "installedVersion">;
};

function statusOf(
  user: UserPlace,
  ir: Ir,
  host: Host,
  subject: Subject,
  toolchain: HostToolchain,
): Promise<TargetReceipt> {
  return verifyTarget(user.root, ir, host, subject, toolchain, { statusOnly: true, path: user.env.PATH });
}

async function checkBuild(
  place: UserPlace,
  host: Host,
  { ir, build }: Team,
  toolchain: HostToolchain,
): Promise<Findings> {
  const user = { ...place, ir };
  return {
    receipt: await statusOf(user, ir, host, build.subjectFor(host, true), toolchain),
    requirements: [
      ...buildRequirements(user, build.errorsFor(host)),
      ...sandboxRequirements(user, host),
      ...host.requirements(user),
    ],
  };
}

async function checkPlugin(
  user: UserPlace,
  host: Host,
  plugin: InstalledPlugin,
  ir: Ir | undefined,
  toolchain: HostToolchain,
): Promise<Findings> {
  const copy = ir && pluginName(ir.name) === plugin.name ? installedCopy(plugin, ir, host, toolchain) : undefined;
  return {
    receipt:
      ir && copy
        ? await statusOf(user, ir, host, copy, toolchain)
        : { status: "pending", reason: "it is kept in the project that has the pack" },
    requirements: [...pluginRequirements(plugin, copy), ...(host.plugins?.requirements(user) ?? [])],
  };
}

export async function checkHealth(
  cwd: string,
  toolchain: HostToolchain,
  { targets, env }: UserOptions = {},
): Promise<DoctorResult> {
  const { root, ir, diagnostics } = compileProject(cwd, toolchain);
  const hasNoConfig = diagnostics.some(({ code }) => code === "config-missing");
  if (!ir && !hasNoConfig) return { diagnostics, targets: [] };
  const start = followLinks(resolve(cwd));
  const user = userPlace(cwd, ir ? root : (findCheckout(start)?.top ?? start), env);
  const node = nodeRequirement(user);
  const asked = toolchain.targets.filter(({ name }) => targets?.includes(name) ?? true);
  const wanted = asked.filter(({ name }) => (targets ?? ir?.targets)?.includes(name));
  const team = ir && { ir, build: buildOf(root, ir, wanted, toolchain) };
  const health: TargetHealth[] = [];
  for (const host of asked) {
    const plugins = installedPlugins(host, user);
    const isOfTeam = ({ name }: InstalledPlugin): boolean => !ir || name === pluginName(ir.name);
    // A project that is built for the host keeps its own policy. Another team's plugin does not stand in for its build.
    const plugin = team?.build.isBuilt(host) ? undefined : plugins.find(isOfTeam);
    const findings = plugin
      ? await checkPlugin(user, host, plugin, ir, toolchain)
      : team && wanted.includes(host) && (await checkBuild(user, host, team, toolchain));
    if (!findings) continue;
    const requirements = [node, ...findings.requirements];
    const { status, reason, unknownTools, installedVersion } = findings.receipt;
    health.push({
      target: host.name,
      enforcement: enforcementOf(host, requirements, findings.receipt, user),
      requirements,
      plugins: plugins.length > 0 ? plugins.map(({ name, folder }) => ({ name, folder })) : undefined,
      byPlugin: plugin?.name,
      receipt: { status, reason, unknownTools },
      version: versionOf(host, installedVersion),
    });
  }
  return { diagnostics: hasNoConfig && health.length > 0 ? [] : diagnostics, targets: health };
}
