import type { Ir } from "../../compiler/ir.ts";
import type { Output } from "../../compiler/target.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { commandSkills } from "../shared/commands.ts";
import { NOTICE, rolePrompt, sharedBrief, skillFolder } from "../shared/prose.ts";

export function emit(ir: Ir): Output[] {
  return [
    ...ir.roles.map((role) => ({
      path: `${ROLEPACK_DIR}/generic/roles/${role.name}.md`,
      content: [NOTICE, ...rolePrompt(ir, role)],
    })),
    ...skillFolder(ir, ".agents/skills"),
    ...commandSkills(ir, ".agents/skills"),
    { path: "AGENTS.md", block: sharedBrief(ir) },
  ];
}
