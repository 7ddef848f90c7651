/** Keeps a YAML document from taking unbounded time or memory. Each check throws. */
import { type Document, isScalar, visit } from "yaml";
import { LIMITS } from "../limits.ts";

export class TooLarge extends Error {
  readonly limit: string;

  constructor(what: string, limit: string) {
    super(what);
    this.limit = limit;
  }
}

export function checkText(yaml: string): void {
  if (yaml.length > LIMITS.yamlChars) throw new TooLarge("The YAML", `${LIMITS.yamlChars} characters`);
}

/** It also finds a key that stands twice, which the parser's own check takes quadratic time for. */
export function checkNodes(document: Document): void {
  let aliases = 0;
  visit(document, {
    Alias() {
      if (++aliases > LIMITS.yamlAliases) throw new TooLarge("The YAML", `${LIMITS.yamlAliases} aliases`);
    },
    Collection(_key, node, path) {
      if (path.filter((each) => "items" in each).length >= LIMITS.yamlDepth)
        throw new TooLarge("The YAML", `${LIMITS.yamlDepth} levels`);
      const keys = new Set<string>();
      for (const { key } of node.items as { key?: unknown }[]) {
        if (!isScalar(key) || typeof key.value === "symbol") continue;
        const name = String(key.value);
        if (keys.has(name)) throw Object.assign(new Error("Map keys must be unique"), { pos: key.range });
        // Validation passes over this key, so whatever stood under it would go unchecked.
        if (name === "__proto__") throw Object.assign(new Error("__proto__ cannot be a key"), { pos: key.range });
        keys.add(name);
      }
    },
  });
}

/** A copy in which an alias that is used twice is two values, and one that refers to itself is an error. */
export function expanded(value: unknown): unknown {
  let room = LIMITS.yamlExpandedChars;
  const text = JSON.stringify(value, (key, inner) => {
    room -= key.length + (typeof inner === "string" ? inner.length : 1);
    if (room < 0)
      throw new TooLarge("With its aliases written out, the YAML", `${LIMITS.yamlExpandedChars} characters`);
    return inner;
  });
  return JSON.parse(text);
}
