import type { Invocation } from "./analysis.ts";
import type { ShellState } from "./shell-state.ts";
import type { Word } from "./types.ts";

/** Where a command stands in the walk, and the ways back into it for what the command runs in turn. */
export interface Context {
  state: ShellState;
  /** Walks shell source. */
  script(source: string): void;
  /** Notes a simple command. */
  invoke(context: Context, words: Word[], input: Word[]): Invocation | undefined;
  /** The previous command of the pipeline. */
  upstream?: Invocation;
}
