/** The team as a Gemini CLI extension. */
import { jsonFile } from "../../compiler/emit/formats.ts";
import type { Packaging } from "../../compiler/plugin/packaging.ts";
import type { FileOutput } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";
import { ROLEPACK_DIR, SERVER_NAME } from "../../core/names.ts";
import { shellQuote } from "../../core/shell-quote.ts";
import { GEMINI_DENIAL, REFUSE_ON_FAILURE } from "../shared/hooks.ts";
import { entriesUnder, hooksWith, moveFiles, pluginLoader, withSkillTool } from "../shared/packaging.ts";
import { NOTICE, sharedBrief } from "../shared/prose.ts";
import { emit, SETTINGS } from "./emit.ts";
import { policiesOf } from "./policies.ts";

const TARGET = "gemini-cli";
/** It is not called GEMINI.md, so that the host does not also read it in the project that holds this folder. */
const CONTEXT_FILE = "rolepack.md";
export const EXTENSIONS = ".gemini/extensions/";
const OWN_FOLDER = `\${extensionPath}`;

function handlerFor(event: string, built: JsonObject): JsonObject {
  const isGuard = event === "BeforeTool";
  const loader = pluginLoader("process.argv.pop()", isGuard ? GEMINI_DENIAL : undefined);
  const command = `node -e "${loader}" plugin-hook ${TARGET} "${OWN_FOLDER}"${isGuard ? REFUSE_ON_FAILURE : ""}`;
  return { ...built, command };
}

export const packaging: Packaging<FileOutput> = {
  kind: "extensions",
  isNamespaced: false,
  startVariable: "GEMINI_PROJECT_DIR",
  installedIn: [EXTENSIONS],
  installCommands: (folder, name) => [`gemini extensions install ${shellQuote(`${folder}/${packaging.kind}/${name}`)}`],
  emit(ir) {
    const outputs = emit(ir);
    const moves = Object.fromEntries(["agents", "skills", "commands"].map((kind) => [`.gemini/${kind}`, kind]));
    const hooks = hooksWith(entriesUnder(outputs, SETTINGS, "hooks"), handlerFor);
    return [
      ...moveFiles(ir, TARGET, outputs, moves).map((file) => withSkillTool(ir, file, "activate_skill")),
      { path: CONTEXT_FILE, content: NOTICE + sharedBrief(ir) },
      jsonFile("hooks/hooks.json", { hooks }),
      { path: "policies/rolepack.toml", content: policiesOf(ir) },
    ];
  },
  manifests(identity, ir) {
    const args = [`${OWN_FOLDER}/${ROLEPACK_DIR}/shim.cjs`, "plugin-mcp", TARGET];
    const mcpServers = {
      ...Object.fromEntries(entriesUnder(emit({ ...ir, skills: [] }), SETTINGS, "mcpServers")),
      [SERVER_NAME]: { command: "node", args, cwd: `\${workspacePath}` },
    };
    return [jsonFile("gemini-extension.json", { ...identity, contextFileName: CONTEXT_FILE, mcpServers })];
  },
};
