/** Walks a parsed command, and notes every program that it runs and every file that it writes. */

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type Assignment, type Command, forEachChild, parse, type Redirect, type SyntaxNode } from "unbash";
import { unlessMissing } from "../../../core/disk.ts";
import { homedir } from "../../../core/paths.ts";
import { expandPattern } from "../../workspace.lazy.ts";
import { fileEffects } from "./file-commands.ts";
import { isLocalName, isSystemProgram } from "./inspection.ts";
import { INTERPRETER, isStandardInput, relaysInput, takesTypedCommands } from "./interactive.ts";
import { parseArguments } from "./options.ts";
import { programName } from "./prefixes.ts";
import { type FileEffect, literal, type Reading, showWords, UNKNOWN, type Word } from "./reading.ts";
import { riskIn } from "./syntax-risks.ts";
import { expandWord, type WordScope } from "./words.ts";
import { commandsOfFind, type Unwrapped, unwrap } from "./wrappers.ts";

const MAX_NESTING = 16;
const MAX_CWDS = 16;
const NOT_FILES = /^\/dev\/(?:null|stdout|stderr|tty|fd\/\d+)$/;
/** Any other exported variable may change what a program runs, as `PATH` and `GIT_PAGER` do. */
const HARMLESS_VARIABLE = /^(?:LC_\w+|LANG|TZ|CI|NO_COLOR|FORCE_COLOR|COLUMNS|TERM|NODE_ENV|DEBUG|RUST_BACKTRACE)$/;

interface Place {
  /** Every folder that the shell may be in at this point. */
  cwds: string[];
  /** A `cd` went somewhere unknown. */
  lost: boolean;
}

export class Walker implements WordScope {
  readonly reading: Reading = { invocations: [], writes: [], unresolved: [], inlineCode: [], documents: [] };
  private readonly variables = new Map<string, Word[]>();
  private place: Place;
  private nesting = 0;
  private implied = false;
  /** Set when source reaches a shell by a route that is not followed, such as a pipe. */
  private runsUnseenSource = false;
  /** The standard input of the command at hand is not the keyboard. */
  private isFed = false;
  private readsKeyboard = false;

  constructor(cwd: string) {
    this.place = { cwds: [cwd], lost: false };
  }

  get cwds(): string[] {
    return this.place.cwds;
  }

  variable(name: string): Word[] | undefined {
    const assigned = this.variables.get(name);
    if (assigned || (name !== "HOME" && name !== "PWD")) return assigned;
    return name === "HOME" ? [literal(homedir())] : this.cwds.map((text) => ({ text, known: !this.place.lost }));
  }

  read(source: string): Reading {
    this.script(source);
    if (this.runsUnseenSource) {
      if (this.readsKeyboard) this.reading.interactive ??= "a shell";
      // The likeliest origin of that source is text in the same line.
      const printed = this.reading.invocations.filter(({ program }) => program === "echo" || program === "printf");
      const texts = printed.map(({ words }) =>
        parseArguments(words.slice(1))
          .operands.map(({ text }) => text)
          .join(" "),
      );
      const { parseError } = this.reading;
      for (const text of [...texts, ...this.reading.documents]) this.script(text.replaceAll("\\n", "\n"));
      this.reading.parseError = parseError;
    }
    return this.reading;
  }

  private script(source: string): void {
    this.nested(() => this.visit(parse(source.replaceAll(UNKNOWN, () => `\${rolepack_unknown}`))));
  }

  private nested(action: () => void): void {
    if (this.nesting >= MAX_NESTING) {
      this.reading.parseError ??= "it is nested too deeply";
      return;
    }
    this.nesting++;
    try {
      action();
    } catch (error) {
      // The parser and this walk both recurse.
      if (!(error instanceof RangeError)) throw error;
      this.reading.parseError ??= "it is nested too deeply";
    }
    this.nesting--;
  }

  private inSubshell(action: () => void): void {
    const before = this.place;
    action();
    this.place = before;
  }

  private fedIf(isFed: boolean, action: () => void): void {
    const before = this.isFed;
    this.isFed ||= isFed;
    action();
    this.isFed = before;
  }

  private feeds(redirects: Command["redirects"]): boolean {
    const isFile = ({ operator, target }: Redirect): boolean =>
      operator === "<" && !!target && !expandWord(target, this).some(isStandardInput);
    return redirects.some((each) => each.type !== "Redirect" || isFile(each));
  }

  /** Afterwards, the shell may also still be where it was. */
  private perhaps(action: () => void): void {
    const before = this.place;
    action();
    this.widen(before);
  }

  private widen(other: Place): void {
    const cwds = [...new Set([...other.cwds, ...this.cwds])];
    this.place = { cwds: cwds.slice(-MAX_CWDS), lost: other.lost || this.place.lost || cwds.length > MAX_CWDS };
  }

  private readonly visit = (node: SyntaxNode): void => {
    const risk = riskIn(node);
    if (risk) this.reading.unresolved.push(risk);
    const children = (): void => forEachChild(node, this.visit);
    switch (node.type) {
      case "Script":
        this.reading.parseError ??= node.errors?.[0]?.message;
        children();
        break;
      case "Command":
        forEachChild(node, (child) => isSplittingFor(node, child) || this.visit(child));
        this.command(node);
        break;
      case "Redirect":
        children();
        this.redirect(node);
        break;
      case "Redirected":
        for (const part of node.redirects) this.visit(part);
        this.fedIf(this.feeds(node.redirects), () => this.visit(node.command));
        break;
      case "HereDoc":
        this.reading.documents.push(node.body.text);
        children();
        break;
      case "Assignment":
        children();
        this.assign(node);
        break;
      case "Statement": {
        const before = this.place;
        if (node.background) this.inSubshell(children);
        else children();
        // A `cd` to a folder that is not there yet may fail, and the next statement runs all the same.
        if (this.cwds.some((cwd) => !isFolder(cwd))) this.widen(before);
        break;
      }
      case "AndOr":
        this.chain(node.commands, node.operators);
        break;
      case "For":
        this.setVariable(
          node.name.value,
          (node.wordlist ?? []).flatMap((word) => expandWord(word, this)),
          false,
        );
        this.loop(children);
        break;
      case "While":
        this.loop(children);
        break;
      case "Subshell":
      case "CommandExpansion":
      case "ProcessSubstitution":
        this.inSubshell(children);
        break;
      case "Pipeline":
        if (node.commands.length === 1) children();
        else
          for (const [index, command] of node.commands.entries())
            this.fedIf(index > 0, () => this.inSubshell(() => this.visit(command)));
        break;
      case "If":
      case "Case":
      case "Function":
        forEachChild(node, (child) => this.perhaps(() => this.visit(child)));
        break;
      default:
        children();
    }
  };

  /** After `a &&`, the shell is where `a` left it. After `||` or the whole chain, it may be wherever it has been. */
  private chain(commands: readonly SyntaxNode[], operators: readonly string[]): void {
    const visited = [this.place];
    for (const [index, command] of commands.entries()) {
      if (operators[index - 1] === "||") for (const place of visited) this.widen(place);
      this.visit(command);
      if (this.place !== visited.at(-1)) visited.push(this.place);
    }
    for (const place of visited) this.widen(place);
  }

  private loop(body: () => void): void {
    const before = this.cwds.length;
    const firstWrite = this.reading.writes.length;
    this.perhaps(body);
    if (this.cwds.length === before) return;
    // A later round starts where this one ended.
    this.place = { ...this.place, lost: true };
    for (const write of this.reading.writes.slice(firstWrite)) write.path = { ...write.path, known: false };
  }

  private setVariable(name: string, values: Word[], exported: boolean): void {
    const isLocal = !exported && isLocalName(name);
    if (!isLocal && !HARMLESS_VARIABLE.test(name)) this.reading.unresolved.push(`it sets ${name}`);
    if (values.length > 0)
      this.variables.set(
        name,
        values.map(({ text }) => ({ text, known: false })),
      );
  }

  private assign({ name, value }: Assignment): void {
    this.setVariable(name, value.type === "Word" ? expandWord(value, this) : [], false);
  }

  private write({ path, pattern, ...effect }: FileEffect): void {
    if (NOT_FILES.test(path.text)) return;
    const known = path.known && !(this.place.lost && !path.text.startsWith("/"));
    for (const cwd of this.cwds) {
      const texts = pattern && path.known ? expandPattern(cwd, path.text, true) : [path.text];
      for (const text of texts) this.reading.writes.push({ ...effect, path: { text, known }, cwd });
    }
  }

  private redirect({ operator, target }: Redirect): void {
    for (const path of target ? expandWord(target, this) : []) {
      const isDescriptor = operator.endsWith("&") && path.known && /^(?:\d+-?|-)$/.test(path.text);
      if (operator.includes(">") && !isDescriptor) this.write({ path });
      else if (/^\/dev\/(?:tcp|udp)\//.test(path.text)) this.reading.unresolved.push("it opens a network connection");
    }
  }

  private command(node: Command): void {
    if (!node.name) return;
    for (const part of node.prefix)
      if (part.type === "Assignment" && !isSplittingFor(node, part)) this.setVariable(part.name, [], true);
    const args = node.args.flatMap((arg) =>
      arg.type === "Word" ? expandWord(arg, this) : { text: arg.text, known: false },
    );
    const input = node.redirects.flatMap((redirect): Word[] => {
      if (redirect.type === "HereDoc")
        return [
          { text: redirect.body.text, known: !/[$`\\]/.test(redirect.body.text) || !!redirect.delimiter?.quoted },
        ];
      return redirect.type === "HereString" && redirect.target ? expandWord(redirect.target, this) : [];
    });
    const words = [...expandWord(node.name, this), ...args];
    this.fedIf(this.feeds(node.redirects), () => this.run(words, input));
  }

  private run(words: Word[], input: Word[]): void {
    const [name, ...args] = words;
    if (!name) return;
    const program = programName(name.text);
    const inner = unwrap(program, args);
    const isCarrier = inner?.transparent === true && isSystemProgram({ program, words });
    this.reading.invocations.push({
      program,
      words,
      layer: this.implied ? "implied" : isCarrier ? "carrier" : "plain",
    });
    if (!name.known) this.reading.unresolved.push(`the program of \`${showWords(words)}\` is not plain text`);
    if (name.text.includes(UNKNOWN) || program === "source" || program === ".") this.runsUnseenSource = true;
    if (program === "cd" || program === "pushd" || program === "popd") this.changeFolder(program, args);
    if (INTERPRETER.test(program)) this.noteInterpreter(args, input);
    if (!this.isFed && relaysInput(program, args)) this.readsKeyboard = true;
    if (takesTypedCommands(program, args, this.isFed && !this.readsKeyboard))
      this.reading.interactive ??= `\`${program}\``;
    const isFolderHere = (path: string): boolean => this.cwds.some((cwd) => isFolder(resolve(cwd, path)));
    for (const effect of fileEffects(program, args, isFolderHere)) this.write(effect);
    if (program === "find") for (const command of commandsOfFind(args)) this.nested(() => this.run(command, []));
    if (inner) this.nested(() => this.runInner(program, inner, input, isCarrier));
    // `bash deploy.sh` is `deploy.sh` as far as a gate is concerned.
    else if (/^(?:(?:ba|da|z|k)?sh|source|\.)$/.test(program))
      this.runInner(program, { transparent: false, commands: [parseArguments(args, "-o", true).operands] }, [], false);
  }

  private runInner(program: string, inner: Unwrapped, input: Word[], isCarrier: boolean): void {
    const { implied, place } = this;
    this.implied ||= !isCarrier;
    for (const name of inner.variables ?? []) this.setVariable(name, [], true);
    if (inner.cwd) this.changeFolder("cd", [inner.cwd]);
    for (const command of inner.commands ?? []) this.nested(() => this.run(command, input));
    const piped: Word[] = inner.readsScript && input.length === 0 ? [{ text: "", known: false }] : [];
    for (const { text, known } of [...(inner.scripts ?? []), ...(inner.readsScript ? input : []), ...piped]) {
      if (!known) {
        this.runsUnseenSource = true;
        this.reading.unresolved.push(`what \`${program}\` would run is not plain text`);
      }
      this.script(text);
    }
    this.implied = implied;
    if (!["eval", "command", "builtin", "time"].includes(program)) this.place = place;
  }

  private noteInterpreter(args: Word[], input: Word[]): void {
    const hasCode = args.some(({ text }) => /^(?:-\w*[ecpr]|--eval|--print|eval|-command)$/i.test(text));
    this.reading.inlineCode.push(...[...(hasCode ? args : []), ...input].map(({ text }) => text));
  }

  private changeFolder(program: string, args: Word[]): void {
    const [target = literal(homedir())] = parseArguments(args).operands;
    if (program === "popd" || target.text === "-" || target.text.includes(UNKNOWN)) {
      this.place = { cwds: [...new Set([...this.cwds, ...this.seenFolders])].slice(-MAX_CWDS), lost: true };
      return;
    }
    for (const cwd of this.cwds) this.seenFolders.add(cwd);
    const isAnchored = target.known && target.text.startsWith("/");
    const cwds = [...new Set(this.cwds.map((cwd) => resolve(cwd, target.text)))];
    this.place = { cwds, lost: !isAnchored && (this.place.lost || !target.known) };
  }

  private readonly seenFolders = new Set<string>();
}

/** In `IFS=, read a b`, the variable holds for that one command. */
function isSplittingFor(command: Command, part: SyntaxNode): boolean {
  return command.name?.text === "read" && part.type === "Assignment" && /^IFS=[,:]?$/.test(part.text);
}

function isFolder(path: string): boolean {
  if (path.includes(UNKNOWN) || path.length > 1024 || path.split("/").some((name) => name.length > 80)) return false;
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }))?.isDirectory() ?? false;
}
