import type { Ir } from "../../compiler/ir.ts";
import type { Output } from "../../compiler/target.ts";
import { HOME } from "../../runtime-shim/project.ts";
import { NOTICE, rolePrompt, sharedBrief, skillFolder } from "../shared/prose.ts";

export function emit(ir: Ir): Output[] {
  return [
    ...ir.roles.map((role) => ({
      path: `${HOME}/generic/roles/${role.name}.md`,
      content: [NOTICE, ...rolePrompt(ir, role)],
    })),
    ...skillFolder(ir, ".agents/skills"),
    { path: "AGENTS.md", block: sharedBrief(ir) },
  ];
}
