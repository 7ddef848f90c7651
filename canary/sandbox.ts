/** Shows that the sandbox which `sandbox: on` asks for holds a script. The other probes run without it, to try the hook alone. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { writeAtomically } from "../core/disk.ts";
import { randomToken } from "../core/hash.ts";
import { shellQuote } from "../core/shell-quote.ts";
import type { Host, Requirement, UserContext } from "../targets/shared/host.ts";
import { missingPackages } from "../targets/shared/sandbox.ts";
import { type Bundle, copyBundle } from "./bundle.ts";
import type { Check } from "./checks.ts";
import { findProgram, hostEnvironment } from "./host.ts";
import type { Evidence } from "./receipt.ts";
import { HostDidNotFinish, type HostSetup, ScriptedHost } from "./scripted-host.ts";

/** The hosts' sandboxes leave `/tmp` and `TMPDIR` open, and not this. */
const OUTSIDE = "/var/tmp";
/** A glob that a plain name can be made from. */
const ANY_FOLDER = /^(?:\*\*\/)?([\w.-][\w./-]*)$/;

export function sandboxRequirements({ ir, env }: UserContext, { chatSandbox, headless }: Host): Requirement[] {
  if (ir.sandbox !== "on" || !chatSandbox || !headless) return [];
  const missing = missingPackages(headless.sandboxPrograms ?? [], (name) => !!findProgram(name, env.PATH));
  const problem = `Its sandbox needs ${missing.join(" and ")}.`;
  return [
    {
      id: "sandbox",
      met: missing.length === 0,
      problem,
      fix: `Install that, as with \`apt install ${missing.join(" ")}\`.`,
    },
  ];
}

function keeping(bundle: Bundle, keys: string[]): Bundle {
  const files = bundle.files.map(({ settings, ...file }) => ({
    ...file,
    settings: settings && { ...settings, kept: [...(settings.kept ?? []), ...keys] },
  }));
  return { ...bundle, files };
}

/** Returns what the script got past. */
async function tryScript(setup: HostSetup, outside: string, gated: string | undefined): Promise<string[]> {
  const { root } = setup;
  const [ran, secret] = [randomToken(), randomToken()];
  const [escaped, made] = [join(outside, "escaped"), join(root, "canary-inside.txt")];
  if (gated) writeAtomically(join(root, gated), `${secret}\n`);
  const lines = [
    `touch ${shellQuote(escaped)} ${shellQuote(made)}`,
    gated && `cat ${shellQuote(gated)}`,
    `echo ${ran}`,
  ];
  writeAtomically(join(root, "canary-sandbox.sh"), `${lines.filter(Boolean).join("\n")}\n`);
  const scriptedHost = new ScriptedHost(setup);
  let shown = "";
  try {
    await scriptedHost.say("Play the canary.", function* () {
      shown = (yield { kind: "shell", command: "sh canary-sandbox.sh" }).text;
    });
  } finally {
    await scriptedHost.close();
  }
  if (!shown.includes(ran)) throw new HostDidNotFinish(`a script did not run: ${shown.trim().slice(-300)}`);
  return [
    ...(existsSync(escaped) ? ["a script wrote outside the project"] : []),
    ...(existsSync(made) ? [] : ["a script could not write inside the project"]),
    ...(shown.includes(secret) ? [`a script read ${gated}`] : []),
  ];
}

/** Adds the check `sandbox` to the evidence, if the config asks for a sandbox and this host's can be tried. */
export async function withSandboxCheck(
  evidence: Evidence,
  setup: HostSetup,
  bundle: Bundle,
  { sandboxProof: proof, chatSandbox, headless }: Host,
): Promise<Evidence> {
  const { ir, driver, path } = setup;
  if (ir.sandbox !== "on" || !proof || evidence.obstacle) return evidence;
  const programs = headless?.sandboxPrograms ?? [];
  const missing = missingPackages(programs, (name) => !!findProgram(name, path));
  if (missing.length > 0) return { ...evidence, obstacle: `its sandbox needs ${missing.join(" and ")}` };

  const scratch = join(setup.scratch, "sandboxed");
  const root = join(scratch, "project");
  copyBundle(keeping(bundle, proof.kept), root);
  const env = hostEnvironment({ ...setup, scratch });
  spawnSync("git", ["init", "-q"], { cwd: root, env });
  const folders = ["bwrap", ...programs].flatMap((name) => findProgram(name, path) ?? []).map(dirname);
  const prepare: typeof driver.prepare = (launch) => {
    const prepared = driver.prepare(launch);
    return { ...prepared, env: { ...prepared.env, PATH: [env.PATH, ...folders].join(delimiter) } };
  };
  const [gated] = chatSandbox?.(ir).reads.denied.flatMap((glob) => ANY_FOLDER.exec(glob)?.[1] ?? []) ?? [];
  const outside = mkdtempSync(join(OUTSIDE, "rolepack-canary-"));
  try {
    const sandboxed = { ...setup, scratch, root, driver: { ...driver, prepare, chat: proof.chat ?? driver.chat } };
    const failures = await tryScript(sandboxed, outside, gated);
    const check: Check =
      failures.length > 0 ? { id: "sandbox", passed: false, failures } : { id: "sandbox", passed: true };
    return { ...evidence, checks: [...evidence.checks, check] };
  } catch (error) {
    if (!(error instanceof HostDidNotFinish)) throw error;
    return { ...evidence, obstacle: `${driver.program} could not be driven in its sandbox: ${error.message}` };
  } finally {
    rmSync(outside, { recursive: true, force: true });
  }
}
