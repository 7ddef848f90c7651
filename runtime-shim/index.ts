/** All that the compiler and the targets may use of the shim. Sharing it keeps a check at build time true at run time. */

export type { CallContext } from "./context.ts";
export { flawOfPattern } from "./guard/shell/pattern-flaws.lazy.ts";
export { actionToTry, rulesStop } from "./guard/trials.ts";
export { execute } from "./journal/execute.ts";
export { PROJECT_STREAM, readHead } from "./journal/stream.ts";
export { readAllTasks } from "./journal/tasks.ts";
export { typedEnvironment } from "./kernel/cel.lazy.ts";
export { PLACEHOLDER, soleExpression } from "./kernel/expressions.ts";
export { BUILT_IN_EDGES, exitsOf } from "./kernel/lifecycle.ts";
export { isOpen } from "./kernel/queries.ts";
export type { Request, Tokens } from "./kernel/state.ts";
export { hashOfFile, packFolderOf, proposedText } from "./operations/proposals.ts";
export { toolDefinitions } from "./operations/schemas.ts";
export { OPERATION_NAMES } from "./operations/table.ts";
export { findCheckout, mainRootAt, type Project } from "./project.ts";
export { searchIn } from "./records/search.lazy.ts";
export { isSignal } from "./screens/signals.ts";

export { protectExistingState } from "./state-folder.ts";
