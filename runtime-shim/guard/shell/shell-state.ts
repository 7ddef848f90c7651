/** What the walk of a command line knows at one point, and the notes that it takes. */
import { resolve } from "node:path";
import { contains, homedir } from "../../../core/paths.ts";
import type { Programs } from "../../../core/program.ts";
import { expandPattern } from "../../workspace.lazy.ts";
import { type Analysis, emptyAnalysis } from "./analysis.ts";
import type { WordScope } from "./expansions.ts";
import { afterChange, isFolder, unionOf, type WorkingFolders } from "./folders.ts";
import { type FileEffect, type FileRead, literal, UNKNOWN, type Word } from "./types.ts";
import { isHarmlessVariable } from "./variables.ts";

const MAX_NESTING = 16;
const NOT_FILES = /^\/dev\/(?:null|stdout|stderr|tty|fd\/\d+)$/;

export class ShellState implements WordScope {
  readonly analysis: Analysis = emptyAnalysis();
  readonly programs: Programs;
  folders: WorkingFolders;
  /** The command at hand is run by a launcher, which is what a role must be allowed. */
  isImplied = false;
  /** The command at hand stands in a script or runs elsewhere, so only gates are told of it. */
  isForGatesOnly = false;
  /** The standard input of the command at hand is not the keyboard. */
  isFed = false;
  /** The standard output of the command at hand goes to a file, or becomes part of another command. */
  isCaptured = false;
  readsKeyboard = false;
  /** Source reaches a shell by a route that is not followed, such as a pipe. */
  runsUnseenSource = false;
  /** The git settings that the line has made so far. */
  readonly gitSettings: string[] = [];
  /** The scripts and aliases that have been followed, so that one which names itself is followed once. */
  readonly followed = new Set<string>();
  /** How many loops the command at hand is in. */
  loops = 0;
  /** Something was left out, because it could take any time and no timer would have stopped it. */
  needsTimer = false;
  private readonly isTimed: boolean;
  private readonly variables = new Map<string, Word[]>();
  private readonly usedVariables = new Set<string>();
  private visited: WorkingFolders = { cwds: [], lost: true };
  private nesting = 0;

  constructor(cwd: string, programs: Programs, isTimed: boolean) {
    this.isTimed = isTimed;
    this.folders = { cwds: [cwd], lost: false };
    this.programs = programs;
  }

  get cwds(): string[] {
    return this.folders.cwds;
  }

  variable(name: string): Word[] | undefined {
    const assigned = this.variables.get(name);
    if (assigned) {
      if (this.loops > 0 && assigned.some(({ isName }) => isName)) this.usedVariables.add(name);
      return assigned;
    }
    if (name === "HOME") return [literal(homedir())];
    if (name === "IFS") return [{ text: " ", known: false }];
    if (name === "TMPDIR") return [{ text: process.env.TMPDIR ?? "/tmp", known: false }];
    return name === "PWD" ? this.cwds.map((text) => ({ text, known: !this.folders.lost })) : undefined;
  }

  /** The assignment may not run, so its values are only guesses. They are names if all so far have been. */
  setVariable(name: string, values: Word[], isExported: boolean): void {
    if (!isHarmlessVariable(name, values, isExported)) this.unresolved(`it sets ${name}`);
    const isPlainName = ({ known, isName, text }: Word): boolean =>
      isName === true || (known && /^[^-\s*?[][^\s*?[]*$/.test(text));
    const areNames =
      values.length > 0 && values.every(isPlainName) && (this.variables.get(name) ?? []).every(({ isName }) => isName);
    // The next round of a loop would use this value where a name was assumed.
    if (!areNames && this.usedVariables.has(name)) this.unresolved(`it changes ${name} in a loop`);
    const guesses = values.length > 0 ? values : [literal(UNKNOWN)];
    this.variables.set(
      name,
      guesses.map(({ text }) => ({ text, known: false, isName: areNames })),
    );
  }

  /** Takes a word of the form `NAME=value`. */
  exportVariable(word: Word): void {
    const [name = "", ...value] = word.text.split("=");
    this.setVariable(name, value.length > 0 ? [{ ...word, text: value.join("="), isName: false }] : [], true);
  }

  /** Ask before work that the length of the line does not bound. If the answer is no, the walk is to be done anew. */
  mayTakeLong(): boolean {
    this.needsTimer = !this.isTimed;
    return this.isTimed;
  }

  unresolved(reason: string): void {
    if (!this.isForGatesOnly) this.analysis.unresolved.push(reason);
  }

  nested(action: () => void): void {
    const giveUp = (): void => {
      this.analysis.parseError ??= "it is nested too deeply";
    };
    if (this.nesting >= MAX_NESTING) return void giveUp();
    this.nesting++;
    try {
      action();
    } catch (error) {
      // The parser and this walk both recurse.
      if (!(error instanceof RangeError)) throw error;
      giveUp();
    }
    this.nesting--;
  }

  /** Runs `action` with these fields set, and then puts them back. */
  with(
    changes: Partial<Pick<ShellState, "folders" | "isImplied" | "isForGatesOnly" | "isFed" | "isCaptured">>,
    action: () => void,
  ): void {
    const before = Object.fromEntries(Object.keys(changes).map((key) => [key, this[key as keyof typeof changes]]));
    Object.assign(this, changes);
    action();
    Object.assign(this, before);
  }

  widen(other: WorkingFolders): void {
    this.folders = unionOf(other, this.folders);
  }

  /** With no target, the shell goes back to a folder where it has been. */
  changeFolder(target: Word | undefined): void {
    this.visited = unionOf(this.visited, this.folders);
    this.folders = target && !target.text.includes(UNKNOWN) ? afterChange(this.folders, target) : this.visited;
  }

  isFolder = (path: string): boolean => this.cwds.some((cwd) => isFolder(resolve(cwd, path)));

  noteWrite({ path, tree, entry, removes, discards }: FileEffect): void {
    const isLoss = removes || discards !== undefined;
    if (NOT_FILES.test(path.text) || (this.isForGatesOnly && !(isLoss && (path.known || path.patterns)))) return;
    const known = path.known && !(this.folders.lost && !path.text.startsWith("/"));
    for (const cwd of this.cwds) {
      const paths = path.patterns ? matchesOf(path.patterns, cwd, !this.folders.lost) : [{ text: path.text, known }];
      for (const each of paths) {
        const write = { path: each, cwd, tree, entry, removes, discards };
        if (!this.isForGatesOnly) this.analysis.writes.push(write);
        if (isLoss) this.analysis.removals.push(write);
      }
    }
  }

  noteReads(reads: FileRead[]): void {
    const { cwds, analysis } = this;
    if (this.isForGatesOnly || reads.length === 0) return;
    const expanded = (read: FileRead, cwd: string): FileRead | FileRead[] =>
      read.path.patterns?.flatMap((pattern) => namesFor(pattern, cwd)).map((path) => ({ ...read, path })) ?? read;
    for (const cwd of cwds) analysis.reads.push({ cwd, list: () => reads.flatMap((read) => expanded(read, cwd)) });
  }
}

/** A search of the whole disk would take too long, so outside the working folder the pattern stands for its files. */
function namesFor(pattern: string, cwd: string): Word[] {
  const isNear = contains(cwd, resolve(cwd, pattern));
  return isNear ? matchesOf([pattern], cwd, true) : [literal(pattern.replace("/**/", "/").replaceAll("*", ""))];
}

function matchesOf(patterns: string[], cwd: string, known: boolean): Word[] {
  return patterns.flatMap((pattern) => expandPattern(cwd, pattern, true)).map((text) => ({ text, known }));
}
