/** The full parser of bash, which most command lines never load. */
export { forEachChild, parse } from "unbash";
