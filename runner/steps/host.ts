/** A role's step on a host's headless command, under the build's own hooks. */
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { writeAtomically } from "../../core/disk.ts";
import { digest } from "../../core/hash.ts";
import { HIDDEN_VARIABLE, STEP_VARIABLE } from "../../core/names.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { memberPrompt } from "../../targets/shared/prose.ts";
import { itemsOfHost } from "../host-trust.ts";
import { type ProcessResult, runProcess } from "../processes.ts";
import { type HeadlessHost, hostOf } from "../routes.ts";
import { contain } from "../sandbox/contain.ts";
import { agentEnv } from "../secrets.ts";
import { engineContext } from "../setup.ts";
import { requireTrusted } from "../trust.ts";
import { takingCommands } from "./handed-commands.ts";
import type { RoleRun } from "./role-run.ts";

const PREFACE = "This is one step of an unattended run. You do not lead the task, and nobody is there to be asked.\n\n";

export async function runOnHost(roleRun: RoleRun): Promise<void> {
  const { setup, task, role, route, caller, prompt, bounds, signal, usage } = roleRun;
  const { ir, root } = setup;
  const { project } = engineContext(setup);
  const host = hostOf(route) as HeadlessHost;
  const { title, headless } = host;
  // An earlier step may have written a plugin or a hook's script, which the host would run outside its sandbox.
  requireTrusted(setup, itemsOfHost(setup, host));
  const names = [...headless.keys, ...(route.keyEnv ? [route.keyEnv] : [])];
  const hidden = { names, script: join(project.stateDir, "runs", `unset-${digest(names).slice(0, 12)}.sh`) };
  writeAtomically(hidden.script, `unset ${names.join(" ")}\n`);
  const identity = JSON.stringify(caller);
  const { args, env, loadsRole } = headless.launch({ ir, root, role, model: route.model, hidden, identity, bounds });
  const command = [headless.program, ...args];

  const notice = bounds && headless.sandboxNotice ? ` ${headless.sandboxNotice}` : "";

  const unguarded = new AbortController();
  let isGuarded = false;
  const onLine = (line: string): void => {
    const event = line.startsWith("{") ? (parse(line) ?? {}) : {};
    usage.push(...[headless.tokensIn(event) ?? []].flat());
    if (isGuarded || !headless.hasSpoken(event)) return;
    isGuarded = readTask(project, task).children.some(({ instance }) => instance === caller.instance);
    if (!isGuarded)
      unguarded.abort(new Error(`${title} does not run rolepack's hooks, so it was stopped. See \`rolepack doctor\`.`));
  };
  const stopped = AbortSignal.any([signal, unguarded.signal]);
  const start = (): Promise<ProcessResult> =>
    runProcess({
      command: bounds && headless.ownFolders ? contain(setup, bounds, command) : command,
      cwd: root,
      env: {
        ...agentEnv(setup, hidden.names),
        ...env,
        [STEP_VARIABLE]: identity,
        [HIDDEN_VARIABLE]: hidden.names.join(" "),
      },
      input: PREFACE + (loadsRole ? "" : `${memberPrompt(ir, role).join("")}\n\n`) + prompt + notice,
      signal: stopped,
      onLine,
    });
  const { exitCode, stdout, stderr } = await (bounds ? takingCommands(roleRun, start) : start());
  if (exitCode === undefined) usage.push({});
  stopped.throwIfAborted();
  if (exitCode === 0) return;
  const lastOutput = stderr.trim() || (stdout.trim().split("\n").at(-1) ?? "");
  throw new Error(`${title} exited with status ${exitCode}: ${lastOutput.slice(-600)}`);
}
