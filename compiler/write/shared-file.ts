/** Brings rolepack's entries in a shared JSON file up to date, and leaves every foreign byte where it is. */
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { canonicalJson } from "../../core/hash.ts";
import { memoizeFor } from "../../core/memoize.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import type { Entry } from "../target.ts";
import { insertMember, removeMember } from "./json-text.ts";
import type { SharedRecord } from "./manifest.ts";
import { sidesOf } from "./merge.ts";

export interface EntryConflict {
  key: string;
  problem: string;
  offset: number;
}

export interface SharedResult {
  /** This is absent if the file is to be deleted. */
  text?: string;
  record: SharedRecord;
  /** What was replaced to get there, which only `--force` may do. */
  conflicts: EntryConflict[];
}

export const EDITED = "it was edited by hand";
const WHOLE_FILE = "the top";
const EMPTY = "{}\n";
const BOM = "\uFEFF";

/** What starts the shim is rolepack's, whoever put it there. */
function isOurs(value: unknown): boolean {
  return JSON.stringify(value).includes(`${ROLEPACK_DIR}/shim.cjs`);
}

const keyOf = memoizeFor(({ at, value }: Entry) => canonicalJson([at, value]));

class JsonDocument {
  readonly conflicts: EntryConflict[] = [];
  text: string;
  created: string[][];
  private parsed?: { text: string; tree?: Node };

  constructor(text: string, created: string[][]) {
    this.text = text;
    this.created = [...created];
  }

  nodeAt(path: string[]): Node | undefined {
    if (this.parsed?.text !== this.text)
      this.parsed = { text: this.text, tree: parseTree(this.text, [], { allowTrailingComma: true }) };
    return this.parsed.tree && findNodeAtLocation(this.parsed.tree, path);
  }

  find({ at, value, item }: Entry): Node | undefined {
    const node = this.nodeAt(at);
    if (!node) return undefined;
    const candidates = item ? (node.type === "array" ? node.children : []) : [node];
    const wanted = canonicalJson(value);
    return candidates?.find((each) => canonicalJson(getNodeValue(each)) === wanted);
  }

  remove(node: Node | undefined): void {
    if (node?.parent) this.text = removeMember(this.text, node.parent.type === "property" ? node.parent : node);
  }

  private removeConflicting(node: Node, path: string[], problem: string): void {
    this.conflicts.push({ key: path.join("."), problem, offset: node.offset });
    this.remove(node);
  }

  private container(path: string[], type: "object" | "array"): Node {
    const node = this.nodeAt(path);
    // A parser takes the last of two equal keys, so an entry under the first would be lost.
    const duplicate = node?.parent?.parent?.children?.find(
      (other) => other !== node.parent && other.children?.[0]?.value === path.at(-1),
    );
    if (node && duplicate) {
      this.removeConflicting(node, path, "the key stands twice");
      return this.container(path, type);
    }
    if (node?.type === type) return node;
    if (node) this.removeConflicting(node, path, `it is not a ${type === "array" ? "list" : "map"}`);
    this.create(path, type === "array" ? [] : {});
    return this.nodeAt(path) as Node;
  }

  private insert(container: Node, key: string | undefined, value: unknown): void {
    this.text = insertMember(this.text, container, key, value);
    this.parsed = { ...this.parsed, text: this.text };
  }

  private create(path: string[], value: unknown): void {
    const parent = this.container(path.slice(0, -1), "object");
    this.insert(parent, path.at(-1), value);
    if (!this.created.some((known) => known.join() === path.join())) this.created.push(path);
  }

  /** A hook that was edited would otherwise outlive the shim, or run beside the new entry. */
  removeEdited({ at, item }: Entry): void {
    const present = this.nodeAt(at);
    const edited = (item ? present?.children : [present])?.find((each) => each && isOurs(getNodeValue(each)));
    if (edited) this.removeConflicting(edited, at, EDITED);
  }

  add({ at, value, item }: Entry): void {
    this.removeEdited({ at, value, item });
    const duplicate = item ? undefined : this.nodeAt(at);
    if (duplicate) this.removeConflicting(duplicate, at, "it holds something else");
    if (item) this.container(at.slice(0, -1), "object");
    if (item && !this.nodeAt(at)) {
      this.create(at, [value]);
      return;
    }
    const container = item ? this.container(at, "array") : this.container(at.slice(0, -1), "object");
    this.insert(container, item ? undefined : at.at(-1), value);
  }

  pruneCreated(): void {
    for (const path of [...this.created].sort((a, b) => b.length - a.length)) {
      const node = this.nodeAt(path);
      if (node && /^[[{]\s*[\]}]$/.test(this.text.slice(node.offset, node.offset + node.length))) this.remove(node);
    }
    this.created = this.created.filter((path) => this.nodeAt(path));
  }
}

function open(original: string | undefined, created: string[][]): JsonDocument {
  if (original === undefined || original.trim() === "") return new JsonDocument(EMPTY, [[]]);
  const errors: ParseError[] = [];
  const tree = parseTree(original, errors, { allowTrailingComma: true });
  if (errors.length === 0 && tree?.type === "object") return new JsonDocument(original, created);
  const replacement = new JsonDocument(EMPTY, [[]]);
  const problem = `the file is not a JSON map (${errors[0] ? printParseErrorCode(errors[0].error) : tree?.type})`;
  replacement.conflicts.push({ key: WHOLE_FILE, problem, offset: errors[0]?.offset ?? 0 });
  return replacement;
}

export function updateShared(
  original: string | undefined,
  before: SharedRecord | undefined,
  wanted: SharedRecord["entries"],
): SharedResult {
  const bom = original?.startsWith(BOM) ? BOM : "";
  const file = open(original?.slice(bom.length), before?.created ?? []);
  const [wantedKeys, knownKeys] = [wanted, before?.entries ?? []].map((list) => new Set(list.map(keyOf)));
  const obsolete = (before?.entries ?? []).filter((entry) => !wantedKeys?.has(keyOf(entry)));
  for (const entry of obsolete.filter(({ scaffold }) => !scaffold)) {
    file.remove(file.find(entry));
    if (!wanted.some(({ at }) => at.join() === entry.at.join())) file.removeEdited(entry);
  }

  // An equal entry that the user made is theirs, and stays when rolepack's would go.
  const entries = wanted.filter((entry) => {
    if (file.find(entry) || (entry.anyValue && file.nodeAt(entry.at)))
      return isOurs(entry.value) || knownKeys?.has(keyOf(entry));
    file.add(entry);
    // A second target may want the same entry.
    knownKeys?.add(keyOf(entry));
    return true;
  });
  file.pruneCreated();
  const madeFile = file.created.some((path) => path.length === 0);
  const scaffolds = obsolete.filter(({ scaffold }) => scaffold);
  if (!madeFile || file.nodeAt([])?.children?.length === scaffolds.length)
    for (const entry of scaffolds) file.remove(file.find(entry));
  const isGone = madeFile && wanted.length === 0 && /^\{\s*\}\s*$/.test(file.text);
  return {
    text: isGone ? undefined : bom + file.text,
    record: { entries, created: file.created },
    conflicts: file.conflicts,
  };
}

/** Removes rolepack's entries from a file with a merge conflict. Returns undefined if the user's part conflicts too. */
export function resolveEntryConflicts(text: string, before: SharedRecord | undefined): string | undefined {
  const sides = sidesOf(text)?.map((side) => updateShared(side, before, []));
  if (!sides) return text;
  if (sides.some(({ conflicts }) => conflicts.some(({ key }) => key === WHOLE_FILE))) return undefined;
  const [ours, theirs] = sides.map((side) => side.text ?? EMPTY) as [string, string];
  return canonicalJson(parse(ours)) === canonicalJson(parse(theirs)) ? ours : undefined;
}
