/** Finds the commands and files that stand as plain text in a program given to `python -c`, `node -e` and their kin. */
import { literal, UNKNOWN, type Word } from "./types.ts";

export interface InlineEffects {
  scripts: string[];
  commands: Word[][];
  reads: string[];
}

const STRING = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60[^\x60]*\x60`;
const RUNS =
  "system|popen|Popen|run|call|check_call|check_output|getoutput|exec|execSync|execFile|execFileSync|spawn|spawnSync|shell_exec|passthru|execvp";
const REMOVES = "rmtree|rm_rf|rm_r|rmSync|rmdirSync|rm|remove_tree|removeSync";
const READS = "open|readFile|readFileSync|read|readlines|file_get_contents|Path|readTextFile|dotenv_values";

function unquote(text: string): string {
  const quotes = /^("""|''').*\1$/s.test(text) && text.length >= 6 ? 3 : 1;
  return text
    .slice(quotes, -quotes)
    .replace(/\\(["'\\])/g, "$1")
    .replaceAll("\\n", "\n");
}

/** The strings with which a call's arguments start, lists included. */
function leadingStrings(args: string): string[] {
  const next = new RegExp(String.raw`[\s,[\]]*(?:(?:os\.path\.)?expanduser\()?[rfb]?(${STRING})`, "gy");
  return [...args.matchAll(next)].map(([, text = ""]) => unquote(text));
}

/** `hasBackticks`: in this language, text between backticks is a command. */
export function effectsOfInlineCode(code: string, hasBackticks: boolean): InlineEffects {
  const effects: InlineEffects = { scripts: [], commands: [], reads: [] };
  // Strings are matched too, so that a call which is only quoted is skipped.
  for (const match of code.matchAll(
    new RegExp(String.raw`${STRING}|\b(?:(${RUNS})|(${REMOVES})|(${READS}))\b\s*\(?`, "g"),
  )) {
    const [text, runs, removes, reads] = match;
    if (hasBackticks && text.startsWith("`")) effects.scripts.push(text.slice(1, -1));
    if (!runs && !removes && !reads) continue;
    const start = match.index + text.length;
    const args = code.slice(start, start + 4000);
    const [first, ...rest] = leadingStrings(args);
    if (first === undefined) continue;
    if (reads && !/^[wax]/.test(rest[0] ?? "") && !/^[^)]*\)\s*\.(?:write|exists|is_|touch)/.test(args))
      effects.reads.push(first);
    if (removes) effects.commands.push(["rm", "-r", "--", first].map(literal));
    if (runs && rest.length > 0) effects.commands.push([first, ...rest].map(literal));
    else if (runs) effects.scripts.push(first.replace(/\$?\{[\w.]+\}/g, UNKNOWN));
  }
  return effects;
}
