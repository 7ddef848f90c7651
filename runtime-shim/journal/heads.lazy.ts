/** Reading a journal takes the kernel's fold, which a call with no task never loads. */
export { childOf, isOpen } from "../kernel/queries.ts";
export { refuseDamaged } from "./stream.ts";
export { findTask } from "./tasks.ts";
