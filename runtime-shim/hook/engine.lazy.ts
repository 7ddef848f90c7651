/** The part of the shim that holds the kernel. A call that records nothing never loads it. */
export { checkCheckouts } from "../guard/checkouts.ts";
export { conditionHolds } from "../guard/conditions.ts";
export { denialBy } from "../guard/gate-texts.ts";
export { recordRefusal } from "../journal/execute.ts";
export { perform } from "../operations/perform.ts";
export { replyText } from "../operations/reply.ts";
export { toolDefinitions } from "../operations/schemas.ts";
export { isOperation } from "../operations/table.ts";
export { admit } from "./admit.ts";
export { answerForChanges, followTree } from "./changes.ts";
export { answerCommand } from "./commands.ts";
export { handOver } from "./hand-over.ts";
export { meter } from "./meter.ts";
export { observe } from "./observe.ts";
export { findRunStep } from "./run-steps.ts";
