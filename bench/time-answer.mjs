/** Times what a user asks for, and checks the answer, since a refusal is quick too. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { ENV, median } from "./measure.mjs";

/** This leaves the benchmark's own process free, so that it can play a model meanwhile. */
export async function outputOf({ command: [program, ...args], cwd, input, env, exit = 0 }) {
  const child = spawn(program, args, { cwd, env: { ...ENV, ...env } });
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  if (status !== exit) throw new Error(`${args.join(" ").slice(-200)} exited with ${status}: ${stdout}${stderr}`);
  return stdout;
}

/** Milliseconds of wall time. `asked` is a command, or a function that returns the answer as text. */
export async function timeAnswer(asked, expected) {
  const start = performance.now();
  const answer = await (asked.command ? outputOf(asked) : asked());
  const took = performance.now() - start;
  if (!expected.test(answer)) throw new Error(`The answer does not match ${expected}: ${answer.slice(0, 2000)}`);
  return took;
}

/** As `sideBySide`, for cases that are awaited. */
export async function inTurns(rounds, cases) {
  const times = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++)
    for (const [name, measure] of Object.entries(cases)) times[name].push(await measure());
  return Object.fromEntries(Object.entries(times).map(([name, each]) => [name, median(each)]));
}
