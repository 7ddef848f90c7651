/** Lists the commands and addresses that an unattended run would use, and records that the user accepted them. */
import { homedir } from "node:os";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { readText, writeAtomically } from "../core/disk.ts";
import { sha256 } from "../core/hash.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { flattenSteps, hasTool, isEmptyCheck, type RunStep, type Workflow } from "../core/policy.ts";
import { refuse } from "../core/refusal.ts";
import { isOwnCommand } from "../targets/shared/hooks.ts";
import { readSettings } from "../targets/shared/host.ts";
import { hostsIn } from "./routes.ts";
import type { Setup } from "./setup.ts";

const json = JSON.stringify;
/** Keys under which a host's settings name a program, an address or variables. */
const SENSITIVE_KEY = /^(?:env|environment|plugin|notify|\w*(?:command|url|helper|env_key))$/i;

export function describeCommand({ command, cwd, env }: RunStep): string {
  return `Runs ${json(command)}${cwd ? ` in ${json(cwd)}` : ""}${Object.keys(env).length > 0 ? ` with ${json(env)}` : ""}`;
}

export function commandsIn(workflows: Workflow[]): string[] {
  return workflows
    .flatMap(({ steps }) => flattenSteps(steps))
    .flatMap((step) => (step.kind === "run" && !isEmptyCheck(step) ? describeCommand(step) : []));
}

/** The values of variables may be secret, so only a digest of them is shown. */
function sensitiveSettings(settings: unknown): string[] {
  if (settings === null || typeof settings !== "object") return [];
  const { command, args = [] } = settings as { command?: unknown; args?: unknown };
  return Object.entries(settings).flatMap(([key, value]) => {
    if (!SENSITIVE_KEY.test(key)) return sensitiveSettings(value);
    if (key.startsWith("env") && value && typeof value === "object")
      return `${key} ${Object.keys(value)} (${sha256(json(value)).slice(0, 16)})`;
    const whole = key === "command" ? [command, args].flat() : value;
    return isOwnCommand(whole) ? [] : `${key} ${json(whole)}`;
  });
}

/** Returns one line for each command, address and key. Prompts are not included. */
export function itemsToTrust({ root, ir }: Setup): string[] {
  const { providers, routes, notify } = ir.unattended;
  const reached = Object.entries(providers).filter(
    ([name, { host }]) => name !== host || Object.values(routes).includes(name),
  );
  const ofHosts = hostsIn(ir)
    .flatMap(({ headless }) => headless.settings)
    .flatMap((file) => {
      const path = join(root, file);
      return sensitiveSettings(file.endsWith(".toml") ? parseToml(readText(path) ?? "") : readSettings(path)).map(
        (what) => `Lets a host use, from ${file}, ${what}`,
      );
    });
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
      ...ofHosts,
    ]),
  ];
}

/** The file is in `~/.rolepack`, because the guard keeps agents out of every folder of that name. */
function trustFileOf({ root, env }: Setup): string {
  return join(env.HOME ?? homedir(), ROLEPACK_DIR, "trust", `${sha256(root)}.json`);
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
