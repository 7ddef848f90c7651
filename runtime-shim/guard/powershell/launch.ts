/** What `pwsh`, `powershell` and `cmd` are told to run. */
import { joinWords, type Word } from "../shell/types.ts";

export interface Launch {
  source?: Word;
  /** A script and its arguments. */
  file?: Word[];
  folder?: Word;
  /** Its flags change nothing about what the source does. */
  isPlain: boolean;
}

/** Each flag with the length of its shortest form, and its aliases. The first that fits is meant. */
const FLAGS: [name: string, shortest: number, kind: "plain" | "value" | "other value" | "own", aliases?: string][] = [
  ["command", 1, "own"],
  ["commandwithargs", 15, "own", "cwa"],
  ["file", 1, "own"],
  ["executionpolicy", 2, "value", "ep"],
  ["encodedcommand", 1, "own", "ec"],
  ["workingdirectory", 2, "own", "wd"],
  ["windowstyle", 1, "value"],
  ["outputformat", 1, "value", "of"],
  ["inputformat", 3, "value", "if"],
  ["noprofile", 3, "plain"],
  ["nologo", 3, "plain"],
  ["noninteractive", 4, "plain"],
  ["login", 1, "plain"],
  ["settingsfile", 8, "other value"],
  ["configurationname", 6, "other value"],
  ["configurationfile", 14, "other value"],
  ["custompipename", 3, "other value"],
  ["encodedarguments", 8, "other value", "ea"],
  ["psconsolefile", 2, "other value"],
  ["version", 1, "other value"],
];

/** `input` is the text on its standard input. Without a flag, `pwsh` takes a file and `powershell` a command. */
export function launchOfPowerShell([program, ...args]: Word[], input: Word[]): Launch {
  const launch: Launch = { isPlain: true };
  const fed = input.length > 0 ? joinWords(input) : { text: "", known: false };
  const run = (words: Word[], isFile: boolean): Launch => {
    if (words.length === 0 || words[0]?.text === "-") return { ...launch, source: fed };
    return isFile ? { ...launch, file: words, isPlain: false } : { ...launch, source: joinWords(words) };
  };
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as Word;
    const written = /^(?:--?|\/)([a-z]+)$/.exec(word.text.toLowerCase())?.[1];
    if (written === undefined) return run(args.slice(index), !/powershell[^/\\]*$/i.test(program?.text ?? ""));
    const [name, , kind] =
      FLAGS.find(
        ([each, shortest, , alias]) => written === alias || (written.length >= shortest && each.startsWith(written)),
      ) ?? [];
    const rest = args.slice(index + 1);
    if (name === "command" || name === "file") return run(rest, name === "file");
    if (name === "commandwithargs") return run(rest.slice(0, 1), false);
    if (name === "version" && rest.length === 0) return { isPlain: false };
    const value = kind === undefined || kind === "plain" ? undefined : args[++index];
    if (kind === undefined || kind === "other value" || !word.known || value?.known === false) launch.isPlain = false;
    if (name === "workingdirectory") launch.folder = value;
    if (name === "encodedcommand" && value)
      launch.source = {
        text: value.known ? Buffer.from(value.text, "base64").toString("utf16le") : "",
        known: value.known,
      };
  }
  return launch.source ? launch : run([], false);
}

/** The line after `cmd /c`, respelt as PowerShell. It is a guess, for gates and protected files. */
export function sourceOfCmd(args: Word[]): Word {
  const start = args.findIndex(({ text }) => /^\/[ck]$/i.test(text));
  const text = joinWords(start < 0 ? [] : args.slice(start + 1))
    .text.replace(/(?<![&>])&(?!&)/g, ";")
    .replace(/(?<=^|[;&|])\s*(?:call|start(?: \/\w+)*) /gi, " ")
    .replace(/(?<=\s)\/s(?=[\s/]|$)/gi, "-Recurse ")
    .replace(/(?<=\s)(?:\/[a-z])+(?=\s|$)|\d?> ?nul\b/gi, "");
  return { text, known: false };
}
