/** Runs git on the user's repository, as the user, but without their hooks: those may run what a role has written. */
import { setTimeout } from "node:timers/promises";
import { refuse } from "../../core/refusal.ts";
import { runProcess } from "../processes.ts";
import type { Env, Setup } from "../setup.ts";

/** Git gives up at once on a lock, or on a worktree that another run is just making or removing. */
const BUSY = /\.lock|worktrees\//;
const MAX_TRIES = 8;
const REDIRECTING = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/;

export interface GitCall {
  cwd: string;
  input?: string;
  env?: Env;
  /** Git's failure is the answer "none". */
  mayFail?: boolean;
}

export async function git(setup: Setup, args: string[], { cwd, input, env, mayFail }: GitCall): Promise<string> {
  const inherited = Object.entries(setup.env).filter(([name]) => !REDIRECTING.test(name));
  for (let tries = 1; ; tries++) {
    const { exitCode, stdout, stderr } = await runProcess({
      command: ["git", "-c", "core.hooksPath=/dev/null", "--no-optional-locks", ...args],
      cwd,
      input,
      env: { ...Object.fromEntries(inherited), ...env },
      signal: new AbortController().signal,
    });
    if (exitCode === 0) return stdout.replace(/\n$/, "");
    if (mayFail) return "";
    if (tries === MAX_TRIES || !BUSY.test(stderr))
      refuse(
        "run-unready",
        `git failed in ${cwd}: ${stderr.trim().split("\n").slice(-3).join(" ")}`,
        "see to that, and give the same command again.",
      );
    await setTimeout(100 * tries);
  }
}

/** For paths that are to be taken as they are written. */
export function literally(paths: string[]): string[] {
  return paths.map((path) => `:(literal)${path}`);
}
