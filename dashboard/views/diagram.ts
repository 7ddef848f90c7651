import type { Arrow } from "../../core/workflow-graph.ts";
import type { Phase } from "../../runtime-shim/kernel/state.ts";

/** A graph without positions. The page lays it out. */
export interface Diagram {
  nodes: { id: string; label: string; lines: string[]; phase?: Phase }[];
  arrows: Arrow[];
}
