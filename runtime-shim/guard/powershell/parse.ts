/** Parses a strict subset of PowerShell. A host test holds it to the answers of PowerShell's own parser. */
import { QUOTES, Scanner, sticky, WORD_END, WORD_ENDS } from "./scanner.ts";
import { type Node, outsideSubset, type Target } from "./syntax.ts";

const word = (names: string): RegExp => sticky(`(?:${names})(?![^${WORD_ENDS}])`);
const KEYWORD = word("if|foreach|for|while|do|try|exit|return|throw|break|continue");
const OTHER_KEYWORDS =
  "function|filter|switch|class|enum|param|trap|using|data|begin|process|end|clean|dynamicparam|workflow|configuration|parallel|sequence|inlinescript|define|from|var|else|elseif|catch|finally|until";
const OTHER_KEYWORD = word(OTHER_KEYWORDS);
const [ELSE_IF, ELSE, CATCH, FINALLY, IN, WHILE] = ["elseif", "else", "catch", "finally", "in", "while|until"].map(
  word,
) as [RegExp, RegExp, RegExp, RegExp, RegExp, RegExp];
const NUMBER_TEXT = "(?:0x[\\da-f]+|\\d+(?:\\.\\d+)?)(?:[kmgtp]b)?";
const NUMBER = sticky(`${NUMBER_TEXT}(?=[${WORD_ENDS}\\]+*/%=-]|\\.\\.|$)`);
const EXPRESSION_START = sticky(`[$(@[{!,+${QUOTES}-]`);
const PARAMETER = sticky(`-([\\p{L}_?][^${WORD_ENDS}${QUOTES}.[:\`]*)(?:(:)|(?=[${WORD_ENDS}.[]|$))`);
const CALL_OPERATOR = sticky(`&(?!&)|\\.(?=[\\s$({${QUOTES}])`);
const STATEMENT_END = /(?=[;\r\n)}])|$/y;
const COMMAND_END = /(?=[;\r\n)}|&])|$/y;
const TYPE = /\[([a-z][\w.]*(?:\[[\w.,[\] ]*?\])?)\]/iy;
const UNARY = /(?:-(?:b?not|join|[ci]?split)\b|!|,|-(?![a-z-])|\+(?!\+))/iy;
const BINARY =
  /-(?:[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|b?(?:and|x?or)|join|is(?:not)?|as|f|sh[lr])\b|\.\.|(?:\?\?|[*/%]|\+(?!\+)|-(?![a-z-]))(?!=)|[?:](?=\s)/iy;
const NOTHING: Node = { type: "list", items: [] };

class Parser extends Scanner {
  script(): Node[] {
    return this.statements(/$/y);
  }

  private statements(end: RegExp): Node[] {
    const body: Node[] = [];
    while (!this.nextBelow(end)) if (!this.nextBelow(/;/y)) body.push(this.statement());
    return body;
  }

  protected group(): Node {
    return { type: "group", body: this.statements(/\)/y) };
  }

  private block(): Node {
    this.expect(/\{/y);
    return { type: "block", body: this.statements(/\}/y) };
  }

  private condition(): Node {
    this.expect(/\(/y);
    return this.bracketed();
  }

  /** Plain brackets hold one pipeline, in which `if` or `exit` would be the name of a command. */
  private bracketed(): Node {
    this.skipLines();
    const body = [this.chain()];
    this.expect(/\)/y);
    return { type: "group", body };
  }

  private statement(): Node {
    this.skipLines();
    const other = this.peek(OTHER_KEYWORD)?.[0];
    if (other) outsideSubset(`\`${other}\``);
    const keyword = this.take(KEYWORD)?.[0].toLowerCase();
    if (keyword && !/^(?:exit|return|throw|break|continue)$/.test(keyword)) return this.compound(keyword);
    const node = keyword && this.next(STATEMENT_END) ? NOTHING : this.chain();
    if (!this.next(STATEMENT_END)) this.fail();
    return node;
  }

  private compound(keyword: string): Node {
    if (keyword === "foreach") {
      this.expect(/\(/y);
      this.skipLines();
      const { name } = this.variable() ?? this.fail();
      this.expect(IN);
      return { type: "foreach", name, list: this.bracketed(), body: this.block() };
    }
    const body: Node[] = [];
    if (keyword === "for") {
      this.expect(/\(/y);
      body.push(this.group(), this.block());
    } else if (keyword === "do") {
      body.push(this.block());
      this.expect(WHILE);
      body.push(this.condition());
    } else if (keyword === "try") {
      body.push(this.block());
      while (this.nextBelow(CATCH)) {
        while (this.nextBelow(TYPE)) this.nextBelow(/,/y);
        body.push(this.block());
      }
      if (this.nextBelow(FINALLY)) body.push(this.block());
    } else {
      do body.push(this.condition(), this.block());
      while (keyword === "if" && this.nextBelow(ELSE_IF));
      if (keyword === "if" && this.nextBelow(ELSE)) body.push(this.block());
    }
    return { type: "block", body };
  }

  private chain(): Node {
    const pipelines = [this.pipeline()];
    const operators: string[] = [];
    for (let match = this.next(/&&|\|\|/y); match; match = this.next(/&&|\|\|/y)) {
      operators.push(match[0]);
      this.skipLines();
      pipelines.push(this.pipeline());
    }
    return operators.length > 0 ? { type: "chain", pipelines, operators } : (pipelines[0] as Node);
  }

  private pipeline(): Node {
    const elements: Node[] = [];
    if (this.peek(EXPRESSION_START) || this.peek(NUMBER)) {
      const body = this.expression(true);
      const operator = this.next(/(?:[-+*/%]|\?\?)?=/y)?.[0];
      if (operator) return { type: "assignment", target: body, operator, value: this.statement() };
      const targets: Target[] = [];
      while (this.redirection(targets));
      elements.push(targets.length > 0 ? { type: "redirected", body, targets } : body);
    } else elements.push(this.command());
    while (this.nextBelow(/\|(?!\|)/y)) {
      this.skipLines();
      if (this.peek(EXPRESSION_START) || this.peek(NUMBER)) this.fail();
      elements.push(this.command());
    }
    return elements.length > 1 ? { type: "pipeline", elements } : (elements[0] as Node);
  }

  private redirection(targets: Target[]): boolean {
    if (this.next(/[2-6*]>&1/y)) return true;
    const operator = this.take(/[1-6*]?>>?/y)?.[0];
    if (!operator) return false;
    if (this.next(COMMAND_END) || this.peek(PARAMETER)) this.fail();
    targets.push({ path: this.argument(), appends: operator.endsWith(">>") });
    return true;
  }

  private command(): Node {
    const isCalled = this.take(CALL_OPERATOR) !== undefined;
    // A label, and what PowerShell might take for a number in a form that is not read here.
    if (this.next(/(?=[:=*]|\.?\d(?!z\b))/y) && !isCalled) this.fail();
    const name = isCalled ? this.argument() : this.bareWord();
    if (!isCalled && name.type !== "text") outsideSubset("a variable in a command's name without `&`");
    const args: Node[] = [];
    const targets: Target[] = [];
    while (!this.next(COMMAND_END)) {
      if (this.redirection(targets)) continue;
      const parameter = this.take(PARAMETER);
      if (!parameter) args.push(this.argumentList());
      else
        args.push({
          type: "parameter",
          name: parameter[1] as string,
          value: parameter[2] ? this.argumentList() : undefined,
        });
    }
    const body: Node = { type: "command", name, args };
    return targets.length > 0 ? { type: "redirected", body, targets } : body;
  }

  private argumentList(): Node {
    if (this.next(COMMAND_END)) this.fail();
    const items = [this.argument()];
    while (this.next(/,/y)) {
      this.skipLines();
      if (this.peek(PARAMETER)) this.fail();
      items.push(this.argument());
    }
    return items.length > 1 ? { type: "list", items } : (items[0] as Node);
  }

  private argument(): Node {
    const start = this.at;
    const splatted = this.take(/@(\w+)(?=[\s;|)}]|$)/y)?.[1];
    if (splatted) return { type: "variable", name: splatted, isSplatted: true };
    if (this.peek(/[\d*]>/y)) this.fail();
    const primary = this.primary();
    // A variable that runs on into other text is the start of a word.
    if (!primary || (primary.type === "variable" && !this.peek(WORD_END) && !this.peek(/[.[:>=]/y))) {
      this.at = start;
      return this.bareWord();
    }
    const node = this.postfix(primary);
    if (this.peek(/[({]/y) || !(this.peek(WORD_END) || (primary.type !== "variable" && this.peek(/>/y)))) this.fail();
    return node;
  }

  private expression(takesCommas: boolean): Node {
    const parts = [this.list(takesCommas)];
    const operators: string[] = [];
    for (
      let match = this.next(/(?!\*>)/y) && this.take(BINARY);
      match;
      match = this.next(/(?!\*>)/y) && this.take(BINARY)
    ) {
      const operator = match[0].toLowerCase();
      const right = this.list(takesCommas);
      if (operator === "-as" && right.type !== "type") outsideSubset("`-as` with a computed type");
      operators.push(operator);
      parts.push(right);
    }
    return operators.length > 0 ? { type: "operation", operators, parts } : (parts[0] as Node);
  }

  private list(takesCommas: boolean): Node {
    const items = [this.operand()];
    while (takesCommas && this.next(/,/y)) items.push(this.operand());
    return items.length > 1 ? { type: "list", items } : (items[0] as Node);
  }

  private operand(): Node {
    this.skipLines();
    if (this.take(/\+\+|--/y)) return { type: "assignment", target: this.operand(), operator: "+=", value: NOTHING };
    const unary = this.take(UNARY)?.[0];
    if (unary) return { type: "operation", operators: [unary], parts: [this.operand()] };
    const number = this.take(NUMBER)?.[0];
    if (number) return { type: "text", value: number };
    const name = this.take(TYPE)?.[1];
    if (name && !this.peek(/::/y))
      return this.next(/(?=[$(@[\d'"])/y) ? { type: "cast", name, value: this.operand() } : { type: "type", name };
    const target = this.postfix(name ? { type: "type", name } : (this.primary() ?? this.fail()));
    return this.take(/\+\+|--/y) ? { type: "assignment", target, operator: "+=", value: NOTHING } : target;
  }

  private primary(): Node | undefined {
    if (this.take(/[$@]\(/y)) return this.group();
    if (this.take(/\(/y)) return this.bracketed();
    if (this.take(/@\{/y)) return this.hashTable();
    return this.peek(/\{/y) ? this.block() : (this.string() ?? this.variable());
  }

  private hashTable(): Node {
    const parts: Node[] = [];
    while (!this.nextBelow(/\}/y)) {
      if (this.nextBelow(/;/y)) continue;
      if (!this.nextBelow(/[a-z_]\w*/iy)) parts.push(this.operand());
      this.expect(/=/y);
      parts.push(this.statement());
    }
    return { type: "operation", operators: ["@{}"], parts };
  }

  private postfix(target: Node): Node {
    if (this.take(/\[/y)) {
      const index = this.expression(true);
      this.expect(/\]/y);
      return this.postfix({ type: "operation", operators: ["[]"], parts: [target, index] });
    }
    const member = this.take(target.type === "type" ? /::([a-z_]\w*)/iy : /\.(?:([a-z_]\w*)|'([\w@/.:-]+)'(?!'))/iy);
    if (!member) return target;
    const name = member[1] ?? (member[2] as string);
    if (!this.take(/\(/y)) return this.postfix({ type: "member", target, name });
    const args: Node[] = [];
    while (!this.nextBelow(/\)/y)) {
      if (args.length > 0) this.expect(/,/y);
      args.push(this.expression(false));
    }
    return this.postfix({ type: "member", target, name, args });
  }
}

export function parsePowerShell(source: string): Node[] {
  return new Parser(source).script();
}
