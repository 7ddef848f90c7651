/** Names on which a build and the shim that it writes must agree. */

/** The folder of a project that holds the shim, its policy and its state. */
export const ROLEPACK_DIR = ".rolepack";

/** The MCP server that offers the operations. */
export const SERVER_NAME = "rolepack";

/** The chat commands that only a human may give. */
export const HUMAN_COMMANDS = ["approve", "reject", "answer", "task"];

/** In an unattended run, this tells the hooks which role the host's main agent plays, and for which call. */
export const STEP_VARIABLE = "ROLEPACK_STEP";

/** The names of the variables that the host needs, and the role's shell must not see. */
export const HIDDEN_VARIABLE = "ROLEPACK_HIDDEN";

/** The argument that an adapter gets when its host has run another host's hook. */
export const BORROWED = "borrowed";

/** Where a build puts the lead's brief for a host whose main agent shares its instructions with every other agent. */
export function leadBriefPath(host: string): string {
  return `${ROLEPACK_DIR}/${host}/lead.md`;
}

/** The journal's stream for gates and refusals that belong to no task. It is a folder in the state folder. */
export const PROJECT_STREAM = "project";
