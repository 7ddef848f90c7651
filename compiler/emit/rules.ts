/** A pack's rules for a host that has no rule files. */
import { memoizeFor } from "../../core/memoize.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import type { Ir, Rule } from "../ir.ts";
import type { FileOutput } from "../target.ts";
import { GENERATED } from "./formats.ts";

/** Past this, rules for certain files would crowd out the rest of a prompt, so it only says where they are. */
const INLINE_CHARS = 8000;

export function rulesInOwnFiles({ rules }: Ir): Rule[] {
  const scoped = rules.filter(({ globs }) => globs.length > 0);
  return scoped.reduce((size, { body }) => size + body.length, 0) > INLINE_CHARS ? scoped : [];
}

function pathOf({ name }: Rule): string {
  return `${ROLEPACK_DIR}/rules/${name}.md`;
}

function scopeOf({ globs }: Rule): string {
  return globs.map((glob) => `\`${glob}\``).join(", ");
}

/** Some hosts put this and `rulesText` into the prompt of every role, where one copy has to do for all. */
export const inlineRule = memoizeFor(
  (rule: Rule): string =>
    `\n\n## Rule: ${rule.name}${rule.globs.length > 0 ? ` (for ${scopeOf(rule)})` : ""}\n\n${rule.body}`,
);

export const rulesText = memoizeFor((ir: Ir): string => {
  const apart = rulesInOwnFiles(ir);
  const index = apart.map((rule) => `- \`${pathOf(rule)}\`, for ${scopeOf(rule)}\n`).join("");
  const inline = ir.rules.filter((rule) => !apart.includes(rule)).map(inlineRule);
  return inline.join("") + (index && `\n\n## Rules to read before you work on a matching file\n\n${index}`);
});

export function ruleFiles(ir: Ir): FileOutput[] {
  return rulesInOwnFiles(ir).map((rule) => ({ path: pathOf(rule), content: `<!-- ${GENERATED} -->\n${rule.body}` }));
}
