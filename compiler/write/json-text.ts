/**
 * Adds and removes one member of a JSON text, touching no other byte, so that a removal undoes an insertion exactly.
 * jsonc-parser's own `modify` reformats the neighbouring lines, and so cannot be used.
 */
import { createScanner, type Node, parseTree } from "jsonc-parser";

const COMMA_TOKEN = 5;

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset))?.[0] ?? "";
}

function lineEnd(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function splice(text: string, start: number, end: number, inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

type Movable = { -readonly [Key in keyof Node]: Node[Key] };

/** Moves each node of a tree that starts at `from` or later. */
function shift(node: Movable, from: number, by: number): void {
  if (node.offset >= from) node.offset += by;
  for (const child of node.children ?? []) shift(child, from, by);
}

/** Brings the tree up to date with a member's text at `at`, so that the file is not parsed again for each entry. */
function graft(container: Node, at: number, inserted: string): void {
  const [opening, closing] = container.type === "array" ? "[]" : "{}";
  const member = parseTree(opening + inserted.replace(/^,/, " ") + closing)?.children?.[0] as Movable;
  shift(member, 0, at - 1);
  let root: Movable = container;
  for (let outer: Movable | undefined = container; outer; outer = outer.parent) {
    outer.length += inserted.length;
    root = outer;
  }
  shift(root, at, inserted.length);
  member.parent = container;
  container.children?.push(member);
}

/** `key` is absent for an item of a list. The tree that `container` is in then describes the returned text. */
export function insertMember(text: string, container: Node, key: string | undefined, value: unknown): string {
  const eol = lineEnd(text);
  const unit = /^([ \t]+)"/m.exec(text)?.[1] ?? "  ";
  const outer = indentAt(text, container.offset);
  const plain = (key === undefined ? "" : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, unit);
  // The text is held as Latin-1, so what is added has to be ASCII.
  const json = plain.replace(/[\u0080-\uffff]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const member = eol + outer + unit + json.replaceAll("\n", eol + outer + unit);
  const last = container.children?.at(-1);
  const at = last ? last.offset + last.length : container.offset + container.length - 1;
  const inserted = last ? `,${member}` : member + eol + outer;
  graft(container, at, inserted);
  return splice(text, at, at, inserted);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  return (scanner.scan() as number) === COMMA_TOKEN ? scanner.getTokenOffset() : undefined;
}

/** `member` is a property, or an item of a list. Comments around it stay. */
export function removeMember(text: string, member: Node): string {
  const container = member.parent as Node;
  const siblings = container.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const end = member.offset + member.length;
  const before = text.slice(0, member.offset).replace(/(?:\r?\n)?[ \t]*$/, "");
  // The end of a line that holds a comment is what ends that comment, so it has to stay.
  const start = /(?:^|\s)\/\/.*$/.test(before.split("\n").at(-1) ?? "") ? member.offset : before.length;
  const comma = commaAfter(text, previous ?? member);
  if (previous && comma !== undefined) return splice(splice(text, start, end), comma, comma + 1);
  if (comma !== undefined) return splice(splice(text, comma, comma + 1), start, end);
  return splice(text, start, end + (/^\s*(?=[\]}])/.exec(text.slice(end))?.[0].length ?? 0));
}
