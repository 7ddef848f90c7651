/** The part of the shim that holds the kernel. A call that records nothing never loads it. */
export { perform } from "../operations/perform.ts";
export { replyText } from "../operations/reply.ts";
export { toolDefinitions } from "../operations/schemas.ts";
export { isOperation } from "../operations/table.ts";
export { admit, findRunStep, noteRefusal } from "./admit.ts";
export { chatCommand } from "./chat.ts";
export {
  lineToRun,
  observeChildEnd,
  observeChildStart,
  observeFailedStarts,
  observeResult,
  observeStart,
  observeStop,
  observeTurn,
} from "./observe.ts";
