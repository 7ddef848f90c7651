/** Walks the syntax of a PowerShell line. It follows values as far as the text shows them, and notes each command. */
import { expandHome } from "../../../core/paths.ts";
import { isFolder } from "../shell/folders.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { literal, UNKNOWN, type Word } from "../shell/types.ts";
import { type CommandCall, noteSameAs, type Programs, runCommand, type Session } from "./commands.ts";
import { checkAssignedProperty, checkMethod, checkType, commandOfStatic } from "./dotnet.ts";
import { narrowedBy } from "./filters.ts";
import { parsePowerShell } from "./parse.ts";
import { variablesPrinted } from "./printed.ts";
import { type Node, type NodeOf, outsideSubset, type Target, Unreadable } from "./syntax.ts";
import { asPath, concatenate, filesOf, guess, SOMETHING, type Value, WILDCARD } from "./values.ts";
import { Variables } from "./variables.ts";

/** These parameters store something in the variable that they name. */
const STORES = /^(?:[eiopsw]v|(?:outv|errorv|warningv|informationv|pi|sessionv|va)[a-z]*)$/i;

function holdsBlock(node: Node): boolean {
  if (node.type === "parameter") return node.value !== undefined && holdsBlock(node.value);
  if (node.type === "list") return node.items.some(holdsBlock);
  return node.type === "block" || (node.type === "operation" && node.parts.some(holdsBlock));
}

export class Walker {
  private readonly state: ShellState;
  private readonly session: Session;
  private readonly variables: Variables;
  /** .NET takes a relative path from where the process started, wherever the shell has gone since. */
  private readonly startFolders: ShellState["folders"];

  constructor(programs: Programs) {
    this.state = programs.state;
    this.session = { ...programs, run: (source) => this.run(source) };
    this.variables = new Variables(this.state);
    this.startFolders = this.state.folders;
  }

  run({ text, known }: Word): void {
    const { state } = this;
    if (!known) state.unresolved("what PowerShell would run is not plain text");
    state.nested(() =>
      this.attempt(() => {
        const body = parsePowerShell(text);
        const printed = body.flatMap((node) => variablesPrinted(node));
        if (printed.length > 0)
          state.with({ isImplied: true }, () => this.session.invoke(["printenv", ...printed].map(literal), []));
        return this.sequence(body);
      }),
    );
  }

  private attempt(action: () => Value[]): Value[] {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      // As with bash, the text of a package's script is no fault of this command.
      if (!this.state.isForGatesOnly) this.state.analysis.parseError ??= error.message;
      return [SOMETHING];
    }
  }

  private sequence(body: Node[]): Value[] {
    const { state } = this;
    return body.flatMap((node) => {
      const before = state.folders;
      const values = this.attempt(() => this.visit(node));
      // A change to a folder that is not there yet may fail, and the next statement runs all the same.
      if (state.folders !== before && state.cwds.some((cwd) => !isFolder(cwd))) state.widen(before);
      return values;
    });
  }

  /** A second round starts with what the first one changed, so it is walked too. */
  private perhaps(action: () => Value[]): Value[] {
    const { state, variables } = this;
    const round = (): Value[] => {
      const before = state.folders;
      const values = variables.uncertainly(action);
      state.widen(before);
      return values;
    };
    const [changes, cwds] = [variables.changes, state.cwds.length];
    const values = round();
    return (variables.changes === changes && state.cwds.length === cwds ? values : round()).map(guess);
  }

  private visit(node: Node, input?: Value[]): Value[] {
    switch (node.type) {
      case "text":
        return [{ text: node.value, known: !node.value.includes(UNKNOWN) }];
      case "template": {
        if (node.document) this.state.analysis.documents.push(node.document);
        const parts = node.parts.map((part) => this.visit(part));
        const [only] = parts;
        // The name of a file, in quotes, still stands for that file.
        if (parts.length === 1 && only?.every(({ patterns }) => patterns))
          return only.map((each) => ({ ...each, isItem: false }));
        return concatenate(parts);
      }
      case "variable":
        return this.variables.get(node.name);
      case "list":
        return node.items.flatMap((item) => this.visit(item));
      case "group":
        return this.sequence(node.body);
      case "block":
        return this.perhaps(() => this.sequence(node.body));
      case "type":
        checkType(node.name);
        return [SOMETHING];
      case "cast": {
        checkType(node.name);
        const values = this.visit(node.value);
        return /^string$/i.test(node.name) ? concatenate([values]) : values.map(guess);
      }
      case "member":
        return this.member(node);
      case "operation":
        return this.operation(node);
      case "parameter":
        return node.value ? this.visit(node.value) : [];
      case "command":
        return this.command(node, input);
      case "redirected":
        for (const target of node.targets) this.redirect(target);
        return this.visit(node.body, input).map(guess);
      case "pipeline":
        return node.elements.reduce<Value[] | undefined>((fed, element) => this.visit(element, fed), undefined) ?? [];
      case "chain":
        return this.chain(node);
      case "assignment":
        return this.assign(node);
      case "foreach":
        return this.variables.within(node.name, this.visit(node.list).map(guess), () => this.visit(node.body));
    }
  }

  /** After `a &&`, the shell is where `a` left it. After `||` or the whole chain, it may be wherever it has been. */
  private chain({ pipelines, operators }: NodeOf<"chain">): Value[] {
    const { state } = this;
    const visited = [state.folders];
    const values = pipelines.flatMap((pipeline, index) => {
      if (operators[index - 1] === "||") for (const folders of visited) state.widen(folders);
      const output = this.variables.uncertainly(() => this.visit(pipeline));
      visited.push(state.folders);
      return output;
    });
    for (const folders of visited) state.widen(folders);
    return values.map(guess);
  }

  private operation({ operators, parts }: NodeOf<"operation">): Value[] {
    const values = parts.map((part) => this.variables.uncertainly(() => this.visit(part)));
    if (operators[0] === "[]") return (values[0] ?? []).map(guess);
    if (parts.length > 1 && operators.every((each) => each === "+") && values.every(({ length }) => length === 1))
      return concatenate(values).map(guess);
    return [{ ...SOMETHING, isItem: values.flat().some(({ isItem }) => isItem) }];
  }

  private redirect({ path: target, appends }: Target): void {
    if (target.type === "variable" && target.name.toLowerCase() === "null") return;
    for (const path of this.visit(target).flatMap((value) => filesOf(asPath(value), this.state.cwds, true)))
      this.state.noteWrite({ path, ...(!appends && { discards: "content" }) });
  }

  private assign({ target, operator, value }: NodeOf<"assignment">): Value[] {
    const values = this.visit(value);
    if (target.type === "variable") {
      // A command that fails leaves the variable as it was.
      const isSure = operator === "=" && (value.type === "text" || !this.variables.has(target.name));
      if (isSure) this.variables.set(target.name, values);
      else this.variables.doubt(target.name, operator === "=" ? values : [...values, SOMETHING]);
    } else if (target.type === "cast" || target.type === "list") {
      if (target.type === "cast") checkType(target.name);
      for (const each of target.type === "cast" ? [target.value] : target.items)
        this.variables.uncertainly(() =>
          this.assign({ type: "assignment", target: each, operator: "+=", value: { type: "list", items: [] } }),
        );
    } else {
      if (target.type === "member")
        checkAssignedProperty(target.name, target.target.type === "type" ? target.target.name : undefined);
      this.visit(target);
      // Any variable may hold the list or the object that is changed.
      if (target.type !== "member" || /^value$/i.test(target.name)) this.variables.doubtLists(values);
    }
    return values.map(guess);
  }

  private member({ target, name, args }: NodeOf<"member">): Value[] {
    const { state } = this;
    const targets = this.visit(target);
    if (!args) {
      if (/^(?:FullName|Path|PSPath|ProviderPath)$/i.test(name))
        return targets.map((value) => ({ ...value, isItem: false, mayBeAbsent: !value.isLocation }));
      const isText = /(?:Name|Extension)$/i.test(name);
      return [{ ...SOMETHING, isItem: !isText && targets.some(({ isItem }) => isItem) }];
    }
    const values = this.argumentValues(args, targets);
    if (target.type !== "type") {
      checkMethod(name, targets);
      if (/^foreach$/i.test(name) && args[0]?.type !== "block") outsideSubset("`ForEach` without a script block");
      return /^where$/i.test(name) ? targets.map(guess) : [SOMETHING];
    }
    const line = commandOfStatic(target.name, name, values);
    if (line)
      state.with({ folders: state.folders }, () => {
        state.widen(this.startFolders);
        noteSameAs(this.session, [literal(`[${target.name}]::${name}`)], [line]);
      });
    return [SOMETHING];
  }

  /** In a script block among the arguments, `$_` is each of `items`. */
  private argumentValues(args: Node[], items?: Value[]): Value[][] {
    return args.map((arg) =>
      items && holdsBlock(arg) ? this.variables.within("_", items.map(guess), () => this.visit(arg)) : this.visit(arg),
    );
  }

  /** On Unix, a program is given what a bare word's `~` and wildcards stand for. */
  private programWords(node: Node, values: Value[]): Word[] {
    if (node.type === "parameter") {
      if (!node.value) return [literal(`-${node.name}`)];
      return values.length === 1
        ? concatenate([[literal(`-${node.name}:`)], values])
        : [literal(`-${node.name}:`), ...values];
    }
    if (node.type === "list" && values.length === node.items.length)
      return concatenate(values.flatMap((value, index) => (index > 0 ? [[literal(",")], [value]] : [[value]])));
    // If there is nothing in its place, the next argument moves up.
    if (!("isBare" in node)) return values.map((value) => (value.mayBeAbsent ? guess(value) : value));
    return values.flatMap((value) => {
      const path = { ...value, text: expandHome(value.text) };
      const matches =
        WILDCARD.test(path.text) && !path.text.includes("\\") ? filesOf(path, this.state.cwds, true) : [path];
      const visible = matches.filter(({ text }) => !/(?:^|\/)\.[^./]/.test(text) || /(?:^|\/)\.[^./]/.test(path.text));
      return visible.length > 0 ? visible : [path];
    });
  }

  private command(node: NodeOf<"command">, input?: Value[]): Value[] {
    const { state, variables } = this;
    const names = this.visit(node.name);
    const selected = input && narrowedBy(node, input);
    const values = this.argumentValues(node.args, selected);
    if (node.name.type === "block") return names;
    const dashes = node.args.findIndex((arg) => arg.type === "text" && arg.isBare && arg.value === "--");
    const args = node.args.flatMap((arg, index): CommandCall["args"] => {
      const given = values[index] as Value[];
      if (index === dashes) return [];
      if (arg.type === "variable" && arg.isSplatted) return [{ name: `@${arg.name}` }];
      if (arg.type !== "parameter") return [{ values: given, isBlock: arg.type === "block" }];
      if (dashes >= 0 && index > dashes) return [{ values: this.programWords(arg, given) }];
      if (STORES.test(arg.name))
        for (const { text } of arg.value ? given : (values[index + 1] ?? [])) variables.doubt(text.replace(/^\+/, ""));
      return [{ name: arg.name, values: arg.value && given, isBlock: arg.value?.type === "block" }];
    });
    const words = (): Word[] => node.args.flatMap((arg, index) => this.programWords(arg, values[index] as Value[]));
    const output: Value[] = [];
    state.with({ isFed: state.isFed || input !== undefined }, () => {
      for (const name of names.length > 0 ? names : [SOMETHING])
        output.push(...this.attempt(() => runCommand(this.session, { name, args, words, input: selected })));
    });
    return output;
  }
}
