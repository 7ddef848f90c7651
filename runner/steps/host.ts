/** A role's step on a host's headless command, under the build's own hooks. */
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { writeAtomically } from "../../core/disk.ts";
import { digest } from "../../core/hash.ts";
import { HIDDEN_VARIABLE, STEP_VARIABLE } from "../../core/names.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import type { Project } from "../../runtime-shim/project.ts";
import type { Assignment } from "../../targets/shared/headless.ts";
import { memberPrompt } from "../../targets/shared/prose.ts";
import { runProcess } from "../processes.ts";
import { type HeadlessHost, hostOf } from "../routes.ts";
import { agentEnv } from "../secrets.ts";
import { engineContext } from "../setup.ts";
import type { RoleRun } from "./role-run.ts";

const PREFACE = "This is one step of an unattended run. You do not lead the task, and nobody is there to be asked.\n\n";

function writeUnsetScript({ stateDir }: Project, names: string[]): Assignment["hidden"] {
  const script = join(stateDir, "runs", `unset-${digest(names).slice(0, 12)}.sh`);
  writeAtomically(script, `unset ${names.join(" ")}\n`);
  return { names, script };
}

export async function runOnHost({ setup, task, role, route, caller, prompt, signal, usage }: RoleRun): Promise<void> {
  const { ir, root } = setup;
  const { project } = engineContext(setup);
  const { title, headless } = hostOf(route) as HeadlessHost;
  const hidden = writeUnsetScript(project, [...headless.keys, ...(route.keyEnv ? [route.keyEnv] : [])]);
  const identity = JSON.stringify(caller);
  const { args, env, loadsRole } = headless.launch({ ir, root, role, model: route.model, hidden, identity });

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
  const { exitCode, stdout, stderr } = await runProcess({
    command: [headless.program, ...args],
    cwd: root,
    env: {
      ...agentEnv(setup, hidden.names),
      ...env,
      [STEP_VARIABLE]: identity,
      [HIDDEN_VARIABLE]: hidden.names.join(" "),
    },
    input: PREFACE + (loadsRole ? "" : `${memberPrompt(ir, role).join("")}\n\n`) + prompt,
    signal: stopped,
    onLine,
  });
  if (exitCode === undefined) usage.push({});
  stopped.throwIfAborted();
  if (exitCode === 0) return;
  const lastOutput = stderr.trim() || (stdout.trim().split("\n").at(-1) ?? "");
  throw new Error(`${title} exited with status ${exitCode}: ${lastOutput.slice(-600)}`);
}
