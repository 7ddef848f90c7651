/** Turns what a host's emitter writes into a project into the files of a plugin. */
import { GENERATED } from "../../compiler/emit/formats.ts";
import { rulesText } from "../../compiler/emit/rules.ts";
import type { Ir } from "../../compiler/ir.ts";
import type { Entry, FileOutput, Output } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";
import { leadBriefPath } from "../../core/names.ts";
import { briefPath, pluginName } from "../../core/plugin.ts";
import { REASON, RUN_SHIM } from "./hooks.ts";
import { teamBrief } from "./prose.ts";

/** The same team, with its agents and skills called `PLUGIN:NAME` in every text. */
export function withNamespace(ir: Ir): Ir {
  // Emitters remember a role's texts by the role, so these have to be other objects.
  return { ...ir, prefix: `${pluginName(ir.name)}:${ir.prefix}`, roles: ir.roles.map((role) => ({ ...role })) };
}

/** Changes a generated file's front matter. A user's own file, such as a skill's script, is bytes and stays as it is. */
export function editFrontMatter(file: FileOutput, edit: (text: string) => string): FileOutput {
  if (file.content instanceof Uint8Array) return file;
  const [first = "", ...rest] = [file.content].flat();
  return first.startsWith(`---\n# ${GENERATED}\n`)
    ? { ...file, content: [first.replace(/^---\n.*?\n---\n/s, edit), ...rest] }
    : file;
}

/**
 * The emitted files below each key of `moves`, put below its value, and the lead's brief. The host adds the plugin's
 * name to an agent's or a skill's by itself, so that is taken off again.
 */
export function moveFiles(ir: Ir, host: string, outputs: Output[], moves: Record<string, string>): FileOutput[] {
  const namespace = `${pluginName(ir.name)}:`;
  return outputs.flatMap((file) => {
    if (!("content" in file)) return [];
    if (file.path === leadBriefPath(host)) return file;
    const [from, to] = Object.entries(moves).find(([folder]) => file.path.startsWith(`${folder}/`)) ?? [];
    if (from === undefined) return [];
    const path = to + file.path.slice(from.length).replace(`/${namespace}`, "/");
    // Without the namespace, a name such as `123` would be read as a number.
    const bareName = (text: string): string =>
      text.replace(new RegExp(`^name: "?${namespace}(.*?)"?$`, "m"), 'name: "$1"');
    return editFrontMatter({ ...file, path }, bareName);
  });
}

/** In a project an agent can read a skill's file. In a plugin it has only the host's `tool` for loading one. */
export function withSkillTool({ skills }: Ir, file: FileOutput, tool: string): FileOutput {
  if (skills.length === 0 || !/^(?:[a-z-]+\/)?agents\//.test(file.path)) return file;
  const entry = `  - ${tool}\n`;
  return editFrontMatter(file, (text) => (text.includes(entry) ? text : text.replace(/^tools:\n/m, `$&${entry}`)));
}

/** The entries that the emitter wants under `key` in the shared file `path`, by the key that follows. */
export function entriesUnder(outputs: Output[], path: string, key: string): [name: string, value: JsonObject][] {
  return outputs
    .flatMap((output): Entry[] => (output.path === path && "entries" in output ? output.entries : []))
    .flatMap(({ at: [first, name], value }) => (first === key && name ? [[name, value as JsonObject]] : []));
}

/** The emitter's hooks, with their events and matchers, and each with the handler that `handlerFor` gives. */
export function hooksWith(
  entries: [event: string, value: JsonObject][],
  handlerFor: (event: string, built: JsonObject) => JsonObject,
): Record<string, JsonObject[]> {
  const hooks: Record<string, JsonObject[]> = {};
  for (const [event, entry] of entries) {
    const handlers = (entry.hooks as JsonObject[]).map((built) => handlerFor(event, built));
    hooks[event] = [...(hooks[event] ?? []), { ...entry, hooks: handlers }];
  }
  return hooks;
}

/** No host loads instructions from a Claude-format plugin, so hooks tell the brief, in parts of at most `chars`. */
export function briefFiles(ir: Ir, host: string, chars = Number.POSITIVE_INFINITY): FileOutput[] {
  const parts = [""];
  for (const line of (teamBrief(ir) + rulesText(ir)).match(/[^\n]{1,2000}\n*/gu) ?? []) {
    if (`${parts.at(-1)}${line}`.length > chars) parts.push("");
    parts[parts.length - 1] += line;
  }
  return parts.map((content, part) => ({ path: briefPath(host, part), content }));
}

/**
 * A program for `node -e` that starts the plugin's shim. `folder` is an expression for the plugin's folder, and `denial`
 * is what the host must be told if the shim cannot answer. It holds no character that a shell would touch in double quotes.
 */
export function pluginLoader(folder: string, denial?: JsonObject): string {
  const repair =
    "rolepack: [cannot-decide] The shim in the plugin is missing, broken or stuck. Next: ask the user to install the plugin again.";
  const answer = JSON.stringify(denial)?.replaceAll(`"${REASON}"`, "m").replaceAll('"', "'");
  return [
    `const p=require('path'),f=require('fs'),d=${folder};`,
    RUN_SHIM,
    `catch(e){const m='${repair}';f.writeSync(2,m);`,
    answer ? `f.writeSync(1,JSON.stringify(${answer}));process.exit(2)}` : "process.exit(1)}",
  ].join("");
}

/** Claude Code and Copilot both fill this in, in a plugin's `.mcp.json`. */
export const PLUGIN_ROOT = "CLAUDE_PLUGIN_ROOT";
