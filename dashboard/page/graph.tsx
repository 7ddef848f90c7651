import dagre, { type Graph as DagreGraph, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Diagram } from "../views/diagram.ts";
import { PHASE_TONES, ScrollRegion } from "./components.tsx";

const BOX = { width: 190, line: 17, padding: 14 };
const CURRENT = ["ready", "running", "blocked"];

type Point = { x: number; y: number };
type LaidOutGraph = DagreGraph<GraphLabel, NodeLabel, EdgeLabel>;

function layOut({ nodes, arrows }: Diagram): LaidOutGraph {
  const graph = new dagre.graphlib.Graph({ multigraph: true }).setGraph({
    nodesep: 24,
    ranksep: 30,
    marginx: 4,
    marginy: 4,
  });
  // Nodes are keyed by index, because dagre mishandles a key such as `constructor`.
  const keyOf = (id: string): string => String(nodes.findIndex((node) => node.id === id));
  for (const [index, { lines }] of nodes.entries())
    graph.setNode(String(index), { width: BOX.width, height: BOX.padding + BOX.line * (1 + lines.length) });
  for (const [index, { from, to, label }] of arrows.entries())
    graph.setEdge(keyOf(from), keyOf(to), label ? { width: 36, height: 12, weight: 1 } : { weight: 4 }, String(index));
  dagre.layout(graph);
  return graph;
}

function curveThrough(points: Point[]): string {
  const bends = points.slice(1, -1).map(({ x, y }, index) => {
    const next = points[index + 2] as Point;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return `M${points[0]?.x},${points[0]?.y} ${bends.join(" ")} L${points.at(-1)?.x},${points.at(-1)?.y}`;
}

export function Graph({ diagram, label }: { diagram: Diagram; label: string }): VNode {
  const graph = useMemo(() => layOut(diagram), [JSON.stringify(diagram)]);
  const { width, height } = graph.graph();
  return (
    <ScrollRegion label={label}>
      <svg class="graph" width={width} height={height}>
        <title>{label}</title>
        <marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0,0 8,4 0,8z" />
        </marker>
        {graph.edges().map((edge) => {
          const { points = [], x, y } = graph.edge(edge);
          return (
            <g key={edge.name}>
              <path class="arrow" d={curveThrough(points)} marker-end="url(#tip)" />
              <text x={x} y={y}>
                {diagram.arrows[Number(edge.name)]?.label}
              </text>
            </g>
          );
        })}
        {diagram.nodes.map(({ id, label: name, lines, phase }, index) => {
          const box = { x: 0, y: 0, ...graph.node(String(index)) };
          return (
            <foreignObject
              key={id}
              x={box.x - box.width / 2}
              y={box.y - box.height / 2}
              width={box.width}
              height={box.height}
            >
              <div
                class={`node ${PHASE_TONES[phase ?? ""] ?? ""}`}
                aria-current={CURRENT.includes(phase ?? "") ? "step" : undefined}
                title={[name, ...lines].join("\n")}
              >
                <div>
                  <b>{name}</b>
                  <small>{phase}</small>
                </div>
                {lines.map((line) => (
                  <p key={line}>{line}</p>
                ))}
              </div>
            </foreignObject>
          );
        })}
      </svg>
    </ScrollRegion>
  );
}
