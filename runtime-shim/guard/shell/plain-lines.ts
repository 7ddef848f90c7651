/**
 * Parses the lines that most calls are: commands of plain or simply quoted words, joined by `;`, `&&`, `||` and `|`.
 * Loading the full parser would take longer than all the rest of a hook. A test holds the two to the same answers.
 */
import type { SyntaxNode } from "unbash";
import { UNKNOWN } from "./types.ts";

/** The fields of the full parser's nodes that the walk reads, and the node's children. */
export type PlainNode = SyntaxNode & { children: SyntaxNode[] };

const MAX_CHARS = 2000;
const TOKEN =
  /[ \t]*(?:(&&|\|\||[|;])|([12]?>>?|<)(?:(&[12])(?![^ \t|;&])|(?=[ \t]*[\w./]))|((?:[\w@%+=:,./^-]|(?<=\w)~|'[^']*'|"[^"$`\\!]*")+)(?![^ \t|;&]))[ \t]*/y;
/** These start syntax of their own, or take their arguments as assignments. */
const SPECIAL = `if then elif else fi for in do done while until case esac select function coproc time export declare \
typeset local readonly alias let eval`.split(" ");

function node(type: string, fields: object, children: SyntaxNode[] = []): PlainNode {
  return { type, ...fields, children } as PlainNode;
}

function word(text: string): PlainNode {
  const isQuoted = text.includes("'") || text.includes('"');
  return node("Word", { text, value: isQuoted ? text.replace(/'([^']*)'|"([^"]*)"/g, "$1$2") : text });
}

function redirection(written: string, target: PlainNode): PlainNode {
  const value = Number.parseInt(written, 10);
  const descriptor = value ? { type: "FileDescriptor", value } : undefined;
  return node("Redirect", { operator: written.slice(value ? 1 : 0), descriptor, target });
}

function groupOf(type: string, commands: SyntaxNode[], fields: object = {}): SyntaxNode {
  return commands.length === 1 ? (commands[0] as SyntaxNode) : node(type, { commands, ...fields }, commands);
}

/** Returns undefined for any line that is not plain. */
export function parsePlainLine(line: string): PlainNode | undefined {
  if (line.length > MAX_CHARS || line.includes(UNKNOWN)) return undefined;
  const statements: SyntaxNode[] = [];
  let chain: SyntaxNode[] = [];
  let pipeline: SyntaxNode[] = [];
  let words: SyntaxNode[] = [];
  let redirects: SyntaxNode[] = [];
  let operators: string[] = [];
  let redirecting: string | undefined;

  const end = (operator: string): boolean => {
    const [name, ...args] = words as (SyntaxNode & { text: string })[];
    if (!name || redirecting || SPECIAL.includes(name.text) || name.text.includes("=")) return false;
    pipeline.push(node("Command", { name, args, prefix: [], redirects }, redirects));
    [words, redirects] = [[], []];
    if (operator === "|") return true;
    chain.push(groupOf("Pipeline", pipeline));
    pipeline = [];
    if (operator !== ";") {
      operators.push(operator);
      return true;
    }
    const command = groupOf("AndOr", chain, { operators });
    statements.push(node("Statement", { command }, [command]));
    [chain, operators] = [[], []];
    return true;
  };

  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < line.length; ) {
    const [, operator, redirect, descriptor, text] = TOKEN.exec(line) ?? [];
    if (operator) {
      if (!end(operator)) return undefined;
    } else if (redirect && !redirecting && words.length > 0) {
      // Joining two of the standard streams touches no file.
      if (!descriptor) redirecting = redirect;
      else if (!/^\d?>$/.test(redirect)) return undefined;
    } else if (text && redirecting) {
      redirects.push(redirection(redirecting, word(text)));
      redirecting = undefined;
    } else if (text) words.push(word(text));
    else return undefined;
  }
  return end(";") ? node("Script", {}, statements) : undefined;
}
