/** Which files a command shows or copies, and which addresses it asks. */
import type { Search } from "../../../core/action.ts";
import { type Command, hasOption, optionsNamed, valuesOf } from "./command.ts";
import { isRecursive, operandsWithRole, wordsWithRole } from "./operands.ts";
import { type FileRead, literal, type Word } from "./types.ts";

export function readsAt(paths: Word[], { tree, isGuess, search }: Omit<FileRead, "path"> = {}): FileRead[] {
  return paths.map((path) => ({ path, tree, isGuess, search }));
}

function asRegularExpression(command: Command, pattern: string): string {
  if (hasOption(command, "-F")) return pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  if (!command.name.endsWith("grep") || hasOption(command, "-E -P") || command.words[0]?.text.endsWith("egrep"))
    return pattern;
  // In grep's basic syntax, these characters are operators only after a backslash.
  return pattern.replace(/\\?[|(){}+?]|\\./g, (text) =>
    /^\\[|(){}+?]$/.test(text) ? text.slice(1) : text.length === 1 ? `\\${text}` : text,
  );
}

export function searchOf(command: Command): Search {
  const given = [...valuesOf(command, "-e"), ...operandsWithRole(command, "text")];
  const showsAnyLine = hasOption(command, "-v -f --passthru") || given.some(({ known }) => !known);
  const texts = (flags: string): string[] => valuesOf(command, flags).map(({ text }) => text);
  const unrestricted = optionsNamed(command, "-u").length;
  const isGrep = command.name.endsWith("grep");
  return {
    patterns: showsAnyLine
      ? undefined
      : given.flatMap(({ text }) => text.split("\n")).map((text) => asRegularExpression(command, text)),
    globs: [...texts("--include --glob"), ...texts("--exclude --exclude-dir").map((glob) => `!${glob}`)],
    // Only grep is sure to: ripgrep and its kin take their case from a config file too.
    matchesCase: isGrep && command.words.every(({ text }) => !/^-[a-z]*[iy]|^--ig/i.test(text)),
    skipsHidden: !isGrep && unrestricted < 2 && !hasOption(command, "--hidden --glob"),
    skipsIgnored: !isGrep && unrestricted < 1 && !hasOption(command, "--no-ignore --no-ignore-vcs --glob"),
  };
}

/** `special` is what it shows beyond what the table's roles say, if more is known. */
export function readsOf(command: Command, special: FileRead[] | undefined): FileRead[] {
  const { name, entry, operands } = command;
  // The expression `.env` of yq is no file.
  const isFilter = (word: Word): boolean =>
    ["yq", "xq", "tomlq", "jaq"].includes(name) &&
    word === operands[/^e(?:val)?$/.test(operands[0]?.text ?? "") ? 1 : 0] &&
    word !== operands.at(-1);
  const named = wordsWithRole(command, "read").filter((word) => !isFilter(word));
  if (!special && entry.operands === undefined && !entry.runs)
    return [...readsAt(named), ...readsAt(operands, { isGuess: true })];
  if (entry.recursive === undefined || entry.operands !== "text read") return [...readsAt(named), ...(special ?? [])];
  // A search that prints only names or counts shows nothing of a file.
  if (hasOption(command, "-l -c -q --files-without-match --files")) return [];
  if (!isRecursive(command)) return readsAt(named);
  return readsAt(operandsWithRole(command, "read").length > 0 ? named : [...named, literal(".")], {
    tree: true,
    search: searchOf(command),
  });
}

export function urlsOf(command: Command): Word[] {
  const { name, operands } = command;
  // HTTPie takes an optional method first, and fields after the address.
  if (name === "http") return operands.filter(({ text }) => !/^[A-Z]+$/.test(text)).slice(0, 1);
  const isLocal = ({ text }: Word): boolean => text.startsWith("file:") || (name === "git" && !text.includes(":"));
  return wordsWithRole(command, "url").filter((word) => !word.known || !isLocal(word));
}
