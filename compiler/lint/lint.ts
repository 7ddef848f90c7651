import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { relativeInside } from "../../core/paths.ts";
import { followLinks } from "../../core/real-paths.ts";
import { analyseProject, type Compilation, conclude, type Toolchain } from "../compile.ts";
import type { Diagnostic } from "../diagnostics/report.ts";
import { applyChanges } from "../write/writer.ts";
import { lintText } from "./text.ts";

/** One repair can bring another to light, as a corrected key does the errors in its value. */
const MAX_PASSES = 10;

export interface LintResult extends Compilation {
  /** What `fix` repaired. */
  repaired: Diagnostic[];
}

async function lintOnce(cwd: string, toolchain: Toolchain): Promise<Compilation> {
  const analysis = analyseProject(cwd, toolchain);
  const { root, ir, packs, report } = analysis;
  const { lintMarkdown } = await import("./markdown.ts");
  for (const { folder: pack, manifest, governance, roles, workflows, rules, skills, commands } of packs) {
    const texts = [...workflows, ...roles, ...rules, ...skills, ...commands];
    for (const { ref } of [manifest, ...(governance ? [governance] : []), ...texts]) lintText(ref.source, report);
    for (const { ref, files } of skills) {
      for (const { path, base64 } of files) {
        const text = Buffer.from(base64, "base64")
          .toString()
          .replace(/^\uFEFF/, "")
          .replaceAll("\r\n", "\n");
        if (!/[\0\uFFFD]/.test(text)) lintText({ name: `${dirname(ref.file)}/${path}`, text }, report);
      }
    }
    for (const document of [...roles, ...rules, ...skills].filter(({ unreadable }) => !unreadable)) {
      const sections = roles.includes(document as never) ? (ir?.sections ?? []) : [];
      lintMarkdown(root, { file: document.ref.source, body: document.body, pack, sections }, report);
    }
  }
  return conclude(analysis);
}

/** Changes nothing but the text that each repair names. A pack from outside the project is left alone. */
function repair(root: string, diagnostics: Diagnostic[]): Diagnostic[] {
  const repairable = diagnostics.filter(({ file, repair }) => repair && !/^\.\.|(?:^|\/)node_modules\//.test(file));
  return [...new Set(repairable.map(({ file }) => file))].flatMap((path) => {
    const real = followLinks(join(root, path));
    if (relativeInside(root, real) === undefined) return [];
    const [, bom = "", text = ""] = /^(\uFEFF?)(.*)$/s.exec(readFileSync(real, "utf8")) ?? [];
    const lines = text.split(/(?<=\n|\r(?!\n))/);
    const made = repairable
      .toReversed()
      .filter(({ file, line, column, repair: { from, to } = { from: "", to: "" } }) => {
        const whole = lines[line - 1] ?? "";
        if (file !== path || !whole.startsWith(from, column - 1)) return false;
        lines[line - 1] = whole.slice(0, column - 1) + to + whole.slice(column - 1 + from.length);
        return true;
      });
    if (made.length > 0)
      applyChanges(root, [{ path, real, content: bom + lines.join(""), mode: statSync(real).mode & 0o777 }]);
    return made.reverse();
  });
}

/** All that a build checks, and the rules that read every text. */
export async function lintProject(cwd: string, toolchain: Toolchain, { fix = false } = {}): Promise<LintResult> {
  const repaired: Diagnostic[] = [];
  for (let pass = 1; ; pass++) {
    const compilation = await lintOnce(cwd, toolchain);
    const made = fix && pass < MAX_PASSES ? repair(compilation.root, compilation.diagnostics) : [];
    if (made.length === 0) return { ...compilation, repaired };
    repaired.push(...made);
  }
}
