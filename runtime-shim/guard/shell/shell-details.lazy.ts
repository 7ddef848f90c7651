/** The part of the analysis that is not needed for a command which the table knows only to read. */
export { extendsCheck } from "./checks.ts";
export { matchesWholePattern, startsWithPattern } from "./match.ts";
export { passesSpecialCheck } from "./special/access.ts";
export { printsCredential } from "./special/environment.ts";
export { follow, launchOf } from "./special/follow.ts";
export { specialReadsOf } from "./special/reads.ts";
export { specialWritesOf } from "./special/writes.ts";
