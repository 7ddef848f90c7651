/** Reading a journal takes the kernel's fold, which a call with no task never loads. */
export { refuseDamaged } from "./stream.ts";
export { findTask } from "./tasks.ts";
