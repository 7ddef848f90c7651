/** Which of a folder's entries pass `Where-Object`, where its condition is one plain test of the name. */
import { cmdletNamed } from "./names.ts";
import type { Node, NodeOf } from "./syntax.ts";
import { listed, type Value } from "./values.ts";

function textsOf(node: Node | undefined): (string | undefined)[] {
  if (node?.type === "group") return node.body.flatMap(textsOf);
  if (node?.type === "list") return node.items.flatMap(textsOf);
  return [node?.type === "text" ? node.value : undefined];
}

/** Either `Name -like x` or `{ $_.Name -like x }`. */
function conditionOf([first, second, third]: Node[]): [property?: string, operator?: string, operand?: Node] {
  if (first?.type === "text" && second?.type === "parameter") return [first.value, `-${second.name}`, third];
  const [test] = first?.type === "block" && first.body.length === 1 ? first.body : [];
  if (test?.type !== "operation" || test.operators.length !== 1) return [];
  const [left, right] = test.parts;
  const isOwn = left?.type === "member" && left.target.type === "variable" && left.target.name === "_";
  return isOwn ? [left.name, test.operators[0], right] : [];
}

/** Returns the input as it is for any other command or condition. */
export function narrowedBy({ name, args }: NodeOf<"command">, input: Value[]): Value[] {
  if (name.type !== "text" || cmdletNamed(name.value.toLowerCase()) !== "Where-Object") return input;
  const [property = "", operator = "", operand] = conditionOf(args);
  const texts = textsOf(operand);
  if (!/^(?:name|extension)$/i.test(property) || !/^-(?:eq|like|in)$/i.test(operator) || texts.includes(undefined))
    return input;
  // With a wildcard in it, a name is matched in any letter case, as the operator does.
  const names = texts.map((text) =>
    /^name$/i.test(property) ? `${text?.slice(0, -1)}${text?.endsWith("*") ? "*" : "?"}` : `*${text}`,
  );
  return input.map((value) => (value.listing?.names.includes("*") ? listed({ ...value.listing, names }) : value));
}
