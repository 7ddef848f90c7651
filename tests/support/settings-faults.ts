/** Edits to a built project's settings after which the real host runs no hook, no MCP server, or not at all. */
import { builtProject } from "./project.ts";

export const COMMA = (text) => text.replace(/\s*\}\s*$/, ",\n}\n");
export const COMMENT = (text) => text.replace("{", "{ // Mine.\n");
export const BOM = (text) => `\uFEFF${text}`;
export const adding = (member) => (text) => text.replace("{", `{${member},`);
const addingHook = (handler) => (text) => text.replace('"Stop": [', `"Stop": [{ "hooks": [${handler}] },`);

/** The target, the file, what the message says, and the edit. */
export const FAULTS = [
  ["claude-code", ".claude/settings.json", "trailing comma", COMMA],
  ["claude-code", ".claude/settings.json", "comment", COMMENT],
  ["claude-code", ".claude/settings.json", "`model`", adding('"model": 5')],
  ["claude-code", ".claude/settings.json", "`env`", adding('"env": "A=1"')],
  ["claude-code", ".claude/settings.json", "`sandbox.enabled`", adding('"sandbox": { "enabled": "yes" }')],
  ["claude-code", ".claude/settings.local.json", "disableAllHooks", () => '{ "disableAllHooks": true }'],
  ["claude-code", ".mcp.json", "comment", COMMENT],
  ["codex", ".codex/hooks.json", "byte order mark", BOM],
  ["codex", ".codex/hooks.json", "`$schema`", adding('"$schema": "x"')],
  ["codex", ".codex/hooks.json", "`hooks` twice", adding('"hooks": {}')],
  ["codex", ".codex/hooks.json", "timeout`", addingHook('{ "type": "command", "command": "make", "timeout": "3" }')],
  ["codex", ".codex/config.toml", "switches hooks off", (text) => `[features]\ncodex_hooks = false\n${text}`],
  ["gemini-cli", ".gemini/settings.json", "hooks off", adding('"hooksConfig": { "enabled": "false" }')],
  ["gemini-cli", ".gemini/settings.json", "trailing comma", COMMA],
  ["copilot", ".claude/settings.json", "disableAllHooks", () => '{ "disableAllHooks": true }'],
  ["copilot", ".mcp.json", "byte order mark", BOM],
  ["qwen-code", ".qwen/settings.json", "trailing comma", COMMA],
  ["qwen-code", ".qwen/settings.json", "disableAllHooks", adding('"disableAllHooks": true')],
  ["opencode", ".opencode/opencode.json", "`model`", adding('"model": 5')],
];

export function builtWith(target, file, edit) {
  const project = builtProject("ship", { "rolepack.config.yaml": `pack: ./team\ntargets: [${target}]\n` });
  return project.write(file, edit(project.has(file) ? project.read(file) : ""));
}
