/** The pieces of PowerShell below its grammar: white space, variables, strings and bare words. */
import { type Node, type NodeOf, outsideSubset, Unreadable } from "./syntax.ts";

/** PowerShell takes typographic quotes for plain ones. */
const SINGLE = "'\\u2018-\\u201b";
const DOUBLE = '"\\u201c-\\u201e';
const SPACE = "\\t\\v\\f\\u0085\\p{Z}";
export const QUOTES = SINGLE + DOUBLE;
/** The characters at which a bare word ends. */
export const WORD_ENDS = `${SPACE}\\r\\n&(),;{}|`;

export function sticky(pattern: string): RegExp {
  return new RegExp(pattern, "iuy");
}

const BLANKS = `[${SPACE}]|\`(?:\\r\\n?|\\n)|<#[^]*?#>|#[^\\r\\n]*`;
const BLANK = sticky(`(?:${BLANKS})*`);
const BLANK_LINES = sticky(`(?:${BLANKS}|[\\r\\n])*`);
const VARIABLE = sticky("\\$(?:\\{([^{}`]+)\\}|([$?^]|(?:[\\p{L}\\p{Nd}_?]|:(?!:))+))");
const LITERAL_STRING = sticky(`[${SINGLE}]((?:[^${SINGLE}]|[${SINGLE}]{2})*)[${SINGLE}](?![${SINGLE}])`);
const DOUBLED_SINGLE = new RegExp(`[${SINGLE}]([${SINGLE}])`, "g");
const DOUBLE_QUOTE = sticky(`[${DOUBLE}]`);
const DOCUMENT_START = sticky(`@(?:([${SINGLE}])|[${DOUBLE}])[${SPACE}]*(?=[\\r\\n])`);
const LINE_BREAK = /\r\n?|\n/y;
const ANY = /[\s\S]/y;
const ORDINARY = sticky(`[^${QUOTES}${WORD_ENDS}$\`]+`);
export const WORD_END = sticky(`(?=[${WORD_ENDS}])|$`);
/** A word that starts so is an operator, or PowerShell splits it by rules of its own. */
const ODD_START = sticky(
  `[<>@\\]\\u2013-\\u2015]|\`(?:\\s|$)|--%|\\.[$${QUOTES}]|-[\\p{L}_?](?:[^${WORD_ENDS}${QUOTES}]*\`|[^${WORD_ENDS}${QUOTES}:$]*\\$[^${WORD_ENDS}${QUOTES}]*[${QUOTES}])`,
);
const ESCAPES: Record<string, string> = {
  0: "\0",
  a: "\x07",
  b: "\b",
  e: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

function joined(parts: Node[]): NodeOf<"text" | "template"> {
  const texts = parts.flatMap((part) => (part.type === "text" ? part.value : []));
  return texts.length === parts.length ? { type: "text", value: texts.join("") } : { type: "template", parts };
}

/** Where the bracket at the start of the text is closed, if quotes count for nothing. */
function endOfBrackets(text: string): number {
  let depth = 0;
  for (const { 0: bracket, index } of text.matchAll(/[()]/g)) {
    depth += bracket === "(" ? 1 : -1;
    if (depth === 0) return index + 1;
  }
  return -1;
}

export abstract class Scanner {
  protected at = 0;
  protected readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  /** Reads statements up to and with a closing `)`. */
  protected abstract group(): Node;

  protected peek(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.source) ?? undefined;
  }

  protected take(pattern: RegExp): RegExpExecArray | undefined {
    const match = this.peek(pattern);
    this.at += match?.[0].length ?? 0;
    return match;
  }

  /** Takes the next token of this line, if it matches. */
  protected next(pattern: RegExp): RegExpExecArray | undefined {
    this.take(BLANK);
    return this.take(pattern);
  }

  /** Takes the next token, on whichever line, if it matches. */
  protected nextBelow(pattern: RegExp): RegExpExecArray | undefined {
    const start = this.at;
    this.skipLines();
    const match = this.take(pattern);
    if (!match) this.at = start;
    return match;
  }

  protected skipLines(): void {
    this.take(BLANK_LINES);
  }

  protected expect(pattern: RegExp): RegExpExecArray {
    this.skipLines();
    return this.take(pattern) ?? this.fail();
  }

  protected fail(): never {
    if (this.at >= this.source.length) throw new Unreadable("it ends too early, as with an open quote or bracket");
    // The message is journalled, so it quotes no more than one token.
    const line = this.source.slice(0, this.at).split("\n").length;
    return outsideSubset(`the \`${this.peek(/[a-z]{1,12}|[\s\S]/iy)?.[0]}\` in line ${line}`);
  }

  protected variable(): NodeOf<"variable"> | undefined {
    const match = this.take(VARIABLE);
    if (!match) return undefined;
    const name = (match[1] ?? (match[2] as string)).replace(/^(?:script|global|local|private|using):/i, "");
    // With a drive, a variable is a file or a function. The other one changes what any cmdlet is given.
    if (/^(?!env:).*:|^PSDefaultParameterValues$/is.test(name)) outsideSubset(`\`$${name.split(":")[0]}\``);
    return { type: "variable", name };
  }

  /** PowerShell finds the end of a `$( )` in a string by counting brackets, and undoes doubled quotes in it. */
  private embedded(): Node | undefined {
    const start = this.at;
    if (!this.take(/\$\(/y)) return this.variable();
    const group = this.group();
    const text = this.source.slice(start, this.at);
    if (endOfBrackets(text) !== text.length || /[`"\u201c-\u201e]["\u201c-\u201e]/.test(text))
      outsideSubset("a quoted bracket or an escaped quote inside `$( )` in a string");
    return group;
  }

  /** The next piece of text in which variables and escapes count. */
  private piece(): Node {
    const embedded = this.embedded();
    if (embedded) return embedded;
    if (this.peek(/\$[{:]/y)) this.fail();
    const [, code, escaped] = this.take(/`(?:u\{((?:10|[\da-fA-F])?[\da-fA-F]{1,4})\}|([\s\S]))/y) ?? [];
    if (code) return { type: "text", value: String.fromCodePoint(Number.parseInt(code, 16)) };
    if (escaped) return { type: "text", value: ESCAPES[escaped] ?? escaped };
    return { type: "text", value: (this.take(ORDINARY) ?? this.take(ANY) ?? this.fail())[0] };
  }

  private document(isLiteral: boolean): Node {
    const end = sticky(`(?:\\r\\n?|\\n)[${isLiteral ? SINGLE : DOUBLE}]@`);
    const parts: Node[] = [];
    if (!this.peek(end)) this.take(LINE_BREAK);
    const start = this.at;
    while (!this.peek(end)) {
      if (!isLiteral && this.peek(/`[\r\n]/y)) this.fail();
      parts.push(isLiteral ? { type: "text", value: (this.take(/[^\r\n]+|[\r\n]/y) ?? this.fail())[0] } : this.piece());
    }
    const document = this.source.slice(start, this.at);
    this.take(end);
    return { type: "template", parts: parts.every(({ type }) => type === "text") ? [joined(parts)] : parts, document };
  }

  private quoted(): Node | undefined {
    const literal = this.take(LITERAL_STRING)?.[1];
    if (literal !== undefined) return { type: "text", value: literal.replace(DOUBLED_SINGLE, "$1") };
    if (!this.take(DOUBLE_QUOTE)) return undefined;
    const parts: Node[] = [];
    // Of two quotes in a row, the second is text.
    while (!this.take(DOUBLE_QUOTE) || this.peek(DOUBLE_QUOTE)) parts.push(this.piece());
    return joined(parts);
  }

  protected string(): Node | undefined {
    const start = this.take(DOCUMENT_START);
    return start ? this.document(start[1] !== undefined) : this.quoted();
  }

  protected bareWord(): Node {
    if (this.peek(WORD_END) || this.peek(ODD_START)) this.fail();
    const parts: Node[] = [];
    while (!this.peek(WORD_END)) {
      if (this.peek(/`(?:[\r\n]|$)/y)) this.fail();
      const quoted = this.quoted();
      if (!quoted && this.peek(/['\u2018-\u201b]/y)) throw new Unreadable("a quote is not closed");
      parts.push(quoted ?? this.piece());
    }
    return { ...joined(parts), isBare: true };
  }
}
