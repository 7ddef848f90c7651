/** The team and its workflows as Mermaid. */

import type { Step, Workflow } from "../core/policy.ts";
import { arrowsOf, captionOf, END } from "../core/workflow-graph.ts";
import { namedSteps } from "./check/workflows.ts";
import type { Ir } from "./ir.ts";

const CAPTION_CHARS = 60;
const SHAPES: Partial<Record<Step["kind"], [string, string]>> = {
  if: ["{", "}"],
  run: ["[/", "/]"],
  approval: ["([", "])"],
  ask: ["([", "])"],
  workflow: ["[[", "]]"],
};

/** Every character that Mermaid or HTML could act on is written as a code. */
function label(...lines: (string | undefined)[]): string {
  const clip = (line: string): string =>
    [...line].length > CAPTION_CHARS ? `${[...line].slice(0, CAPTION_CHARS - 1).join("")}…` : line;
  const plain = (line: string): string =>
    clip(line.replace(/\s+/g, " ")).replace(
      /[^\p{L}\p{N}\p{M} .,?_/…-]/gu,
      (character) => `#${character.codePointAt(0)};`,
    );
  return `"${lines.flatMap((line) => (line ? plain(line) : [])).join("<br>")}"`;
}

function chart(lines: string[]): string {
  return ["flowchart TD", ...lines.map((line) => `  ${line}`)].join("\n");
}

/** Nodes are numbered, since an id such as `end` or `class` is a word of Mermaid's. */
export function teamGraph({ roles }: Ir): string {
  const nodes = new Map(roles.map(({ name }, index) => [name, `r${index}`]));
  const managers = new Map(roles.map(({ name, reportsTo }) => [name, reportsTo]));
  return chart([
    ...roles.map(({ name, title }) => `${nodes.get(name)}[${label(name, title)}]`),
    ...roles.flatMap(({ name, reportsTo }) => (reportsTo ? `${nodes.get(reportsTo)} --> ${nodes.get(name)}` : [])),
    ...roles.flatMap(({ name, delegates }) =>
      delegates.flatMap((other) =>
        managers.get(other) === name ? [] : `${nodes.get(name)} -.->|may start| ${nodes.get(other)}`,
      ),
    ),
  ]);
}

export function workflowGraph({ steps }: Workflow): string {
  const nodes = new Map([...namedSteps(steps).map(({ id }) => id), END].map((id, index) => [id, `s${index}`]));
  const draw = (step: Step): string[] => {
    const [open, close] = SHAPES[step.kind] ?? ["[", "]"];
    if (step.kind !== "parallel") return [`${nodes.get(step.id)}${open}${label(step.id, captionOf(step))}${close}`];
    return [
      `subgraph ${nodes.get(step.id)} [${label(step.id)}]`,
      ...step.children.flatMap(draw).map((line) => `  ${line}`),
      "end",
    ];
  };
  const arrows = arrowsOf(steps).map(({ from, to, label: words }) => {
    const leadsBack = words === "reject" || words === "fail";
    return `${nodes.get(from)} ${leadsBack ? "-.->" : "-->"}${words ? `|${words}|` : ""} ${nodes.get(to)}`;
  });
  return chart([...steps.flatMap(draw), `${nodes.get(END)}((${label(END)}))`, ...arrows]);
}
