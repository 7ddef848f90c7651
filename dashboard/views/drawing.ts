import type { Phase } from "../../runtime-shim/kernel/state.ts";
import type { Arrow } from "../../runtime-shim/kernel/views/graph.ts";

/** A graph without positions. The page lays it out. */
export interface Drawing {
  nodes: { id: string; label: string; lines: string[]; phase?: Phase }[];
  arrows: Arrow[];
}
