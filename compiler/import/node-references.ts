/** Turns `$workflow.input.x` and `$node.output.x` into CEL, and declares each field that is referred to. */

import type { Json, JsonObject } from "../../core/json.ts";
import type { Fields } from "../../core/policy.ts";
import { toId } from "../lower/names.ts";

const REFERENCE = /\$(?:item\b((?:\.\w+)*)|([\p{L}\p{N}_-]+)\.(?:input|output)((?:\.[\p{L}\p{N}_]+)*))/gu;
const COMPARED = /^\s*(?:[<>]=?|[=!]=)\s*(?:(-?\d)|(["'])|(true|false))/;

function access(names: string[]): string {
  return names.map((name) => (/^[A-Za-z_]\w*$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`)).join("");
}

export class References {
  readonly input: Fields = {};
  private readonly outputs = new Map<string, Fields>();
  private readonly ids = new Map<string, string>();

  constructor(nodes: string[]) {
    for (const name of nodes) this.idOf(name);
  }

  /** A step's id, which CEL can name with a dot. */
  idOf(node: string): string {
    let id =
      this.ids.get(node) ??
      toId(node)
        .replaceAll("-", "_")
        .replace(/^(?=\d|end$)/, "step_");
    while (!this.ids.has(node) && [...this.ids.values()].includes(id)) id += "_";
    this.ids.set(node, id);
    return id;
  }

  /** Filled in as later nodes refer to it. */
  outputOf(node: string): Fields {
    return this.outputs.get(node) ?? (this.outputs.set(node, {}).get(node) as Fields);
  }

  private translate(node: string | undefined, path: string, type: string | undefined): string {
    const names = path.split(".").slice(1);
    if (node === undefined) return `item${access(names)}`;
    const [field, deeper] = names;
    const fields = node === "workflow" ? this.input : this.outputOf(node);
    const schema: JsonObject = deeper ? { type: "object" } : type ? { type } : {};
    if (field) fields[field] = { ...fields[field], ...schema };
    return (node === "workflow" ? "input" : `steps.${this.idOf(node)}`) + access(names);
  }

  /** `wanted` is the type of the whole, if it is one reference. Otherwise a comparison shows each one's type. */
  inExpression(text: string, wanted?: string): string {
    const translated = text.replace(REFERENCE, (whole, ofItem, node, path, offset) => {
      const rest = text.slice(offset + whole.length);
      const [, number, string, flag] = COMPARED.exec(rest) ?? [];
      const isAlone = whole === text.trim();
      const type = number
        ? "number"
        : string
          ? "string"
          : flag
            ? "boolean"
            : isAlone
              ? (wanted ?? "boolean")
              : undefined;
      const cel = this.translate(node, path ?? ofItem, type);
      // A number of unknown kind is compared with whole and fractional ones alike.
      return number ? `dyn(${cel})` : cel;
    });
    return translated.replace(/(["']).*?\1|\b(?:and|or)\b/g, (word) => ({ and: "&&", or: "||" })[word] ?? word);
  }

  inText(value: Json): string {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return text
      .replaceAll("${{", "$ {{")
      .replace(REFERENCE, (_whole, ofItem, node, path) => `\${{ ${this.translate(node, path ?? ofItem, undefined)} }}`);
  }
}
