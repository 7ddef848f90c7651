/** The full parser of bash, and the syntax that only it finds. Most command lines never load it. */
export { forEachChild, parse } from "unbash";
export { expandArgument, expandValue } from "./expansions.ts";
export { riskIn } from "./syntax-risks.ts";
