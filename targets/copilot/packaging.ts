/**
 * Copilot installs the Claude-format plugin, but spells tools and hooks in its own way. It prefers a manifest of its own
 * to Claude Code's, so one in the same plugin leads it to its own agents, skills and hooks. The two share `.mcp.json`.
 */
import { jsonFile } from "../../compiler/emit/formats.ts";
import type { Ir } from "../../compiler/ir.ts";
import type { Packaging } from "../../compiler/plugin/packaging.ts";
import type { FileOutput, Output } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";
import { BRIEF_ARGUMENT, pluginName } from "../../core/plugin.ts";
import { shellQuote } from "../../core/shell-quote.ts";
import { REASON } from "../shared/hooks.ts";
import { briefFiles, moveFiles, PLUGIN_ROOT, pluginLoader, withNamespace, withSkillTool } from "../shared/packaging.ts";
import { emit, HOOKS } from "./emit.ts";

const TARGET = "copilot";

const DENIAL = { permissionDecision: "deny", permissionDecisionReason: REASON };

/** A hook for each event that a build has one for, and one that tells the brief. */
function hooksOf(outputs: Output[]): JsonObject {
  const built = outputs.find(({ path }) => path === HOOKS) as FileOutput;
  const { hooks, ...rest } = JSON.parse(String(built.content));
  const handler = (event: string, argument: string): JsonObject => {
    const loader = pluginLoader(`process.env.${PLUGIN_ROOT}`, event === "preToolUse" ? DENIAL : undefined);
    const command = `node -e "${loader}" plugin-hook ${TARGET} ${argument}`;
    return { ...hooks[event][0], bash: command, powershell: command };
  };
  const entries = Object.keys(hooks).map((event) => [
    event,
    [event, ...(event === "sessionStart" ? [`${BRIEF_ARGUMENT}0`] : [])].map((argument) => handler(event, argument)),
  ]);
  return { ...rest, hooks: Object.fromEntries(entries) };
}

/** Takes the plugin's name off the skills that a role is told of. */
function withBareSkills({ name }: Ir, file: FileOutput): FileOutput {
  if (file.content instanceof Uint8Array) return file;
  const bare = (line: string): string => line.replaceAll(`\`${pluginName(name)}:`, "`");
  return { ...file, content: [file.content].flat().map((text) => text.replace(/^Your skills: .*/m, bare)) };
}

export const packaging: Packaging<FileOutput> = {
  kind: "plugins",
  isNamespaced: true,
  hasBareSkills: true,
  startVariable: "COPILOT_PROJECT_DIR",
  installedIn: [".copilot/installed-plugins/"],
  installCommands: (folder, name) => [
    `copilot plugin marketplace add ${shellQuote(folder)}`,
    `copilot plugin install ${name}@${name}`,
  ],
  emit(ir) {
    const moves = { ".github/agents": `${TARGET}/agents`, ".github/skills": `${TARGET}/skills` };
    const outputs = emit(withNamespace(ir));
    return [
      ...moveFiles(ir, TARGET, outputs, moves).map((file) => withBareSkills(ir, withSkillTool(ir, file, "skill"))),
      ...briefFiles(ir, TARGET),
      jsonFile(`${TARGET}/hooks.json`, hooksOf(outputs)),
    ];
  },
  manifests: (identity) => [
    jsonFile(".github/plugin/plugin.json", {
      ...identity,
      agents: `./${TARGET}/agents`,
      skills: `./${TARGET}/skills`,
      hooks: `./${TARGET}/hooks.json`,
    }),
  ],
};
