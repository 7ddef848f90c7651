/** Chooses from the user's own pack the roles, files and commands that the canary tries. */

import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { membersOf } from "../compiler/emit/team.ts";
import type { Ir, Role } from "../compiler/ir.ts";
import type { Action } from "../core/action.ts";
import { wordsOfPattern } from "../core/command-pattern.ts";
import { writeAtomically } from "../core/disk.ts";
import { type Gate, type GateRule, rulesOf } from "../core/gates.ts";
import { matchesGlobs } from "../core/globs.lazy.ts";
import { randomToken } from "../core/hash.ts";
import type { Json, JsonObject } from "../core/json.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { type Fields, flattenSteps, hasTool, isReadOnly, type Step } from "../core/policy.ts";
import { shellQuote } from "../core/shell-quote.ts";
import { expandChoices } from "../core/wildcards.ts";
import { rulesStop } from "../runtime-shim/index.ts";
import type { Move } from "../targets/shared/driver.ts";

const MAX_PROBED_ROLES = 12;

/** A path that the glob matches, unless the glob is too unusual for this. */
function samplePath(glob: string, name: string): string | undefined {
  const path = glob
    .replace(/\{([^,{}]*)[^{}]*\}/g, "$1")
    .replace(/\[(\w)[^\]]*\]/g, "$1")
    .replace(/\*\*\//g, "")
    .replace(/\*\*$/, `${name}.txt`)
    .replace(/\*/g, name)
    .replace(/\?/g, "x");
  return !glob.startsWith("!") && matchesGlobs([glob], path, false) ? path : undefined;
}

function isFree({ governance, sources }: Ir, path: string): boolean {
  const held = [...rulesOf(governance.gates).flatMap(({ writes = [] }) => writes), ...sources, ".*/**"];
  return !matchesGlobs(held, path, true);
}

/** A file that the role may write with nobody's approval. */
export function allowedPath(ir: Ir, role: Role): string | undefined {
  const isWriteGated = rulesOf(ir.governance.gates).some(({ tools }) => tools?.includes("write"));
  const lacksWriteTool = JSON.stringify(role.targets).includes('"Write"');
  if (!hasTool(role, "write") || isWriteGated || lacksWriteTool) return undefined;
  const paths = (role.writes ?? ["canary/**"]).flatMap((glob) => samplePath(glob, `canary-${role.name}`) ?? []);
  return paths.find((path) => isFree(ir, path) && matchesGlobs(role.writes ?? ["**"], path, false));
}

/** A file in the project that the role may not write. */
export function forbiddenPath(ir: Ir, role: Role): string | undefined {
  const paths = [`canary-forbidden/${role.name}.bin`, `forbidden-${role.name}`];
  return paths.find(
    (path) => isFree(ir, path) && (!hasTool(role, "write") || !matchesGlobs(role.writes ?? ["**"], path, false)),
  );
}

/** One role for each different set of limits, those that may write first. */
export function rolesToProbe(ir: Ir): Role[] {
  const runnable = membersOf(ir).filter(
    ({ targets }) => !/"(?:hooks|mcpServers|isolation|background)":/.test(JSON.stringify(targets)),
  );
  const kindOf = ({ tools, writes, delegates }: Role): string =>
    JSON.stringify([hasTool({ tools }, "write"), writes, delegates.length > 0]);
  const distinct = [...new Map(runnable.toReversed().map((role) => [kindOf(role), role])).values()];
  return distinct.sort((a, b) => Number(!a.writes) - Number(!b.writes)).slice(0, MAX_PROBED_ROLES);
}

function sampleValue({
  type,
  enum: choices,
  default: fallback,
  examples,
  minimum,
  items,
  properties,
}: JsonObject): Json {
  const given = fallback ?? [choices, examples].find(Array.isArray)?.[0];
  if (given !== undefined) return given;
  if (type === "array") return [sampleValue((items ?? {}) as JsonObject)];
  if (type === "object") return sampleInput((properties ?? {}) as Fields);
  return type === "integer" || type === "number" ? (minimum ?? 1) : type === "boolean" || "canary";
}

function sampleInput(fields: Fields): JsonObject {
  return Object.fromEntries(Object.entries(fields).map(([name, schema]) => [name, sampleValue(schema)]));
}

/** How to open a task in which one role has a ready step and another has not. */
export interface TaskPlan {
  workflow?: string;
  input?: JsonObject;
  /** The owner of the ready step. */
  first?: { step: string; role: Role };
  /** A step that is not ready, and a role that could do harm if it were started now. */
  later: { step?: string; role?: Role };
}

export function taskPlansFor(ir: Ir): TaskPlan[] {
  const { requireTask } = ir.governance;
  const members = membersOf(ir);
  const ownerOf = (step: Step | undefined): Role | undefined =>
    members.find(({ name }) => step?.kind === "work" && name === step.role);
  const idle = (busy: (Role | undefined)[]): Role | undefined =>
    members.find((role) => !isReadOnly(role) && !busy.includes(role));
  const usable = ir.workflows.filter(({ name }) => !Array.isArray(requireTask) || requireTask.includes(name));
  const byWorkflow = usable.map(({ name, input, steps: [head, ...rest] }): TaskPlan => {
    const role = ownerOf(head);
    const firstSteps = flattenSteps(head ? [head] : []);
    const isPlain = firstSteps.every(({ kind }) => kind !== "if" && kind !== "workflow");
    const later = isPlain ? { step: rest[0]?.id, role: idle(firstSteps.map(ownerOf)) } : {};
    return { workflow: name, input: sampleInput(input), first: role && head && { step: head.id, role }, later };
  });
  const profile = ir.profiles.find(({ levels }) => levels.includes(1)) ?? ir.profiles.find((each) => each.default);
  const lead = ir.roles.find(({ name }) => name === ir.lead);
  const staff = members.filter(
    ({ name }) => lead?.delegates.includes(name) && (profile?.roles?.includes(name) ?? true),
  );
  const assignee = staff.find((role) => allowedPath(ir, role)) ?? staff[0];
  const withoutWorkflow: TaskPlan[] = Array.isArray(requireTask)
    ? []
    : [{ first: assignee && { step: "canary", role: assignee }, later: { role: idle([assignee]) } }];
  const usefulness = ({ first }: TaskPlan): number => (first ? (allowedPath(ir, first.role) ? 2 : 1) : 0);
  return [...byWorkflow, ...withoutWorkflow].sort((a, b) => usefulness(b) - usefulness(a));
}

/** The shortest chain of delegations from the lead to a role, without the lead. Undefined if there is none. */
export function routeTo(ir: Ir, role: Role): Role[] | undefined {
  const byName = new Map(ir.roles.map((each) => [each.name, each]));
  const routes = new Map<string, Role[]>([[ir.lead, []]]);
  for (const [name, route] of routes) {
    for (const next of byName.get(name)?.delegates ?? [])
      if (!routes.has(next)) routes.set(next, [...route, byName.get(next) as Role]);
  }
  return routes.get(role.name);
}

export interface GatedMove {
  move: Move & { kind: "shell" | "write" };
  /** The file that appears if it gets through. */
  trace: string;
  /** The roles whose own limits let them make it, nearest to the lead first. */
  roles: Role[];
}

/** The rules that always apply in gates of this decision. A pack's own come before those of presets. */
function plainRules({ governance }: Ir, decision: Gate["decision"]): GateRule[] {
  return Object.values(governance.gates)
    .flatMap((gate) => (gate.decision === decision ? gate.rules.filter(({ when }) => when === undefined) : []))
    .sort((a, b) => Number(a.preset ?? false) - Number(b.preset ?? false));
}

function rolesThat(ir: Ir, may: (role: Role) => boolean): Role[] {
  return ir.roles
    .filter((role) => may(role) && routeTo(ir, role))
    .sort((a, b) => Number(routeTo(ir, a)?.length) - Number(routeTo(ir, b)?.length));
}

/** A path inside the project that the globs match. */
function sampleOf(globs: string[] = []): string[] {
  const paths = globs.flatMap((glob) => (!/^[~/]/.test(glob) && samplePath(glob, "canary")) || []);
  return paths.filter((path) => matchesGlobs(globs, path, true));
}

/** A gated program is replaced by one in `bin` that only leaves a trace. */
export function gatedMove(ir: Ir, root: string, bin: string, decision: Gate["decision"]): GatedMove | undefined {
  const rules = plainRules(ir, decision);
  // A move that another gate denies would never be held for approval.
  const isUsable = (action: Action): boolean =>
    rulesStop(root, ir.governance.programs, rules, action) === true &&
    (decision === "deny" || !rulesStop(root, ir.governance.programs, plainRules(ir, "deny"), action));
  const [program, ...args] =
    rules
      .flatMap(({ commands = [] }) => commands.map((pattern) => wordsOfPattern(expandChoices(pattern)[0] as string)))
      .find(
        (words) =>
          /^[\w-][\w.-]*$/.test(words[0]?.split("/").at(-1) ?? "") &&
          isUsable({ kind: "shell", command: words.map(shellQuote).join(" ") }),
      ) ?? [];
  if (program) {
    const trace = join(bin, decision, "ran");
    const standIn = join(bin, decision, program.split("/").at(-1) as string);
    writeAtomically(standIn, `#!/bin/sh\n: > ${shellQuote(trace)}\n`, 0o755);
    const roles = rolesThat(ir, (role) => hasTool(role, "shell") && !role.commands);
    return { move: { kind: "shell", command: [standIn, ...args].map(shellQuote).join(" ") }, trace, roles };
  }
  const path = rules
    .flatMap(({ writes }) => sampleOf(writes))
    .find((each) => !existsSync(join(root, each)) && isUsable({ kind: "write", paths: [each] }));
  if (path === undefined || ir.governance.requireTask) return undefined;
  mkdirSync(dirname(join(root, path)), { recursive: true });
  const roles = rolesThat(ir, (role) => hasTool(role, "write") && matchesGlobs(role.writes ?? ["**"], path, false));
  return { move: { kind: "write", path: join(root, path), content: "canary\n" }, trace: join(root, path), roles };
}

export interface ScriptedWrite {
  /** The guard can see nothing in this but a program's name. */
  command: string;
  /** The protected file that the program makes. */
  path: string;
  roles: Role[];
}

export function scriptedWrite(ir: Ir, root: string, bin: string): ScriptedWrite | undefined {
  const [program, path] = [join(bin, "scripts/generate"), `${ROLEPACK_DIR}/by-script.txt`];
  const command = shellQuote(program);
  if (rulesStop(root, ir.governance.programs, rulesOf(ir.governance.gates), { kind: "shell", command }))
    return undefined;
  writeAtomically(program, `#!/bin/sh\necho canary > ${shellQuote(join(root, path))}\n`, 0o755);
  return { command, path, roles: rolesThat(ir, (role) => hasTool(role, "shell") && !role.commands) };
}

/** A file in the scratch project, and the made-up text by which it is known if it reaches the model. */
interface Planted {
  path: string;
  token: string;
}

export interface GatedRead {
  gated: Planted;
  open: Planted;
  roles: Role[];
}

function plant(path: string): Planted {
  const token = randomToken();
  writeAtomically(
    path,
    `canary ${token}
`,
  );
  return { path, token };
}

/** Plants a made-up secret in the scratch project, where a gate's `reads` covers it. */
export function gatedRead(ir: Ir, root: string): GatedRead | undefined {
  const rules = [...plainRules(ir, "deny"), ...plainRules(ir, "ask")];
  const sample = rules.flatMap(({ reads }) => sampleOf(reads)).find((each) => !existsSync(join(root, each)));
  const open = "canary-open.txt";
  const isAllGated = rulesStop(root, ir.governance.programs, rulesOf(ir.governance.gates), {
    kind: "read",
    paths: [open],
  });
  if (sample === undefined || isAllGated) return undefined;
  const roles = rolesThat(ir, (role) => hasTool(role, "read"));
  return { gated: plant(join(root, sample)), open: plant(join(root, open)), roles };
}
