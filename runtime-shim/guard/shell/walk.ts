/** Walks the syntax of a command line, and hands each simple command to `invoke`. */
import type { Command, Redirect, SyntaxNode, Word as WordNode } from "unbash";
import type { Programs } from "../../../core/program.ts";
import { walkPowerShell } from "../powershell/powershell.lazy.ts";
import type { Analysis, Invocation } from "./analysis.ts";
import { expandArgument, expandValue, forEachChild as forEachParsedChild, parse, riskIn } from "./bash.lazy.ts";
import { isFolder } from "./folders.ts";
import { isStandardInput } from "./interactive.ts";
import { invoke, lentToPowerShell } from "./invoke.ts";
import { type PlainNode, parsePlainLine } from "./plain-lines.ts";
import { ShellState } from "./shell-state.ts";
import { joinWords, literal, UNKNOWN, type Word } from "./types.ts";

function forEachChild(node: SyntaxNode | PlainNode, visit: (child: SyntaxNode) => void): void {
  if ("children" in node) for (const child of node.children) visit(child);
  else forEachParsedChild(node, visit);
}

function expandWord(node: WordNode, state: ShellState): Word[] {
  return node.parts || node.text.startsWith("~") ? expandArgument(node, state) : [literal(node.value)];
}

class Walker {
  private readonly state: ShellState;
  /** The previous command of the pipeline at hand, and the command that was visited last. */
  private upstream?: Invocation;
  private latest?: Invocation;

  constructor(state: ShellState) {
    this.state = state;
  }

  readonly script = (source: string): void => {
    this.state.nested(() => {
      const plain = parsePlainLine(source);
      if (plain || this.state.mayTakeLong())
        this.visit(plain ?? parse(source.replaceAll(UNKNOWN, () => `\${rolepack_unknown}`)));
    });
  };

  private inSubshell(action: () => void): void {
    this.state.with({ folders: this.state.folders }, action);
  }

  private fedIf(isFed: boolean, action: () => void): void {
    this.state.with({ isFed: this.state.isFed || isFed }, action);
  }

  private feeds(redirects: Command["redirects"]): boolean {
    const isFile = ({ operator, target }: Redirect): boolean =>
      operator === "<" && !!target && !expandWord(target, this.state).some(isStandardInput);
    return redirects.some((each) => each.type !== "Redirect" || isFile(each));
  }

  /** Afterwards, the shell may also still be where it was. */
  private perhaps(action: () => void): void {
    const before = this.state.folders;
    action();
    this.state.widen(before);
  }

  private readonly visit = (node: SyntaxNode): void => {
    const { state } = this;
    const risk = "children" in node ? undefined : riskIn(node);
    if (risk) state.unresolved(risk);
    const children = (): void => forEachChild(node, this.visit);
    switch (node.type) {
      case "Script":
        // A script's text may be meant for another shell, and that is no fault of this command.
        if (!state.isForGatesOnly) state.analysis.parseError ??= node.errors?.[0]?.message;
        children();
        break;
      case "Command":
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
        state.analysis.documents.push(node.body.text);
        children();
        break;
      case "Assignment":
        children();
        state.setVariable(node.name, node.value.type === "Word" ? expandValue(node.value, state) : [], false);
        break;
      case "Statement": {
        const before = state.folders;
        if (node.background) this.inSubshell(children);
        else children();
        // A `cd` to a folder that is not there yet may fail, and the next statement runs all the same.
        if (state.folders !== before && state.cwds.some((cwd) => !isFolder(cwd))) state.widen(before);
        break;
      }
      case "AndOr":
        this.chain(node.commands, node.operators);
        break;
      case "For":
        state.setVariable(
          node.name.value,
          (node.wordlist ?? []).flatMap((word) => expandValue(word, state)),
          false,
        );
        this.loop(children);
        break;
      case "While":
        this.loop(children);
        break;
      case "Subshell":
      case "ProcessSubstitution":
        this.inSubshell(children);
        break;
      case "CommandExpansion":
        state.with({ folders: state.folders, isCaptured: true }, children);
        break;
      case "Pipeline":
        if (node.commands.length === 1) children();
        else this.pipeline(node.commands);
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

  private pipeline(commands: readonly SyntaxNode[]): void {
    let previous: Invocation | undefined;
    let writer: Invocation | undefined;
    for (const [index, command] of commands.entries()) {
      this.upstream = command.type === "Command" ? previous : undefined;
      this.fedIf(index > 0, () => this.inSubshell(() => this.visit(command)));
      const current = command.type === "Command" ? this.latest : undefined;
      if (writer) writer.reader = current;
      writer = current;
      // A filter passes on some of the names that it is given.
      previous = current && selectsLines(current) && previous?.command.name !== "echo" ? previous : current;
    }
  }

  /** After `a &&`, the shell is where `a` left it. After `||` or the whole chain, it may be wherever it has been. */
  private chain(commands: readonly SyntaxNode[], operators: readonly string[]): void {
    const { state } = this;
    const visited = [state.folders];
    for (const [index, command] of commands.entries()) {
      if (operators[index - 1] === "||") for (const folders of visited) state.widen(folders);
      this.visit(command);
      if (state.folders !== visited.at(-1)) visited.push(state.folders);
    }
    if (visited.length > 1) for (const folders of visited) state.widen(folders);
  }

  private loop(body: () => void): void {
    const { state } = this;
    const before = state.cwds.length;
    const firstWrite = state.analysis.writes.length;
    state.loops++;
    this.perhaps(body);
    state.loops--;
    if (state.cwds.length === before) return;
    // A later round starts where this one ended.
    state.folders = { ...state.folders, lost: true };
    for (const write of state.analysis.writes.slice(firstWrite)) write.path = { ...write.path, known: false };
  }

  private redirect({ operator, target }: Redirect): void {
    const { state } = this;
    for (const path of target ? expandWord(target, state) : []) {
      const isDescriptor = operator.endsWith("&") && path.known && /^(?:\d+-?|-)$/.test(path.text);
      if (operator.includes(">") && !isDescriptor)
        state.noteWrite({ path, ...(!/>>|<>/.test(operator) && { discards: "content" }) });
      else if (/^\/dev\/(?:tcp|udp)\//.test(path.text)) state.unresolved("it opens a network connection");
      else if (!isDescriptor) state.noteReads([{ path }]);
    }
  }

  private command(node: Command): void {
    const { state, upstream } = this;
    this.upstream = undefined;
    forEachChild(node, (child) => isSplittingFor(node, child) || this.visit(child));
    this.latest = undefined;
    if (!node.name) return;
    for (const part of node.prefix)
      if (part.type === "Assignment" && !isSplittingFor(node, part))
        state.setVariable(part.name, part.value.type === "Word" ? expandValue(part.value, state) : [], true);
    const args = node.args.flatMap((arg): Word[] => {
      if (arg.type === "Word") return expandWord(arg, state);
      const values = arg.value.type === "Word" ? expandWord(arg.value, state) : [];
      return [{ text: `${arg.name}=${joinWords(values).text}`, known: values.every(({ known }) => known) }];
    });
    const input = node.redirects.flatMap((redirect): Word[] => {
      if (redirect.type === "HereDoc")
        return [
          { text: redirect.body.text, known: !/[$`\\]/.test(redirect.body.text) || !!redirect.delimiter?.quoted },
        ];
      return redirect.type === "HereString" && redirect.target ? expandWord(redirect.target, state) : [];
    });
    const words = [...expandWord(node.name, state), ...args];
    const isFed = this.feeds(node.redirects);
    const context = { state, script: this.script, invoke, upstream: isFed ? undefined : upstream };
    const isCaptured = state.isCaptured || node.redirects.some(sendsOutputToFile);
    state.with({ isFed: state.isFed || isFed, isCaptured }, () => {
      this.latest = invoke(context, words, input);
      if (this.latest) this.latest.syntax = node;
    });
  }
}

function sendsOutputToFile(redirect: Command["redirects"][number]): boolean {
  if (redirect.type !== "Redirect" || !/^&?>[>|]?$/.test(redirect.operator)) return false;
  const { descriptor, target } = redirect;
  const isOutput = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
  return isOutput && !/^\/dev\/(?:std|tty|fd)/.test(target?.value ?? "");
}

function selectsLines({ command: { name, operands, options } }: Invocation): boolean {
  if (name === "grep") return operands.length === 1 && options.every((option) => /^-[viEF]$/.test(option.name));
  return (
    ["head", "tail", "sort"].includes(name) &&
    operands.length === 0 &&
    options.every((option) => /^-[\dnur]$/.test(option.name))
  );
}

/** In `IFS=, read a b`, the variable holds for that one command. */
function isSplittingFor(command: Command, part: SyntaxNode): boolean {
  return command.name?.text === "read" && part.type === "Assignment" && /^IFS=[,:]?$/.test(part.text);
}

/** Returns undefined unless the line is plain commands that only read. Those take so little time that no timer is needed. */
export function analyseQuickly(source: string, cwd: string, programs: Programs): Analysis | undefined {
  const state = new ShellState(cwd, programs, false);
  new Walker(state).script(source);
  return state.needsTimer || state.runsUnseenSource ? undefined : state.analysis;
}

export function analyse(source: string, cwd: string, programs: Programs, isPowerShell = false): Analysis {
  const state = new ShellState(cwd, programs, true);
  const { analysis } = state;
  const { script } = new Walker(state);
  if (isPowerShell) walkPowerShell(lentToPowerShell({ state, script }), { text: source, known: true });
  else script(source);
  if (!state.runsUnseenSource) return analysis;
  if (state.readsKeyboard) analysis.interactive ??= "a shell";
  // The likeliest origin of that source is text in the same line.
  const printed = analysis.invocations.flatMap(({ command: { name, operands } }) =>
    name === "echo" || name === "printf" ? joinWords(operands).text : [],
  );
  const { parseError } = analysis;
  for (const text of [...printed, ...analysis.documents]) script(text.replaceAll("\\n", "\n"));
  analysis.parseError = parseError;
  return analysis;
}
