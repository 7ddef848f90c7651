/** The part of PowerShell's syntax that is read. A line with anything else in it is refused. */

export type Node =
  /** `isBare`: it has no quotes, so a program is given the files that it matches. */
  | { type: "text"; value: string; isBare?: boolean }
  | { type: "template"; parts: Node[]; isBare?: boolean; document?: string }
  | { type: "variable"; name: string; isSplatted?: boolean }
  | { type: "list"; items: Node[] }
  /** `( )`, `$( )` or `@( )`, which runs once and at once. */
  | { type: "group"; body: Node[] }
  /** `{ }`, or any other part that may run never or many times. */
  | { type: "block"; body: Node[] }
  | { type: "type"; name: string }
  | { type: "cast"; name: string; value: Node }
  | { type: "member"; target: Node; name: string; args?: Node[] }
  /** Operators, indexing and hash tables. Their precedence does not matter, since no value is computed. */
  | { type: "operation"; operators: string[]; parts: Node[] }
  | { type: "parameter"; name: string; value?: Node }
  | { type: "command"; name: Node; args: Node[] }
  | { type: "redirected"; body: Node; targets: Target[] }
  | { type: "pipeline"; elements: Node[] }
  | { type: "chain"; pipelines: Node[]; operators: string[] }
  | { type: "assignment"; target: Node; operator: string; value: Node }
  | { type: "foreach"; name: string; list: Node; body: Node };

export interface Target {
  path: Node;
  appends: boolean;
}

export type NodeOf<Type extends Node["type"]> = Extract<Node, { type: Type }>;

/** Its message finishes the sentence "The command cannot be checked: ". */
export class Unreadable extends Error {}

export function outsideSubset(what: string): never {
  throw new Unreadable(`${what} is not in the part of PowerShell that is read`);
}
