import fc from "fast-check";
import { parseTree } from "jsonc-parser";
import { expect, test } from "vitest";
import { insertMember } from "../../compiler/write/json-text.ts";

const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const places = (tree) =>
  nodesOf(tree).map(({ type, offset, length, parent }) => [type, offset, length, parent?.offset]);

test("after insertions, the tree is the one that parsing the new text gives", () => {
  const value = fc.jsonValue({ maxDepth: 2 });
  const start = fc.constantFrom(
    "{}",
    '{ "a": [1, /* x */ [],], // y\r\n\t"b": { /* z */ } }',
    '{"a":{"b":[{}]},"c":2}',
  );
  fc.assert(
    fc.property(start, fc.array(fc.tuple(fc.nat(), value), { maxLength: 6 }), (original, insertions) => {
      let text = original;
      const tree = parseTree(text, [], { allowTrailingComma: true });
      for (const [index, [choice, member]] of insertions.entries()) {
        const containers = nodesOf(tree).filter(({ type }) => type === "object" || type === "array");
        const container = containers[choice % containers.length];
        text = insertMember(text, container, container.type === "object" ? `key${index}` : undefined, member);
        expect(places(tree)).toEqual(places(parseTree(text, [], { allowTrailingComma: true })));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
