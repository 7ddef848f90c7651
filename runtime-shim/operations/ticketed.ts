/** An operation that reaches the MCP server is carried out as whoever the hook saw calling it. */
import { PROJECT_ARGUMENT } from "../../core/plugin.ts";
import { refuse } from "../../core/refusal.ts";
import { perform, replyText } from "../hook/engine.lazy.ts";
import { redeemTicket } from "../journal/tickets.ts";
import type { Project } from "../project.ts";

export interface ServedCall {
  name: string;
  arguments?: Record<string, unknown>;
  _meta?: Record<string, unknown>;
}

const NO_PROJECT_HOOKS = [
  "The host may have started in a subfolder or an untrusted folder, or with hooks switched off.",
  "tell the user to run `rolepack build` in this checkout, and to restart the host at the project's root.",
] as const;
const NO_PLUGIN_HOOKS = [
  "The host may have hooks switched off, or the plugin may be damaged.",
  "tell the user to switch hooks on or install the plugin again, and to restart the host.",
] as const;

/** `projectFor` gives the project as the host that left the ticket sees it. */
export function performTicketed(
  project: Project,
  { name, arguments: given = {}, _meta: meta = {} }: ServedCall,
  projectFor: (host: string) => Project = () => project,
): string {
  const { [PROJECT_ARGUMENT]: _project, ...args } = given;
  const call = Object.values(project.policy.hosts)
    .map(({ mcpCallKey = "" }) => meta[mcpCallKey])
    .find(Boolean);
  const ticket = redeemTicket(project, name, args, typeof call === "string" ? call : undefined);
  if (!ticket) {
    const [cause, next] = project.plugin ? NO_PLUGIN_HOOKS : NO_PROJECT_HOOKS;
    const problem = "The hooks are not running, so nothing is enforced here and no operation can tell who calls it.";
    refuse("hooks-off", `${problem} ${cause}`, next);
  }
  const { caller, cwd, host } = ticket;
  return replyText(perform({ project: projectFor(host), caller, cwd, host }, name, args));
}
