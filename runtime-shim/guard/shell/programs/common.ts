/** The entries that many programs share. */
import type { Program } from "../../../../core/program.ts";

/** It changes nothing, and shows no file's content. */
export const REPORTS: Program = { access: "read", operands: "text" };
/** It changes nothing, and shows the files that it is given. */
export const PRINTS: Program = { access: "read", operands: "read" };
export const FETCHES: Program = { access: "fetch", operands: "text" };
/** It may change something, but its operands are not files that it shows. */
export const ACTS: Program = { operands: "text" };
export const LAUNCHES: Program = { runs: {} };
/** With an operand it sets what it would otherwise report. */
export const REPORTS_ALONE: Program = { ...REPORTS, maxOperands: 0 };
