/** Imports skills and rules. */
import { lstatSync } from "node:fs";
import { basename, dirname, relative, sep } from "node:path";
import type { JsonObject } from "../../core/json.ts";
import { Report } from "../diagnostics/report.ts";
import { frontMatter } from "../emit/formats.ts";
import { nameFrom, readBytes } from "../load/files.ts";
import { globsOf, itemsOf } from "../lower/values.ts";
import { SKILL_SCHEMA } from "../schema/skill.ts";
import type { FileOutput } from "../target.ts";
import { type Imported, textIn } from "./documents.ts";
import type { Names } from "./names.ts";
import { assetsOf } from "./sources.ts";

const DESCRIPTION_CHARS = 1024;

function skillFile(id: string, document: Imported, fields: JsonObject, report: Report): FileOutput {
  const full =
    textIn(document.fields.description) ??
    `Follow this when the user asks for ${document.stem === "SKILL" ? id : document.stem}.`;
  const description = [...full].slice(0, DESCRIPTION_CHARS).join("");
  if (description !== full)
    report.add("import-dropped", document.at("description"), { what: "The end of the long description" });
  return { path: `skills/${id}/SKILL.md`, content: frontMatter({ name: id, description, ...fields }) + document.body };
}

/** Also returns the files that it took, which a build may then replace. */
export function importSkill(
  root: string,
  path: string,
  document: Imported,
  names: Names,
  report: Report,
): { files: FileOutput[]; taken: string[] } {
  const id = names.claim(basename(dirname(path)), document);
  names.alias(textIn(document.fields.name) ?? id, id);
  const { name: _name, description: _description, ...rest } = document.fields;
  const kept = Object.entries(rest).filter(([key, value]) => {
    const isKept = SKILL_SCHEMA.safeParse({ description: "x", [key]: value }).success;
    if (!isKept) report.add("import-dropped", document.at(key), { what: `\`${key}\`` });
    return isKept;
  });
  const assets = assetsOf(path).flatMap((asset) => {
    const entry = lstatSync(asset);
    // A link could bring any file of this machine into a pack that is then shared.
    const content = entry.isSymbolicLink() ? { problem: "it is a link" } : readBytes(asset);
    if ("problem" in content) report.add("import-skipped", nameFrom(root, asset), { reason: content.problem });
    const inner = relative(dirname(path), asset).replaceAll(sep, "/");
    return "problem" in content
      ? []
      : { asset, file: { path: `skills/${id}/${inner}`, content, executable: (entry.mode & 0o100) !== 0 } };
  });
  return {
    files: [skillFile(id, document, Object.fromEntries(kept), report), ...assets.map(({ file }) => file)],
    taken: assets.map(({ asset }) => asset),
  };
}

/** A rule that applied only when it was asked for becomes a skill, since a pack's rule without globs always applies. */
export function importRule(document: Imported, rules: Names, skills: Names, report: Report): FileOutput {
  const { fields, stem, body } = document;
  const given = fields.globs ?? fields.paths ?? fields.applyTo;
  const written =
    fields.alwaysApply === true
      ? []
      : itemsOf([given ?? []].flat().join()).map((glob) => glob.replace(/^["']|["']$/g, "").replace(/^\//, ""));
  const globs = written.filter((glob) => {
    const problems = new Report();
    globsOf([glob], { at: () => "" }, problems);
    if (problems.failed) report.add("import-dropped", document.at("globs"), { what: `The glob \`${glob}\`` });
    return !problems.failed;
  });
  const isOnRequest =
    fields.alwaysApply !== true &&
    (written.length > 0 || /\.(?:mdc|instructions\.md)$/i.test(document.name)) &&
    document.hasFields;
  if (globs.length === 0 && isOnRequest) return skillFile(skills.claim(stem, document), document, {}, report);
  const kept = { description: textIn(fields.description), globs: globs.length > 0 ? globs : undefined };
  return { path: `rules/${rules.claim(stem, document)}.md`, content: frontMatter(kept) + body };
}
