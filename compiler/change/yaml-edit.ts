/** Sets one value in a YAML text by editing the text itself, so that its comments and layout stay. */
import {
  type Alias,
  type Document,
  isMap,
  isScalar,
  type Node,
  type Pair,
  parseDocument,
  stringify,
  visit,
  type YAMLMap,
} from "yaml";

type Range = [start: number, valueEnd: number, end: number];

function parse(text: string): Document {
  return parseDocument(text, { merge: true });
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

function inOneLine(value: unknown): string {
  const options = { collectionStyle: "flow", lineWidth: 0, blockQuote: false, aliasDuplicateObjects: false } as const;
  return stringify(value, options).trim();
}

function nested(keys: string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** The nodes from the top of the document along `keys`, as far as they are written there. */
function nodesAlong(document: Document, keys: string[]): Node[] {
  const nodes = [document.contents as Node];
  for (const key of keys) {
    const parent = nodes.at(-1);
    const node = isMap(parent) ? (parent.get(key, true) as Node | undefined) : undefined;
    if (!node) break;
    nodes.push(node);
  }
  return nodes;
}

/** An alias on the way to the value, or to anything on that way, would carry the edit to another key. */
function withoutSharing(text: string, keys: string[]): string {
  const document = parse(text);
  const way = nodesAlong(document, keys);
  let shared: Alias | undefined;
  visit(document, {
    Alias(_key, alias) {
      if (way.includes(alias) || way.includes(alias.resolve(document) as Node)) shared ??= alias;
    },
  });
  if (!shared) return text;
  const [start, end] = shared.range as Range;
  return withoutSharing(splice(text, start, end, inOneLine(shared.resolve(document)?.toJS(document))), keys);
}

function withEntry(text: string, map: YAMLMap, entry: unknown, eol: string): string {
  const [start] = map.range as Range;
  const last = map.items.at(-1) as Pair<Node, Node | null> | undefined;
  const end = (last?.value ?? last?.key)?.range?.[1] ?? start + 1;
  if (map.flow) return splice(text, end, end, `${last ? "," : ""} ${inOneLine(entry).slice(1, -1).trim()}`);
  const indent = " ".repeat(
    start - text.lastIndexOf("\n", start) - 1 - (text.startsWith("\ufeff") && start === 1 ? 1 : 0),
  );
  // The entry goes on lines of its own, after the line on which the last value ends.
  const valueEnd = text.slice(0, end).trimEnd().length;
  const lineEnd = valueEnd + text.slice(valueEnd).search(/\r?\n|$/);
  const lines = stringify(entry, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd().split("\n");
  return splice(text, lineEnd, lineEnd, lines.map((line) => eol + indent + line).join(""));
}

export function setInYaml(original: string, keys: string[], value: string, eol: string): string {
  // The parser takes no lone carriage return for the end of a line.
  if (eol === "\r") return setInYaml(original.replaceAll("\r", "\n"), keys, value, "\n").replaceAll("\n", "\r");
  const text = withoutSharing(original, keys);
  const document = parse(text);
  const way = nodesAlong(document, keys);
  const [node, rest] = [way.at(-1) as Node, keys.slice(way.length - 1)];
  if (isScalar(node)) {
    const [start, end] = node.range as Range;
    const inserted = rest.length === 0 ? JSON.stringify(value) : inOneLine(nested(rest, value));
    // An empty value has no text, so it has no spaces around it either.
    return splice(text, start, end, start === end ? ` ${inserted}${text[end] === "#" ? " " : ""}` : inserted);
  }
  // A key that a merge brings in is replaced as a whole, so the new entry keeps what it held.
  const entry = parse(inOneLine({ [rest[0] as string]: node.toJS(document)[rest[0] as string] ?? undefined }));
  entry.setIn(rest, value);
  return withEntry(text, node as YAMLMap, entry.toJS(), eol);
}
