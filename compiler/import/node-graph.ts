/** Imports sop-engine's workflows, which are nodes and edges. One that cannot keep its meaning is not imported. */
import type { Json, JsonObject } from "../../core/json.ts";
import { toId } from "../lower/names.ts";
import { textIn } from "./fields.ts";
import type { Drop } from "./limits.ts";
import type { Names } from "./names.ts";
import { References } from "./node-references.ts";

export class Untranslatable extends Error {}

interface Edge {
  from: string;
  to: string;
  condition?: Json;
}

const END = "END";
const DEFAULT_ROUNDS = 10;

function mapOf(value: Json | undefined): JsonObject {
  return value !== null && typeof value === "object" && !Array.isArray(value) ? value : {};
}

export function graphIn(fields: JsonObject): JsonObject | undefined {
  const graph = mapOf(fields.workflow ?? fields);
  return graph.nodes && (graph.edges || graph.entry) ? graph : undefined;
}

function triggersOf(given: Json | undefined, drop: Drop): JsonObject[] {
  return [given ?? []]
    .flat()
    .map(mapOf)
    .flatMap(({ type, schedule, path }): JsonObject[] => {
      if (type === "tick")
        return [/^\d+:\d+$/.test(String(schedule)) ? { at: String(schedule) } : { cron: String(schedule) }];
      if (type === "file_upload") return [{ files: String(path) }];
      if (type !== "manual") drop("trigger", `The trigger \`${type}\``);
      return [];
    });
}

class Translation {
  readonly references: References;
  private readonly nodes: Map<string, JsonObject>;
  private readonly edges: Edge[];
  private readonly exits: Json[];
  private readonly known: { skills: Names; workflows: Names };
  private readonly drop: Drop;
  private readonly used = new Set<string>();

  constructor(graph: JsonObject, known: Translation["known"], drop: Drop) {
    const listed = Array.isArray(graph.nodes)
      ? graph.nodes.map((node) => [String(mapOf(node).id), node] as const)
      : Object.entries(mapOf(graph.nodes));
    this.nodes = new Map(listed.map(([name, node]) => [name, mapOf(node)]));
    this.edges = [graph.edges ?? []]
      .flat()
      .map((edge) => ({ ...mapOf(edge), from: String(mapOf(edge).from), to: String(mapOf(edge).to) }));
    this.exits = [graph.exit ?? []].flat();
    this.references = new References([...this.nodes.keys()]);
    this.known = known;
    this.drop = drop;
  }

  private node(name: string): JsonObject {
    this.used.add(name);
    const node = this.nodes.get(name);
    if (!node) throw new Untranslatable(`it has no node \`${name}\``);
    return node;
  }

  private leaving(name: string): Edge[] {
    return this.exits.includes(name) ? [] : this.edges.filter(({ from }) => from === name);
  }

  private destination(name: string, condition?: boolean): string {
    const edges = this.leaving(name).filter((edge) =>
      condition === undefined ? true : String(edge.condition) === String(condition),
    );
    if (condition === undefined && edges.some((edge) => edge.condition !== undefined))
      throw new Untranslatable(`\`${name}\` branches, and is no condition`);
    if (edges.length > 1) throw new Untranslatable(`several edges leave \`${name}\` at once; use a parallel node`);
    return !edges[0] || edges[0].to === END ? "end" : this.references.idOf(edges[0].to);
  }

  /** A node that stands inside another, by name or written out. */
  private inner(given: Json | undefined, name: string): JsonObject {
    if (typeof given !== "string") return this.step(name, mapOf(given));
    if (this.used.has(given)) throw new Untranslatable(`\`${given}\` is used in two places`);
    return this.step(given, this.nodes.has(given) ? this.node(given) : { skill: given });
  }

  private work(name: string, node: JsonObject): JsonObject {
    const wanted = textIn(node.skill) ?? name;
    const skill = this.known.skills.find(wanted);
    if (!skill) this.drop(`workflow.nodes.${name}.skill`, `The skill \`${wanted}\`, which was not among the files,`);
    const inputs = Object.entries(mapOf(node.input)).map(([key, value]) => `${key}: ${this.references.inText(value)}`);
    const brief = [textIn(node.description) ?? `Carry out ${wanted}.`, ...inputs].join("\n");
    return { ...(skill && { skill }), brief, output: this.references.outputOf(name) };
  }

  private loop(name: string, node: JsonObject): JsonObject {
    const items = node.items ?? node.over ?? node.each ?? node.collection;
    const body = this.inner(node.body ?? node.do ?? node.node ?? { ...node, type: "skill" }, name);
    if (items !== undefined)
      return { each: Array.isArray(items) ? items : this.references.inExpression(String(items), "array"), do: body };
    const condition = node.while ?? node.condition ?? node.expression;
    if (condition === undefined) throw new Untranslatable(`the loop \`${name}\` has neither items nor a condition`);
    return {
      while: this.references.inExpression(String(condition)),
      max: node.max ?? node.max_iterations ?? DEFAULT_ROUNDS,
      do: body,
    };
  }

  private step(name: string, node: JsonObject): JsonObject {
    switch (node.type ?? "skill") {
      case "skill":
        return this.work(name, node);
      case "loop":
        return this.loop(name, node);
      case "condition": {
        const condition = this.references.inExpression(String(node.expression ?? node.condition));
        return { if: condition, then: this.destination(name, true), else: this.destination(name, false) };
      }
      case "workflow": {
        const workflow = this.known.workflows.find(String(node.workflow));
        if (!workflow) throw new Untranslatable(`the workflow \`${node.workflow}\` was not among the files`);
        return {
          workflow,
          with: Object.fromEntries(
            Object.entries(mapOf(node.input)).map(([key, value]) => [
              key,
              typeof value === "string" ? this.references.inText(value) : value,
            ]),
          ),
        };
      }
      case "parallel": {
        const given = node.nodes ?? node.branches ?? node.tasks;
        const branches = Array.isArray(given)
          ? given.map(
              (each, index) => [textIn(each) ?? textIn(mapOf(each).id) ?? `${name}_${index + 1}`, each] as const,
            )
          : Object.entries(mapOf(given));
        if (branches.length === 0) throw new Untranslatable(`the parallel node \`${name}\` has no branches`);
        return {
          parallel: Object.fromEntries(branches.map(([id, each]) => [this.references.idOf(id), this.inner(each, id)])),
        };
      }
      default:
        throw new Untranslatable(`\`${name}\` has the unknown type \`${node.type}\``);
    }
  }

  /** Puts each node after all that lead to it, since an expression sees only earlier steps. */
  private order(entry: string): string[] {
    const seen = new Set<string>([END]);
    const visit = (name: string): string[] => {
      if (seen.has(name)) return [];
      seen.add(name);
      return [
        ...this.leaving(name)
          .toReversed()
          .flatMap(({ to }) => visit(to)),
        name,
      ];
    };
    return visit(entry).reverse();
  }

  steps(entry: string | undefined): JsonObject {
    const order = this.order(entry ?? [...this.nodes.keys()][0] ?? END);
    const steps = order.map((name, index) => {
      const step = this.step(name, this.node(name));
      const following = order[index + 1] === undefined ? "end" : this.references.idOf(order[index + 1] as string);
      const next = "if" in step ? following : this.destination(name);
      return [this.references.idOf(name), next === following ? step : { ...step, next }];
    });
    for (const name of this.nodes.keys())
      if (!this.used.has(name)) this.drop(`workflow.nodes.${name}`, `The node \`${name}\`, to which no edge leads,`);
    return Object.fromEntries(steps);
  }
}

export function translateGraph(fields: JsonObject, known: Translation["known"], drop: Drop): JsonObject {
  const graph = graphIn(fields) as JsonObject;
  const translation = new Translation(graph, known, drop);
  const steps = translation.steps(textIn(graph.entry));
  const triggers = triggersOf(fields.trigger ?? fields.triggers ?? graph.trigger, drop);
  const description = textIn(graph.description) ?? `The workflow ${toId(String(graph.name))}.`;
  const { input } = translation.references;
  // What no node refers to needs no declaring.
  return JSON.parse(
    JSON.stringify({ description, input, triggers, steps }, (key, value) =>
      ["input", "output", "triggers", "with"].includes(key) && Object.keys(value ?? "x").length === 0
        ? undefined
        : value,
    ),
  );
}
