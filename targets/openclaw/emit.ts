import { GENERATED, jsonFile } from "../../compiler/emit/formats.ts";
import { operationsOf } from "../../compiler/emit/operations.ts";
import { rulesText } from "../../compiler/emit/rules.ts";
import {
  depthOf,
  listedToolsOf,
  modelOf,
  skillFiles,
  skillsHeldBy,
  summaryOf,
  workStepsOf,
} from "../../compiler/emit/team.ts";
import type { Ir, McpServer, Role } from "../../compiler/ir.ts";
import type { BuiltRole, FileOutput, Output } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { OPERATION_NAMES } from "../../runtime-shim/index.ts";
import * as templates from "../../templates/index.ts";
import { commandSkills } from "../shared/commands.ts";
import { NOTICE, rolePrompt } from "../shared/prose.ts";
import { plainEntry, serversFor } from "../shared/servers.ts";

export const MAX_DEPTH = 5;
const TARGET = "openclaw";
export const FOLDER = `${ROLEPACK_DIR}/${TARGET}`;
/** OpenClaw wants absolute paths and a build has none, so `install` fills this in. */
export const PROJECT = `\${ROLEPACK_PROJECT}`;
/** Past this, the host cuts the middle out of a prompt file. */
const DEFAULT_PROMPT_CAP = 20_000;

const PERSONA = ["IDENTITY.md", "SOUL.md", "USER.md"];

const NATIVE_TOOLS: Record<string, string[]> = {
  read: ["read", "ls"],
  write: ["write", "edit", "apply_patch"],
  shell: ["exec", "process"],
  web: ["web_fetch", "web_search"],
};

function nativeTools(tool: string): string[] {
  const [server, name = "*"] = tool.replace(/^mcp:/, "").split("/");
  return NATIVE_TOOLS[tool] ?? [`${server}__${name}`];
}

function childrenOf(ir: Ir, role: Role): string[] {
  const owners = role.name === ir.lead ? workStepsOf(ir).map((step) => step.role) : [];
  return [...new Set([...role.delegates, ...owners])].filter((name) => name !== ir.lead);
}

/** A child inherits its parent's tool list, so only a role that starts nobody can have one. */
export function hasNativeTools(ir: Ir, role: Role): boolean {
  return listedToolsOf(ir, role) !== undefined && role.name !== ir.lead && role.delegates.length === 0;
}

function agentOf(ir: Ir, role: Role): { id: string; entry: object; files: FileOutput[] } {
  const id = ir.prefix + role.name;
  const workspace = `${FOLDER}/workspaces/${id}`;
  // A spawned agent is given its AGENTS.md and no other file.
  const prompt = [NOTICE, ...rolePrompt(ir, role), rulesText(ir)];
  const cap = prompt.reduce((length, piece) => length + piece.length, 0) + 1000;
  const entry = {
    name: role.title ?? id,
    description: summaryOf(role),
    workspace: `${PROJECT}/${workspace}`,
    cwd: PROJECT,
    model: modelOf(ir, role, TARGET),
    subagents: { allowAgents: childrenOf(ir, role).map((name) => ir.prefix + name), requireAgentId: true },
    tools: hasNativeTools(ir, role)
      ? { allow: [...(listedToolsOf(ir, role) ?? []).flatMap(nativeTools), ...operationsOf(ir, role)] }
      : undefined,
    ...(cap > DEFAULT_PROMPT_CAP && { bootstrapMaxChars: cap, bootstrapTotalMaxChars: cap + 2 * DEFAULT_PROMPT_CAP }),
    ...role.targets[TARGET],
  };
  // In a workspace that lacks these, the host has the agent spend its first chat on choosing a name and a character.
  const persona = (role.name === ir.lead ? PERSONA : []).map((name) => ({
    path: `${workspace}/${name}`,
    content: `${NOTICE}See AGENTS.md.\n`,
  }));
  const skills = skillsHeldBy(ir, role).flatMap((skill) => skillFiles(ir, `${workspace}/skills`, skill));
  const commands = role.name === ir.lead ? commandSkills(ir, `${workspace}/skills`) : [];
  return {
    id,
    entry,
    files: [{ path: `${workspace}/AGENTS.md`, content: prompt }, ...persona, ...skills, ...commands],
  };
}

export function builtRole(ir: Ir, role: Role): BuiltRole {
  const { model, tools } = agentOf(ir, role).entry as { model?: string; tools?: { allow: string[] } };
  return { model, tools: tools?.allow };
}

function serverOf(server: McpServer): JsonObject {
  const reached: JsonObject =
    server.type === "stdio" ? { cwd: PROJECT } : { transport: server.type === "sse" ? "sse" : "streamable-http" };
  return { ...plainEntry(server), ...reached };
}

/** The host would fill in a `${NAME}` in a description from its environment, and stop if there is none. */
function asText(entry: object): object {
  const protect = (key: string, value: unknown): unknown =>
    typeof value === "string" && key !== "workspace" && key !== "cwd"
      ? value.replace(/\$(?=\{[A-Z_][A-Z0-9_]*(?::-[^}]*)?\})/g, "$$$$")
      : value;
  return JSON.parse(JSON.stringify(entry, protect));
}

export function emit(ir: Ir): Output[] {
  const agents = ir.roles.map((role) => agentOf(ir, role));
  const plugin = templates.openclawPlugin({
    generated: GENERATED,
    agents: JSON.stringify(agents.map(({ id }) => id)),
  });
  return [
    ...agents.flatMap(({ files }) => files),
    {
      path: `${FOLDER}/workspaces/.gitignore`,
      content: `# ${GENERATED}\n# The host adds files of its own to a workspace.\n/*/*\n!/*/AGENTS.md\n!/*/skills\n${PERSONA.map((name) => `!/${ir.prefix}${ir.lead}/${name}\n`).join("")}`,
    },
    jsonFile(`${FOLDER}/team.json`, {
      agents: {
        ownership: "explicit",
        defaults: { subagents: { maxSpawnDepth: Math.min(MAX_DEPTH, Math.max(1, depthOf(ir))) } },
        entries: Object.fromEntries(agents.map(({ id, entry }) => [id, asText(entry)])),
      },
      ...(ir.mcp.length > 0 && { mcp: { servers: serversFor(ir, TARGET, serverOf) } }),
      plugins: {
        load: { paths: [`${PROJECT}/${FOLDER}/plugin`] },
        entries: { rolepack: { enabled: true, hooks: { allowConversationAccess: true } } },
      },
    }),
    jsonFile(`${FOLDER}/plugin/package.json`, {
      name: "rolepack-plugin",
      version: "1.0.0",
      private: true,
      type: "module",
      openclaw: { extensions: ["./index.mjs"] },
    }),
    jsonFile(`${FOLDER}/plugin/openclaw.plugin.json`, {
      id: "rolepack",
      name: "rolepack",
      activation: { onStartup: true },
      contracts: { tools: OPERATION_NAMES },
      configSchema: { type: "object", additionalProperties: false },
    }),
    { path: `${FOLDER}/plugin/index.mjs`, content: plugin },
  ];
}
