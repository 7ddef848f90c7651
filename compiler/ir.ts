/** A checked pack with its project's settings applied. Plain data: emitters need nothing else. */

import type { JsonObject } from "../core/json.ts";
import type { Governance, Profile, RolePolicy, Workflow } from "../core/policy.ts";

export interface Role extends RolePolicy {
  name: string;
  title?: string;
  description: string;
  doNotUseWhen?: string;
  source?: string;
  /** The pack that it came from, if that is not the project's own. */
  pack?: string;
  /** Every role but the lead has one. */
  reportsTo?: string;
  skills: string[];
  /** Extra fields by target, each one accepted by that target. */
  targets: Record<string, JsonObject>;
  body: string;
}

export interface Skill {
  name: string;
  description: string;
  /** The rest of its front matter. */
  fields: JsonObject;
  body: string;
  files: { path: string; base64: string; executable: boolean }[];
}

export interface Rule {
  name: string;
  description?: string;
  globs: string[];
  body: string;
}

/** A prompt that a human starts from the chat. */
export interface Command {
  /** Its path under `commands/`, as in `git/commit`. */
  name: string;
  description: string;
  hint?: string;
  allowedTools: string[];
  isHumanOnly: boolean;
  /** Extra fields by target. */
  targets: Record<string, JsonObject>;
  /** `$ARGUMENTS` stands for all that was typed after the name, and `$1` for its first word. */
  body: string;
}

/** In any of its texts, `${NAME}` and `${NAME:-default}` stand for a variable of the user's environment. */
export type McpServer = { name: string; targets: Record<string, JsonObject> } & (
  | { type: "stdio"; command: string; args: string[]; env: Record<string, string> }
  | { type: "http" | "sse"; url: string; headers: Record<string, string> }
);

export interface Trigger {
  cron?: string;
  at?: string;
  files?: string;
  timezone?: string;
  input?: JsonObject;
}

export interface PackWorkflow extends Workflow {
  triggers: Trigger[];
}

/** Either a model API, or a host's headless command. */
export interface Provider {
  api?: "openai" | "anthropic" | "gemini";
  host?: string;
  baseUrl?: string;
  model?: string;
  /** The name of the variable that holds the key. */
  keyEnv?: string;
  maxOutputTokens?: number;
  contextTokens?: number;
}

/** The config's settings for unattended runs. A pack has no say in them. */
export interface Unattended {
  providers: Record<string, Provider>;
  /** A model category, a role or `default`, to a provider. */
  routes: Record<string, string>;
  stepMs: number;
  silenceMs: number;
  notify?: string | string[];
}

export interface Ir {
  name: string;
  version: string;
  description: string;
  lead: string;
  roles: Role[];
  skills: Skill[];
  rules: Rule[];
  commands: Command[];
  workflows: PackWorkflow[];
  governance: Governance;
  profiles: Profile[];
  sections: string[];
  /** Category, then target, to model. */
  models: Record<string, Record<string, string>>;
  unattended: Unattended;
  targets: string[];
  prefix: string;
  enforce: "block" | "warn";
  /** Absent means on in unattended runs, and left to the user in chats. */
  sandbox?: "on" | "off";
  /** The project's own commands, by name. */
  checks: Record<string, string>;
  /** The config's MCP servers, without rolepack's own. */
  mcp: McpServer[];
  /** The MCP tools that count as `read`. */
  readOnlyTools: string[];
  /** The config file and the pack's folders, where they are inside the project. */
  sources: string[];
  /** The pack's own folder, if it is the project's to change. */
  packFolder?: string;
}
