import { Environment } from "@marcbachmann/cel-js";

const environment = new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false });

export function evaluateCel(expression: string, variables: Record<string, unknown>): unknown {
  return environment.evaluate(expression, variables);
}

/** This serves the compiler's type checks, in which every variable has to be declared. */
export function typedEnvironment(): Environment {
  return new Environment({ homogeneousAggregateLiterals: false });
}
