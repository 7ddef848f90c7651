/** Lists the commands and addresses that an unattended run would use, and records that the user accepted them. */
import { join } from "node:path";
import { writeAtomically } from "../core/disk.ts";
import { sha256 } from "../core/hash.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { flattenSteps, hasTool, isEmptyCheck, type RunStep, type Workflow } from "../core/policy.ts";
import { refuse } from "../core/refusal.ts";
import { readSettings } from "../targets/shared/host.ts";
import { itemsOfHost, itemsOfServer } from "./host-trust.ts";
import { hostsIn } from "./routes.ts";
import { homeOf, type Setup } from "./setup.ts";

const json = JSON.stringify;

export function describeCommand({ command, cwd, env }: RunStep): string {
  return `Runs ${json(command)}${cwd ? ` in ${json(cwd)}` : ""}${Object.keys(env).length > 0 ? ` with ${json(env)}` : ""}`;
}

export function commandsIn(workflows: Workflow[]): string[] {
  return workflows
    .flatMap(({ steps }) => flattenSteps(steps))
    .flatMap((step) => (step.kind === "run" && !isEmptyCheck(step) ? describeCommand(step) : []));
}

/** Returns one line for each command, plugin, address and key. Prompts are not included. */
export function itemsToTrust(setup: Setup): string[] {
  const { ir } = setup;
  const { providers, routes, notify } = ir.unattended;
  const reached = Object.entries(providers).filter(
    ([name, { host }]) => name !== host || Object.values(routes).includes(name),
  );
  const servers = reached.some(([, { api }]) => api) ? ir.mcp : [];
  const shells = ir.roles.filter((role) => hasTool(role, "shell"));
  return [
    ...new Set([
      ...commandsIn(ir.workflows),
      ...Object.values(ir.checks).map((command) => `Lets every role that can read run ${json(command)}`),
      ...(notify ? [`Notifies by ${json(notify)}`] : []),
      ...shells.map(({ name, commands }) => `Lets ${name} run ${commands ? json(commands) : "any command"}`),
      ...reached.map(
        ([, { host, baseUrl, keyEnv }]) =>
          `${host ? `Starts ${host}` : `Calls ${baseUrl}`}${keyEnv ? ` with the key in ${keyEnv}` : ""}`,
      ),
      ...servers.flatMap((server) => itemsOfServer(setup, server)),
      ...hostsIn(ir).flatMap((host) => itemsOfHost(setup, host)),
      ...(ir.sandbox === "off" ? ["Runs its roles and checks with no sandbox"] : []),
    ]),
  ];
}

/** The file is in `~/.rolepack`, because the guard keeps agents out of every folder of that name. */
function trustFileOf(setup: Setup): string {
  return join(homeOf(setup), ROLEPACK_DIR, "trust", `${sha256(setup.origin ?? setup.root)}.json`);
}

function readTrusted(setup: Setup): string[] | undefined {
  return readSettings(trustFileOf(setup)).fingerprints as string[] | undefined;
}

export function untrustedAmong(setup: Setup, lines: string[]): string[] {
  const trusted = new Set(readTrusted(setup));
  return lines.filter((line) => !trusted.has(sha256(line)));
}

export function requireTrusted(setup: Setup, lines: string[]): void {
  const [first] = untrustedAmong(setup, lines);
  if (readTrusted(setup) && first === undefined) return;
  const problem = readTrusted(setup)
    ? `This is new since you trusted the project: ${first}.`
    : "You have not trusted this project to run unattended.";
  refuse("untrusted", problem, "run `rolepack trust`, and read what it lists.");
}

export function recordTrust(setup: Setup, lines: string[]): void {
  writeAtomically(trustFileOf(setup), json({ project: setup.root, fingerprints: lines.map(sha256) }), 0o600);
}
