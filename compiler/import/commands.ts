/** From a host's chat command to a pack's. */
import type { JsonObject } from "../../core/json.ts";
import type { Report } from "../diagnostics/report.ts";
import { toCommandName } from "../lower/commands.ts";
import { SHELL_OUTPUT } from "../placeholders.ts";
import { COMMAND_SCHEMA } from "../schema/command.ts";
import type { Target } from "../target.ts";
import type { Draft } from "./drafts.ts";
import { mapIn } from "./fields.ts";
import type { CommandText, Drop } from "./limits.ts";
import { type Found, foldersIn } from "./source.ts";

/** Keys that say nothing about how a command runs. */
const IDLE_KEYS = ["name", "targets"];

/** On its own host this was only text, and another host would run it. */
export function withoutShell({ fields, body }: CommandText): CommandText {
  return { fields, body: body.replace(SHELL_OUTPUT, "! `$1`") };
}

export function commandFrom(source: Found, targets: Target[], report: Report): Draft {
  const { document, path, inner = "" } = source;
  const format =
    (source.host?.importer?.keys.length ? source.host : undefined) ??
    targets.find(({ importer }) => importer?.command && importer.endings?.test(path)) ??
    (targets[0] as Target);
  const drop: Drop = (key, what) => report.add("import-dropped", document.at(key), { what });
  const { fields, body } = (format.importer?.command ?? withoutShell)(document, drop);
  const [shared, own]: [JsonObject, JsonObject] = [{}, {}];
  for (const [key, value] of Object.entries(fields)) {
    if (value === null || value === "" || IDLE_KEYS.includes(key)) continue;
    if (COMMAND_SCHEMA.safeParse({ [key]: value }).success) shared[key] = value;
    else if (key in COMMAND_SCHEMA.shape || !format.importer?.keepsCommandFields) drop(key, `\`${key}\``);
    else own[key] = value;
  }
  for (const key of Object.keys(own))
    report.add("import-host-only", document.at(key), { what: `The command's \`${key}\``, target: format.name });
  const hasOwn = Object.keys(own).length > 0 || format.name in mapIn(fields.targets);
  const name = [...foldersIn(inner), document.stem].join("/");
  return {
    kind: "command",
    source,
    name,
    wanted: toCommandName(name),
    fields: { ...shared, ...(hasOwn && { targets: { [format.name]: own } }) },
    body,
    assets: [],
  };
}
