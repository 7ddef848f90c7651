/** Fills a project with a long history quickly, by writing journals of format 1, which every release opens. */
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const TASK_EVERY_MS = 2 * 3_600_000;

const stateIn = (root, ...path) => join(root, ".rolepack/state", ...path);
const idOf = (letter, number) => letter + String(number).padStart(3, "0");

function readCommits(folder) {
  const names = readdirSync(folder).filter((name) => /^\d+\.json$/.test(name));
  return names.sort().map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
}

function writeCommits(folder, commits) {
  mkdirSync(folder, { recursive: true });
  let prev = "";
  for (const [index, { at, actor, events }] of commits.entries()) {
    const body = { format: 1, seq: index + 1, prev, at, actor, events };
    prev = createHash("sha256").update(JSON.stringify(body)).digest("hex");
    const name = `${String(body.seq).padStart(6, "0")}.json`;
    writeFileSync(join(folder, name), `${JSON.stringify({ ...body, hash: prev })}\n`);
  }
  writeFileSync(join(folder, "head"), String(commits.length));
}

/** Repeats the project's tasks until there are `count`. Each copy has ids and times of its own, and its "number N" counts on. */
export function repeatTasks(root, count) {
  const originals = readdirSync(stateIn(root, "tasks"))
    .sort()
    .map((id) => JSON.stringify(readCommits(stateIn(root, "tasks", id))));
  const letters = readdirSync(stateIn(root, "ids"));
  const taken = Object.fromEntries(letters.map((letter) => [letter, readdirSync(stateIn(root, "ids", letter)).length]));
  const ownId = new RegExp(`"([${letters.join("")}])(\\d{3})"`, "g");
  for (let n = originals.length; n < count; n++) {
    const task = idOf("T", n + 1);
    const claimed = new Set();
    const copy = originals[n % originals.length]
      .replace(ownId, (_whole, letter, number) => {
        const id = idOf(letter, Number(number) + Math.floor(n / originals.length) * taken[letter]);
        claimed.add(id);
        return `"${id}"`;
      })
      .replace(/(?<="at":)\d+/g, (at) => Number(at) - (count - n) * TASK_EVERY_MS)
      .replace(/number \d+/g, `number ${n}`);
    for (const id of claimed) writeFileSync(stateIn(root, "ids", id[0], id), task);
    writeCommits(stateIn(root, "tasks", task), JSON.parse(copy));
  }
}

/** The latest go through `write`, so that the store has the snapshot that rolepack itself would have made by then. */
export function storeMemories(root, texts, write) {
  const latest = 64;
  const commits = texts.slice(0, -latest).map((text, n) => {
    const memory = { at: Date.now() - texts.length + n, by: "lead", tier: "long", text, category: "general" };
    return { at: memory.at, actor: { kind: "system" }, events: [{ type: "memory.written", memory }] };
  });
  writeCommits(stateIn(root, "records"), commits);
  for (const text of texts.slice(-latest)) write(text);
}

/** Returns a function that gives the Nth passage of so many words from the bodies. */
export function passagesOf(bodies) {
  const words = bodies.join(" ").match(/\p{L}+/gu);
  return (n, length) => {
    const start = (n * 37) % (words.length - length);
    return words.slice(start, start + length).join(" ");
  };
}
