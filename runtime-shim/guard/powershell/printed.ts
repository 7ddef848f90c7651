import type { Node } from "./syntax.ts";

const PRINTS = /^(?:echo|write|write-output|write-host)$/i;

/** The environment's variables that a statement shows. In a block, a value by itself may be a condition, and does not count. */
export function variablesPrinted(node: Node, isValueShown = true): string[] {
  const among = (nodes: Node[], isShown: boolean): string[] => nodes.flatMap((each) => variablesPrinted(each, isShown));
  switch (node.type) {
    case "variable":
      return isValueShown && /^env:/i.test(node.name) ? [node.name.slice("env:".length).toUpperCase()] : [];
    case "template":
      return among(node.parts, isValueShown);
    case "list":
      return among(node.items, isValueShown);
    case "group":
      return among(node.body, isValueShown);
    case "chain":
      return among(node.pipelines, isValueShown);
    case "block":
      return among(node.body, false);
    case "command":
      return node.name.type === "text" && PRINTS.test(node.name.value) ? among(node.args, true) : [];
    default:
      return [];
  }
}
