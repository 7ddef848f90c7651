import { Environment } from "@marcbachmann/cel-js";

const environment = new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false });

export function evaluateCel(expression: string, variables: Record<string, unknown>): unknown {
  return environment.evaluate(expression, variables);
}
