/** Imports skills and rules. */
import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { JsonObject } from "../../core/json.ts";
import { Report } from "../diagnostics/report.ts";
import { nameFrom, readBytes } from "../load/files.ts";
import { globsOf, itemsOf } from "../lower/values.ts";
import { SKILL_SCHEMA } from "../schema/skill.ts";
import type { Imported } from "./documents.ts";
import type { Draft } from "./drafts.ts";
import { textIn } from "./fields.ts";
import { tellingId } from "./names.ts";
import { partNamed } from "./places.ts";
import type { Entry, Found } from "./source.ts";

const DESCRIPTION_CHARS = 1024;
const ENV_FILE = /^\.env(?!\.(?:example|sample|template)$)(?:\.|$)/;

function skillDraft(source: Found, name: string, fields: JsonObject, report: Report): Draft {
  const { document } = source;
  const full = textIn(document.fields.description) ?? `Follow this when the user asks for ${name}.`;
  const description = [...full].slice(0, DESCRIPTION_CHARS).join("");
  if (description !== full)
    report.add("import-dropped", document.at("description"), { what: "The end of the long description" });
  const { body } = document;
  return { kind: "skill", source, name, wanted: tellingId(name), fields: { description, ...fields }, body, assets: [] };
}

export function skillFrom(source: Found, files: Entry[], report: Report): Draft {
  const { document, path, name: fromBase } = source;
  const { name: given, description: _description, ...rest } = document.fields;
  // Hosts list a skill under its folder's name, but a repository's folder is named by whoever cloned it.
  const isListed = fromBase.includes("/") || partNamed(basename(dirname(dirname(path)))) === "skill";
  const name = (isListed ? undefined : textIn(given)) ?? basename(dirname(path));
  const kept = Object.entries(rest).filter(([key, value]) => {
    const isKept = SKILL_SCHEMA.safeParse({ description: "x", [key]: value }).success;
    if (!isKept) report.add("import-dropped", document.at(key), { what: `\`${key}\`` });
    return isKept;
  });
  const assets = files.flatMap((entry) => {
    const problem = ENV_FILE.test(basename(entry.path)) ? "it may hold secrets, and a pack is shared" : entry.problem;
    const content = problem ? { problem } : readBytes(entry.path);
    if ("problem" in content) report.add("import-skipped", entry.shown, { reason: content.problem });
    if ("problem" in content) return [];
    const executable = (statSync(entry.path).mode & 0o100) !== 0;
    return { entry, path: nameFrom(dirname(path), entry.path), content, executable };
  });
  return { ...skillDraft(source, name, Object.fromEntries(kept), report), assets };
}

function appliesAlways({ fields }: Imported): boolean {
  return fields.alwaysApply === true || fields.trigger === "always_on";
}

/** A rule that applied only when it was asked for becomes a skill, since a pack's rule without globs always applies. */
export function ruleFrom(source: Found, report: Report): Draft {
  const { document, within = "" } = source;
  const { fields, stem, body } = document;
  const given = fields.globs ?? fields.paths ?? fields.applyTo;
  const written = appliesAlways(document)
    ? []
    : itemsOf([given ?? []].flat().join()).map((glob) => glob.replace(/^["']|["']$/g, "").replace(/^\.?\//, ""));
  const valid = written.filter((glob) => {
    const problems = new Report();
    globsOf([glob], { at: () => "" }, problems);
    if (problems.failed) report.add("import-dropped", document.at("globs"), { what: `The glob \`${glob}\`` });
    return !problems.failed;
  });
  const isOnRequest =
    !appliesAlways(document) &&
    (written.length > 0 || "trigger" in fields || /\.(?:mdc|instructions\.md)$/i.test(document.name)) &&
    document.hasFields;
  if (valid.length === 0 && isOnRequest)
    return skillDraft(source, stem, fields.trigger === "manual" ? { "disable-model-invocation": true } : {}, report);
  // The rules of a subfolder hold only for the files under it.
  const folder = within.replace(/[[\](){}]/g, "\\$&");
  const scoped = (glob: string): string =>
    glob.startsWith(within) ? glob : glob.replace(/^!?/, (sign) => sign + folder);
  const globs = within && valid.length === 0 ? [`${folder}**`] : valid.map(scoped);
  const description = textIn(fields.description);
  const kept = { ...(description && { description }), ...(globs.length > 0 && { globs }) };
  return { kind: "rule", source, name: stem, wanted: tellingId(stem), fields: kept, body, assets: [] };
}
