/** From files as written to the IR: defaults filled in, notations made uniform, and every name resolved. */

import { relativeInside } from "../../core/paths.ts";
import type { Report } from "../diagnostics/report.ts";
import type { Ir, Rule, Skill } from "../ir.ts";
import type { Document, LoadedPack } from "../load/pack.ts";
import type { Presets } from "../load/presets.ts";
import type { Located } from "../load/source.ts";
import type { RawConfig } from "../schema/config.ts";
import type { RawRole } from "../schema/role.ts";
import type { Models } from "../schema/values.ts";
import type { Target } from "../target.ts";
import { lowerChecks } from "./checks.ts";
import { lowerCommands } from "./commands.ts";
import { lowerGates, type WrittenRule } from "./gates.ts";
import { lowerGovernance, lowerProfiles } from "./governance.ts";
import { lowerMcp } from "./mcp.ts";
import { indexById } from "./names.ts";
import { lowerRoles } from "./roles.ts";
import { Scope } from "./scope.ts";
import { readOnlyToolsOf } from "./tools.ts";
import { lowerUnattended } from "./unattended.ts";
import { globsOf, itemsOf } from "./values.ts";
import { lowerWorkflow } from "./workflows.ts";

/** A pack may name models for hosts that this version does not know, so only known targets vet theirs. */
function lowerModels(sources: Located<{ models?: Models }>[], targets: Target[], report: Report): Models {
  const models = new Map<string, Record<string, string>>();
  for (const { value, ref } of sources) {
    for (const [category, routes] of Object.entries(value.models ?? {})) {
      const usable = Object.entries(routes).filter(([target, model]) => {
        const isUsable = targets.find(({ name }) => name === target)?.acceptsModel(model) ?? true;
        if (!isUsable) report.add("model-foreign", ref.at("models", category, target), { model, target });
        return isUsable;
      });
      models.set(category, { ...models.get(category), ...Object.fromEntries(usable) });
    }
  }
  return Object.fromEntries(models);
}

export const PACK_PARTS = [
  "pack.yaml",
  "pack.yml",
  "governance.yaml",
  "governance.yml",
  "roles",
  "workflows",
  "skills",
  "rules",
  "commands",
];

function foldersInProject(root: string, packs: LoadedPack[]): string[] {
  return packs
    .flatMap(({ folder }) => relativeInside(root, folder) ?? [])
    .filter((path) => !/(?:^|\/)node_modules\//.test(path));
}

/** A pack at the project's root shares it with the work, so only its own parts are frozen. */
function sourcePaths(root: string, config: string, packs: LoadedPack[]): string[] {
  const inside = foldersInProject(root, packs);
  // Many programs keep source code in a folder of this name.
  const hasCommands = packs.some(({ folder, commands }) => folder === root && commands.length > 0);
  const parts = PACK_PARTS.filter((part) => part !== "commands" || hasCommands);
  return [...(config === "package.json" ? [] : [config]), ...inside.flatMap((path) => (path === "" ? parts : path))];
}

export interface Inputs {
  root: string;
  config: Located<RawConfig>;
  packs: LoadedPack[];
  presets: Presets;
  targets: Target[];
}

/** Packs that hold governance alone still need somebody to govern: the main agent, with no limits of its own. */
function leadWithoutTeam({ ref }: Located<unknown>): Document<RawRole> {
  return { value: { description: "The main agent." }, ref, stem: "lead", body: "" };
}

export function lower(
  { root, config, packs, presets, targets }: Inputs,
  report: Report,
): { ir: Ir; scope: Scope; gateRules: WrittenRule[] } {
  const manifests = packs.map(({ manifest }) => manifest);
  const manifest = manifests.at(-1) as (typeof manifests)[number];
  const governances = packs.flatMap(({ governance }) => governance ?? []);
  const hasNoTeam =
    governances.length > 0 && packs.every((pack) => pack.roles.length === 0 && !pack.manifest.value.lead);
  const roles = indexById(hasNoTeam ? [[leadWithoutTeam(manifest)]] : packs.map((pack) => pack.roles), "role", report);
  const skills = indexById(
    packs.map((pack) => pack.skills),
    "skill",
    report,
  );
  const rules = indexById(
    packs.map((pack) => pack.rules),
    "rule",
    report,
  );
  const workflows = indexById(
    packs.map((pack) => pack.workflows),
    "workflow",
    report,
  );
  const models = lowerModels([...manifests, config], targets, report);
  const { gates, written } = lowerGates(packs, presets, report);
  const gate = Object.keys(gates);
  const scope = new Scope(
    { role: roles.keys(), skill: skills.keys(), workflow: workflows.keys(), model: Object.keys(models), gate },
    targets,
    report,
  );

  const namesLead = manifests.findLast(({ value }) => value.lead !== undefined);
  if (!namesLead && !hasNoTeam && !manifest.unreadable) report.add("key-missing", manifest.ref, { key: "lead" });
  const lead = namesLead
    ? scope.resolve("role", namesLead.value.lead as string, namesLead.ref.at("lead"))
    : hasNoTeam
      ? "lead"
      : "";
  const checks = lowerChecks(config, report);
  const { prefix, enforce = "block", sandbox } = config.value;
  const used = itemsOf(config.value.targets).flatMap(
    (name, index) => scope.target(name, config.ref.at("targets", index))?.name ?? [],
  );
  const basePackOf = new Map<unknown, string | undefined>(
    packs.slice(0, -1).flatMap((pack) => pack.roles.map((role) => [role, pack.manifest.value.name] as const)),
  );
  const ir: Ir = {
    name: manifest.value.name ?? "",
    version: String(manifest.value.version),
    description: manifest.value.description?.trim() ?? "",
    lead,
    roles: lowerRoles(roles, lead, scope).map((role) =>
      Object.assign(role, { pack: basePackOf.get(roles.get(role.name)) }),
    ),
    skills: [...skills].map(([name, { value, ref, body, files }]): Skill => {
      const { name: _name, description = "", ...fields } = value;
      return scope.remember(
        { name, description: description.trim(), fields: fields as Skill["fields"], body, files },
        ref,
      );
    }),
    rules: [...rules].map(([name, { value, ref, body }]): Rule => {
      const globs = globsOf(value.globs, ref.at("globs"), report);
      return scope.remember({ name, description: value.description?.trim(), globs, body }, ref);
    }),
    commands: lowerCommands(packs, scope),
    workflows: [...workflows].map(([name, document]) => lowerWorkflow(name, document, { scope, lead, checks })),
    governance: lowerGovernance(governances, gates, scope),
    profiles: lowerProfiles(manifests, scope),
    sections: itemsOf(manifests.findLast(({ value }) => value.sections)?.value.sections),
    models,
    unattended: lowerUnattended(config, [...Object.keys(models), ...roles.keys()], used, scope),
    targets: [...new Set(used)],
    prefix: prefix === undefined ? "" : prefix.replace(/-?$/, "-"),
    enforce,
    sandbox: typeof sandbox === "boolean" ? (sandbox ? "on" : "off") : sandbox,
    checks,
    mcp: lowerMcp(config, scope),
    readOnlyTools: readOnlyToolsOf(config.value.readOnlyTools, config.ref.at("readOnlyTools"), report),
    sources: sourcePaths(root, config.ref.file, packs),
    packFolder: foldersInProject(root, packs.slice(-1))[0],
  };
  return { ir, scope, gateRules: written };
}
