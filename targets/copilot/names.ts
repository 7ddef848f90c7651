/** A built-in agent wins over a project's agent of the same name, so such a role is emitted with a suffix. */
const BUILT_IN = "explore|task|general-purpose|code-review|research|security-review|rubber-duck";

export function agentName(role: string): string {
  return role.replace(new RegExp(`^(?:${BUILT_IN})$`), "$&_role");
}

export function roleName(agent: string): string {
  return agent.replace(new RegExp(`(?<=^(?:${BUILT_IN}))_role$`), "");
}
