/** A YAML document that remembers where each of its values stands. */

import { type Document, isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import { redact } from "../../core/redact.ts";
import { messageOf } from "../../core/refusal.ts";
import type { Position, Report } from "../diagnostics/report.ts";
import { readFlat } from "../flat-yaml.ts";
import { LIMITS } from "../limits.ts";
import { checkNodes, checkText, expanded, TooLarge } from "./yaml-bounds.ts";

const FRAME_WIDTH = 140;

export interface SourceFile {
  name: string;
  text: string;
}

export function positionIn({ name, text }: SourceFile, line: number, column: number): Position {
  const lines = text.split("\n", line);
  const from = Math.max(0, column - FRAME_WIDTH + 20);
  const row = (number: number): string =>
    `${String(number).padStart(5)} | ${redact((lines[number - 1] ?? "").slice(0, from + 2 * FRAME_WIDTH)).slice(from, from + FRAME_WIDTH)}`.trimEnd();
  const frame = [
    ...(line > 1 ? [row(line - 1)] : []),
    row(line),
    `      | ${" ".repeat(Math.max(0, column - 1 - from))}^`,
  ];
  return { file: name, line, column, frame: frame.join("\n") };
}

interface Parsed {
  file: SourceFile;
  /** The YAML that was parsed. Its lines are the file's, though lenient reading may have rewritten some. */
  yaml: string;
  /** A document that `readFlat` could read is fully parsed only when a position in it is needed. */
  document(): Document;
}

/** `text` has the file's lines, though it may be the rewritten YAML and not the file's own text. */
export function positionAt(file: SourceFile, offset: number, text = file.text): Position {
  const before = text.slice(0, offset).split("\n");
  return positionIn(file, before.length, (before.at(-1)?.length ?? 0) + 1);
}

/** Points at a value in a document. If its path does not exist there, it points at the deepest part that does. */
export class SourceRef {
  private readonly parsed: Parsed;
  private readonly path: (string | number)[];
  private readonly focus: "key" | "value" | { text: string };

  constructor(parsed: Parsed, path: (string | number)[] = [], focus: SourceRef["focus"] = "value") {
    this.parsed = parsed;
    this.path = path;
    this.focus = focus;
  }

  get file(): string {
    return this.parsed.file.name;
  }

  get source(): SourceFile {
    return this.parsed.file;
  }

  at(...path: (string | number)[]): SourceRef {
    return new SourceRef(this.parsed, [...this.path, ...path]);
  }

  key(...path: (string | number)[]): SourceRef {
    return new SourceRef(this.parsed, [...this.path, ...path], "key");
  }

  has(key: string): boolean {
    return this.parsed.document().hasIn([...this.path, key]);
  }

  /** Points at some text inside the value. */
  find(text: string): SourceRef {
    return new SourceRef(this.parsed, this.path, { text });
  }

  position(): Position {
    let node: unknown = this.parsed.document().contents;
    let key: unknown;
    let isFound = true;
    for (const step of this.path) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === String(step))
        : undefined;
      const next = pair ?? (isSeq(node) ? { key: undefined, value: node.items[Number(step)] } : undefined);
      if (!next) isFound = isScalar(node);
      if (!next) break;
      ({ key, value: node } = next);
    }
    const pointsAtKey = isNode(key) && (this.focus === "key" || !isFound || !isNode(node) || isMap(node));
    const [start = 0, end] = (pointsAtKey ? (key as { range?: number[] }) : isNode(node) ? node : {}).range ?? [];
    const inside = typeof this.focus === "object" ? this.parsed.yaml.slice(start, end).indexOf(this.focus.text) : 0;
    return positionAt(this.parsed.file, start + Math.max(0, inside), this.parsed.yaml);
  }
}

export interface Located<Value> {
  value: Value;
  ref: SourceRef;
}

/** Names a mistake that comes from pasting, of which the parser would report only the effect. */
function pastedCause(yaml: string): string | undefined {
  if (/^\s*```/.test(yaml)) return "it is wrapped in a Markdown code fence";
  return /^ *(?:[\w-]+:|-)?\u00a0/m.test(yaml)
    ? "a no-break space (U+00A0) stands where a plain space belongs"
    : undefined;
}

export function parseYaml(file: SourceFile, report: Report, yaml = file.text): Located<unknown> | undefined {
  try {
    checkText(yaml);
    const parse = (): Document =>
      parseDocument(yaml, { prettyErrors: false, merge: true, uniqueKeys: false, logLevel: "silent" });
    const flat = readFlat(yaml);
    let parsed: Document | undefined;
    if (flat) return { value: flat, ref: new SourceRef({ file, yaml, document: () => (parsed ??= parse()) }) };
    const document = parse();
    checkNodes(document);
    // An unknown tag such as `!secrets/**` is only a warning to YAML, but it would drop the user's text.
    const [problem] = [...document.errors, ...document.warnings];
    if (problem) throw problem;
    return {
      value: expanded(document.toJS({ maxAliasCount: 10 * LIMITS.yamlAliases }) ?? {}),
      ref: new SourceRef({ file, yaml, document: () => document }),
    };
  } catch (error) {
    const where = { position: (): Position => positionAt(file, (error as { pos?: number[] }).pos?.[0] ?? 0, yaml) };
    if (error instanceof TooLarge) report.add("limit-exceeded", where, { what: error.message, limit: error.limit });
    else
      report.add("syntax-invalid", where, { reason: pastedCause(yaml) ?? (messageOf(error).split("\n")[0] as string) });
    return undefined;
  }
}
