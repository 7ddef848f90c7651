/** The CEL types of what an expression can see. `kernel/expressions.ts` builds the values. */
import type { Environment } from "@marcbachmann/cel-js";
import type { Json } from "../../core/json.ts";
import type { Fields, Step, Workflow } from "../../core/policy.ts";
import { typedEnvironment } from "../../runtime-shim/index.ts";
import { namedSteps } from "./workflows.ts";

const SCALARS: Record<string, string> = { string: "string", integer: "int", number: "double", boolean: "bool" };

export function scalarTypeOf(schema: Json | undefined): string | undefined {
  return SCALARS[String((schema as { type?: Json } | undefined)?.type)];
}

/** Collects record types by name, so that one expression's result type can be the next one's variable. */
export class CelTypes {
  private readonly records: Record<string, string>[] = [];
  private readonly workflows: Workflow[];

  constructor(workflows: Workflow[]) {
    this.workflows = workflows;
  }

  get fieldNames(): string[] {
    return [...new Set(this.records.flatMap(Object.keys))];
  }

  record(fields: Record<string, string>): string {
    return `Record${this.records.push(fields) - 1}`;
  }

  private ofSchema(schema: Json | undefined): string {
    const {
      type,
      items,
      properties,
      enum: values,
    } = (schema ?? {}) as { type?: Json; items?: Json; properties?: Fields; enum?: Json };
    if (type === "array") return `list<${this.ofSchema(items)}>`;
    if (type === "object") return properties ? this.ofFields(properties) : "map<string, dyn>";
    const isChoice = type === undefined && Array.isArray(values) && values.every((value) => typeof value === "string");
    return isChoice ? "string" : (scalarTypeOf(schema) ?? "dyn");
  }

  ofFields(fields: Fields, more: Record<string, string> = {}): string {
    return this.record({
      ...more,
      ...Object.fromEntries(Object.entries(fields).map(([name, schema]) => [name, this.ofSchema(schema)])),
    });
  }

  private ofStep(step: Step, trail: string[]): string {
    switch (step.kind) {
      case "work":
        return this.ofFields(step.output, { summary: "string", ...(step.reviews && { verdict: "string" }) });
      case "run":
        return this.ofFields(step.output, { exitCode: "int" });
      case "each":
      case "while":
        return `list<${this.ofStep(step.body, trail)}>`;
      case "parallel":
        return this.ofSteps(step.children, trail);
      case "workflow": {
        const inner = trail.includes(step.workflow)
          ? undefined
          : this.workflows.find(({ name }) => name === step.workflow);
        return inner ? this.ofSteps(inner.steps, [...trail, step.workflow]) : "dyn";
      }
      default:
        return this.record({ ask: { choice: "string" }, approval: { approved: "bool" }, if: {} }[step.kind]);
    }
  }

  ofSteps(steps: Step[], trail: string[] = []): string {
    return this.record(Object.fromEntries(namedSteps(steps).map((step) => [step.id, this.ofStep(step, trail)])));
  }

  ofTask(): string {
    const texts = (...names: string[]): Record<string, string> =>
      Object.fromEntries(names.map((name) => [name, "string"]));
    const list = (fields: Record<string, string>): string => `list<${this.record(fields)}>`;
    return this.record({
      ...texts("id", "title", "state", "profile", "workflow"),
      level: "int",
      progress: "int",
      tokens: "int",
      tokensKnown: "bool",
      risks: list({
        ...texts("id", "title", "status", "mitigation"),
        level: "int",
        probability: "int",
        impact: "int",
        accepted: "bool",
      }),
      decisions: list({
        ...texts("id", "title", "chosen", "reason", "outcome"),
        options: "list<string>",
        needsReview: "bool",
        assumptions: list(texts("text", "status")),
      }),
      steps: list(texts("id", "role", "phase", "verdict")),
    });
  }

  environment(variables: Record<string, string>): Environment {
    const environment = typedEnvironment();
    for (const [index, fields] of this.records.entries()) environment.registerType(`Record${index}`, { fields });
    for (const [name, type] of Object.entries(variables)) environment.registerVariable(name, type);
    return environment;
  }

  /** `runtime-shim/tree/facts.ts` gives the same shape. */
  ofTree(): string {
    return this.record({ checked: "bool", unreviewed: "list<string>", changed: "list<string>" });
  }
}
