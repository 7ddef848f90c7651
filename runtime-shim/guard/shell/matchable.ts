import type { Command } from "./command.ts";
import type { Word } from "./types.ts";

/** A command, with the text that it is given on standard input. */
export interface Matchable {
  command: Command;
  input: Word[];
}

export const SCRIPT_RUNNERS = ["npm", "pnpm", "yarn", "bun"];
