/** Finds the commands and files that stand as plain text in a program given to `python -c`, `node -e` and their kin. */
import { literal, UNKNOWN, type Word } from "./types.ts";

export interface InlineEffects {
  scripts: string[];
  commands: Word[][];
  reads: string[];
}

const STRING = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60[^\x60]*\x60`;
const RUNS =
  "system|popen|Popen|run|call|check_call|check_output|getoutput|exec|execSync|execFile|execFileSync|spawn|spawnSync|shell_exec|passthru|execvp|execute|getstatusoutput|do shell script";
const REMOVES =
  "rmtree|rm_rf|rm_r|rmSync|rmdirSync|rm|remove_tree|removeSync|remove_dir|remove_entry|remove_entry_secure|removedirs";
const DELETES = String.raw`unlink|unlinkSync|(?<=\bos\.)remove|(?<=\bFile\.)delete|rm_f`;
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
  const next = new RegExp(
    String.raw`[\s,[\]]*(?:(?:path|args|cmd)=\[?)?(?:(?:os\.path\.)?expanduser\(|(?:pathlib\.)?Path\()?[rfb]?(${STRING})`,
    "gy",
  );
  return [...args.matchAll(next)].map(([, text = ""]) => unquote(text));
}

const HOME =
  /^\s*(?:str\()?(?:(?:pathlib\.)?Path\.home\(\)|(?:os|require\(["'][\w:]+["']\))\.homedir\(\)|Dir\.home|process\.env\.HOME|os\.environ\[["']HOME["']\]|\$ENV\{HOME\})\s*[,)]/;

/** The first argument, where it is the home folder or a variable that the code sets to a string. */
function namedArgument(args: string, code: string): string[] {
  if (HOME.test(args)) return ["~"];
  const name = /^\s*\$?(\w+)\s*[,)]/.exec(args)?.[1];
  const value = name && new RegExp(String.raw`\b${name} *= *(?:Path\()?(${STRING})\)? *(?:[;\n]|$)`).exec(code)?.[1];
  return value ? [unquote(value)] : [];
}

/** `hasBackticks`: in this language, text between backticks is a command. */
export function effectsOfInlineCode(code: string, hasBackticks: boolean): InlineEffects {
  const effects: InlineEffects = { scripts: [], commands: [], reads: [] };
  // Strings are matched too, so that a call which is only quoted is skipped.
  for (const match of code.matchAll(
    new RegExp(
      String.raw`${STRING}|\b(?:(${RUNS})|(${REMOVES})|(${DELETES})|(${READS}))\b\s*\(?|(?:\bqx|%x)[({[]([^)}\]]*)`,
      "g",
    ),
  )) {
    const [text, runs, removes, deletes, reads, quoted] = match;
    if (hasBackticks && quoted) effects.scripts.push(quoted);
    if (hasBackticks && text.startsWith("`")) effects.scripts.push(text.slice(1, -1));
    if (!runs && !removes && !deletes && !reads) continue;
    const start = match.index + text.length;
    // Strings that are only added up are one string.
    const args = code.slice(start, start + 4000).replace(/(["']) *\+ *\1/g, "");
    const strings = leadingStrings(args);
    const [first, ...rest] = strings.length > 0 || reads ? strings : namedArgument(args, code);
    if (first === undefined) continue;
    if (deletes || (reads && /^[^)]*\)\s*\.unlink/.test(args))) effects.commands.push(["rm", "--", first].map(literal));
    else if (reads && !/^[wax]/.test(rest[0] ?? "") && !/^[^)]*\)\s*\.(?:write|exists|is_|touch)/.test(args))
      effects.reads.push(first);
    if (removes) effects.commands.push(["rm", "-r", "--", first].map(literal));
    if (runs && rest.length > 0) effects.commands.push([first, ...rest].map(literal));
    else if (runs) effects.scripts.push(first.replace(/\$?\{[\w.]+\}/g, UNKNOWN));
  }
  return effects;
}
