/** Git says several things by the form of an operand, or by a name of the user's. This spells them out. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { askGit } from "../../ask-git.ts";
import { type Command, hasOption } from "../command.ts";
import { literal, UNKNOWN, type Word } from "../types.ts";

/** The same command under its plainer name: `git checkout` with paths is `git restore`, and `git stash` is a push. */
export function plainerGitCommand(command: Command, cwds: string[]): Word[] | undefined {
  const { verbs, operands } = command;
  if (verbs.join(" ") === "stash" && operands.every(({ afterDashes }) => afterDashes))
    return [
      ...command.words.slice(0, 1),
      literal("stash"),
      literal("push"),
      ...command.options.map(({ name }) => literal(name)),
    ];
  if (verbs[0] !== "checkout" || hasOption(command, "-b -B --orphan -t")) return undefined;
  const hasDashes = operands.some(({ afterDashes }) => afterDashes);
  const paths = operands.filter((operand, index) =>
    hasDashes ? operand.afterDashes : index > 0 || isPath(operand.text, cwds),
  );
  if (paths.length === 0 && !hasOption(command, "--pathspec-from-file -p")) return undefined;
  return [...["git", "restore", "--"].map(literal), ...paths];
}

/** `git show HEAD:a > a` is `git restore a`. `overwritten` are the files that the line has written over so far. */
export function restoreByRedirection({ verbs, operands }: Command, overwritten: string[]): Word[] | undefined {
  if (verbs[0] !== "show" && verbs[0] !== "cat-file") return undefined;
  const path = overwritten.find((each) => operands.some(({ text }) => text.endsWith(`:${each.replace(/^\.\//, "")}`)));
  return path === undefined ? undefined : ["git", "restore", "--", path].map(literal);
}

/** Git takes a lone name for a branch if there is one, and for a file otherwise. */
function isPath(name: string, cwds: string[]): boolean {
  if (/^(?:\.|:\/)|\*|\/$/.test(name)) return true;
  if (name.includes(UNKNOWN) || name.length > 255) return false;
  const looksLikeFile =
    /^(?!v?\d).*\.(?!x$)[a-z]{1,4}$/.test(name) || cwds.some((cwd) => existsSync(resolve(cwd, name)));
  return looksLikeFile && !isRef(name, cwds);
}

/** The commits that a command may fill the work tree from. Undefined stands for an empty work tree. */
export function commitsCheckedOut(command: Command): (Word | undefined)[] {
  const { verbs, operands } = command;
  if (verbs[0] === "switch" && hasOption(command, "--orphan")) return [undefined];
  if (verbs[0] === "bisect") return operands.filter(({ known, afterDashes }) => known && !afterDashes);
  const movesWorkTree =
    verbs[0] === "checkout" ||
    verbs[0] === "switch" ||
    (verbs[0] === "reset" && hasOption(command, "--hard --merge --keep"));
  return movesWorkTree ? operands.slice(0, 1) : [];
}

function isRef(name: string, cwds: string[]): boolean {
  const patterns = ["refs/heads/", "refs/tags/", "refs/remotes/", "refs/remotes/*/"].map((prefix) => prefix + name);
  return cwds.some((cwd) => askGit(cwd, ["for-each-ref", "--count=1", ...patterns]));
}

/** The alias that `git config alias.NAME TEXT` sets, as a setting. */
export function aliasSetBy({ verbs, operands: [key, value] }: Command): string | undefined {
  return verbs[0] === "config" && key?.text.startsWith("alias.") && value ? `${key.text}=${value.text}` : undefined;
}

/** The shell source that a git alias stands for. `settings` are those made earlier in the same line. */
export function expandGitAlias(command: Command, cwds: string[], settings: string[]): string[] {
  const [name] = command.operands;
  if (command.verbs.length > 0 || !name?.known || !/^[\w-]+$/.test(name.text)) return [];
  const key = `alias.${name.text.toLowerCase()}=`;
  const given = [...settings, ...command.leadingOptions.flatMap(({ value }) => value?.text ?? [])]
    .filter((setting) => setting.toLowerCase().startsWith(key))
    .map((setting) => setting.slice(key.length));
  const stored = cwds.flatMap((cwd) => askGit(cwd, ["config", "--get", key.slice(0, -1)]) || []);
  return [...new Set([...given, ...stored])].map((alias) => (alias.startsWith("!") ? alias.slice(1) : `git ${alias}`));
}
