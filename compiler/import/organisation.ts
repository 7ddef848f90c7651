/** OpenOPC's organisation files, each of which holds a whole tree of roles. */
import { dirname, join } from "node:path";
import type { Json, JsonObject } from "../../core/json.ts";
import type { Report } from "../diagnostics/report.ts";
import { readUtf8 } from "../load/files.ts";
import type { Agent } from "./agents.ts";
import { promptIn } from "./documents.ts";
import { listIn, mapIn, textIn } from "./fields.ts";
import type { Ledger } from "./ledger.ts";
import { type Drop, limitsFromList } from "./limits.ts";
import type { Found } from "./source.ts";

export const ORGANISATION_KIND = "opc_org_architecture";
/** The human at the top. */
const OWNER = "owner";

const TOOLS: [string | null, RegExp][] = [
  ["read", /^(?:file_read|file_search|list_dir|grep|glob)$/],
  ["write", /^(?:file_write|file_edit|apply_patch)$/],
  ["shell", /^shell_exec$/],
  ["web", /^web_(?:search|fetch)$/],
  [null, /^(?:todo_\w+|send_dm|agent_\w+|delegate_work|ask_peer\w*|inbox)$/],
];
const NOT_CARRIED = ["employees", "escalation_rules", "runtime_policies", "teams", "talent_templates"];

function isFilled(value: Json | undefined): boolean {
  return value !== null && typeof value === "object" ? Object.keys(value).length > 0 : Boolean(value);
}

/** An item of `prompt_refs` is a sentence, or the path of a file that holds the prompt. */
function promptText(item: string, base: string, drop: Drop): string {
  if (!/^\S+\.(?:md|txt)$/.test(item)) return item;
  const text = promptIn(base, join(base, item)) ?? promptIn(base, join(base, ".opc", item));
  if (text === undefined) drop("prompt_refs", `The prompt \`${item}\`, which is not there,`);
  return text ?? "";
}

export function readOrganisation(source: Found, base: string, report: Report): Agent[] {
  const { document } = source;
  const roles = [document.fields.roles ?? []].flat().map(mapIn);
  const managerOf = (role: JsonObject): string | undefined => textIn(role.reports_to);
  const tops = roles.filter((role) => (managerOf(role) ?? OWNER) === OWNER).map(({ id }) => textIn(id));
  const lead =
    textIn(mapIn(document.fields.company).final_decider_role_id) ?? (tops.length === 1 ? tops[0] : undefined);
  for (const key of NOT_CARRIED.filter((each) => isFilled(document.fields[each])))
    report.add("import-dropped", document.at(key), { what: `\`${key}\`` });
  if (roles.length === 0) report.add("import-skipped", document.at("roles"), { reason: "it has no `roles`" });

  return roles.flatMap((role, index): Agent | [] => {
    const at = (key: string): ReturnType<typeof document.at> => document.at(`roles.${index}.${key}`);
    const drop: Drop = (key, what) => report.add("import-dropped", at(key), { what });
    const name = textIn(role.id) ?? textIn(role.name);
    if (!name) {
      drop("id", "A role with no `id`");
      return [];
    }
    const title = textIn(role.name) ?? name;
    const description = textIn(role.responsibility) ?? title;
    const prompts = listIn(role.prompt_refs).map((item) => promptText(item, base, drop));
    const tools = listIn(role.tools);
    const manager = managerOf(role);
    return {
      // An empty list of tools means the usual ones there.
      ...(tools.length > 0 && limitsFromList(tools, (tool) => TOOLS.find(([, like]) => like.test(tool))?.[0], drop)),
      document: { ...document, at },
      sources: [source],
      name,
      title,
      description,
      aliases: [],
      isMain: name === lead,
      manager: manager === OWNER ? undefined : manager,
      // The lead has to reach the other roles that report to the human.
      delegates: role.can_spawn
        ? [...listIn(role.can_spawn), ...(name === lead ? listIn(tops as Json) : [])]
        : undefined,
      skills: listIn(role.skill_refs),
      body: `${[description, ...prompts].filter(Boolean).join("\n\n").trimEnd()}\n`,
    };
  });
}

/** One organisation runs at a time. The index beside their folder names it, and otherwise the first is taken. */
export function activeOrganisation(all: Found[], ledger: Ledger): Found[] {
  const active =
    all.find(({ path, document }) =>
      ["company_index.yaml", "org_index.yaml"].some((name) => {
        const text = readUtf8(join(dirname(dirname(path)), name));
        const id = typeof text === "string" && /^active_organization_id:\s*["']?([\w-]+)/m.exec(text)?.[1];
        return id === document.fields.organization_id;
      }),
    ) ?? all[0];
  for (const other of all) if (other !== active) ledger.left(other.shown, "otherOrganisation");
  return active ? [active] : [];
}
