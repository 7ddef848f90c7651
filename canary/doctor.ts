/** Checks whether enforcement is on for this user in this folder. It changes nothing. */
import { spawnSync } from "node:child_process";
import { compileProject } from "../compiler/compile.ts";
import type { Diagnostic } from "../compiler/diagnostics/report.ts";
import type { Host, Requirement, UserContext } from "../targets/shared/host.ts";
import { findProgram } from "./host.ts";
import type { TargetReceipt } from "./receipt.ts";
import { sandboxRequirements } from "./sandbox.ts";
import { buildOf } from "./subject.ts";
import { type UserOptions, userContext } from "./user-context.ts";
import { type HostToolchain, verifyTarget } from "./verify.ts";

const OLDEST_NODE = "20.19";

export interface TargetHealth {
  target: string;
  /** `unknown`: nothing is wrong that can be seen from outside the host. `absent`: the host is not installed. */
  enforcement: "on" | "off" | "unknown" | "absent";
  requirements: Requirement[];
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
function nodeRequirement({ env }: UserContext): Requirement {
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
  receipt: TargetReceipt,
  { env }: UserContext,
): TargetHealth["enforcement"] {
  const isUnmet = ({ met }: Requirement): boolean => met === false;
  if (receipt.status === "failed" || requirements.some((each) => isUnmet(each) && each.id === "built")) return "off";
  if (driver && !driver.isBundled && !findProgram(driver.program, env.PATH)) return "absent";
  if (requirements.some(isUnmet)) return "off";
  return caller === "claimed" || requirements.some(({ met }) => met === null) ? "unknown" : "on";
}

export async function checkHealth(
  cwd: string,
  toolchain: HostToolchain,
  { targets, env }: UserOptions = {},
): Promise<DoctorResult> {
  const { root, ir, diagnostics } = compileProject(cwd, toolchain);
  if (!ir) return { diagnostics, targets: [] };
  const user = userContext(cwd, root, ir, env);
  const node = nodeRequirement(user);
  const hosts = toolchain.targets.filter(({ name }) => (targets ?? ir.targets).includes(name));
  const build = buildOf(root, ir, hosts, toolchain);
  const health: TargetHealth[] = [];
  for (const host of hosts) {
    const options = { statusOnly: true, path: user.env.PATH };
    const receipt = await verifyTarget(root, ir, host, build.subjectFor(host, true), toolchain, options);
    const { target, status, reason, unknownTools, installedVersion } = receipt;
    const requirements = [
      node,
      ...buildRequirements(user, build.errorsFor(host)),
      ...sandboxRequirements(user, host),
      ...host.requirements(user),
    ];
    health.push({
      target,
      enforcement: enforcementOf(host, requirements, receipt, user),
      requirements,
      receipt: { status, reason, unknownTools },
      version: versionOf(host, installedVersion),
    });
  }
  return { diagnostics, targets: health };
}
