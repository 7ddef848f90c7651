import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAll } from "./measure.mjs";

const TARGETS = "claude-code, cursor, codex, opencode, copilot";

/** The bodies of the agent files in a folder, or generated ones of 4 to 16 KB. */
export function bodiesFrom(folder) {
  if (!folder)
    return Array.from({ length: 50 }, (_, n) =>
      `## Part\n\n- Check "item" ${n} with \`care\`, and report — briefly.\n\n`.repeat(64 + 4 * n),
    );
  const files = readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(".md"))
    .sort();
  return files.flatMap(
    (path) => /^---\r?\n.*?\n---\r?\n(.+)$/s.exec(readFileSync(join(folder, path), "utf8"))?.[1] ?? [],
  );
}

/** No two bodies are equal, as in a real team. Equal ones would share memory. */
export function roleFiles(bodies, count) {
  return Array.from({ length: count }, (_, n) => [
    `role-${n}.md`,
    `---\nname: role-${n}\ndescription: Use this role for work of kind ${n}.\ntools: [Read, Grep, Glob]\n---\n${bodies[n % bodies.length]}\nYou are number ${n}.\n`,
  ]);
}

export function packAt(root, roles) {
  return writeAll(root, [
    ["rolepack.config.yaml", `pack: ./team\ntargets: [${TARGETS}]\n`],
    ["team/pack.yaml", "name: bench\nversion: 1.0.0\ndescription: A team to time.\nlead: lead\n"],
    ["team/roles/lead.md", "---\ndescription: Leads.\n---\nLead.\n"],
    [
      "team/workflows/flow.yaml",
      "description: Work, then review.\nsteps:\n  work: { role: role-0 }\n  check: { role: role-1, reviews: work }\n",
    ],
    ...roles.map(([name, text]) => [`team/roles/${name}`, text]),
  ]);
}
