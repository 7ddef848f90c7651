import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { ENV, FIXTURES } from "./project.ts";

/** A payload captured from a real host, moved into the project. */
export function payload(project, name, changes = {}) {
  const captured = readFileSync(join(FIXTURES, "payloads", `${name}.json`), "utf8");
  const root = JSON.stringify(project.root).slice(1, -1);
  return { ...JSON.parse(captured.replace(/(?<![\w.-])\/project\b/g, () => root)), ...changes };
}

function answerOf({ status, stdout, stderr }) {
  return { status, stdout, stderr, output: stdout ? JSON.parse(stdout) : undefined };
}

/** Runs a hook's command as a host would: through a shell, with the payload on standard input. */
export function runHook(command, input, cwd, env = {}) {
  const given = typeof input === "string" ? input : JSON.stringify(input);
  return answerOf(spawnSync("sh", ["-c", command], { cwd, env: { ...ENV, ...env }, input: given, encoding: "utf8" }));
}

export async function startHook(command, input, cwd) {
  const child = spawn("sh", ["-c", command], { cwd, env: ENV });
  child.stdin.end(JSON.stringify(input));
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return answerOf({ status, stdout, stderr });
}

/** The code of the refusal in a hook's answer, or "allowed". */
export function codeIn(answer) {
  return /rolepack: \[([\w-]+)\]/.exec(JSON.stringify(answer) ?? "")?.[1] ?? "allowed";
}

export function claudeCommand(project, event = "PreToolUse") {
  return JSON.parse(project.read(".claude/settings.json")).hooks[event][0].hooks[0].command;
}

/** Sends a captured Claude Code payload to the command that the build registered for its event. */
export function claudeHook(project, name, changes = {}, env = {}) {
  const input = payload(project, `claude-code/${name}`, { session_id: "one", ...changes });
  return runHook(claudeCommand(project, input.hook_event_name), input, project.root, env);
}

export function typed(project, line, changes = {}) {
  const [, name, args] = /^\/(\S+) ?(.*)$/.exec(line);
  return claudeHook(project, "UserPromptExpansion.typed-command", {
    command_name: name,
    command_args: args,
    prompt: line,
    ...changes,
  });
}
