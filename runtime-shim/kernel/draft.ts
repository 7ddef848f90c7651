import type { Caller } from "../../core/caller.ts";
import { nameOf } from "../../core/caller.ts";
import type { Policy } from "../../core/policy.ts";
import type { Event } from "./events.ts";
import type { Files } from "./files.ts";
import { apply, copyOf } from "./fold.ts";
import type { Ledger, Task } from "./state.ts";

/** Everything the kernel may know besides the state. It reads no clock, disk or random source of its own. */
export interface World {
  policy: Policy;
  caller: Caller;
  now: number;
  /** Where the actor works, relative to the main worktree. */
  worktree: string;
  files(worktree: string): Files;
  /** The task that was completed last, whose review a gate outside any task reports on. */
  lastTask(): Task | undefined;
  newId(letter: "A" | "D" | "R" | "M"): string;
  newMarker(): string;
}

/** A decision in the making: a private copy of the state, kept up to date with the events emitted so far. */
export class Draft<State extends Ledger = Task> {
  readonly events: Event[] = [];
  readonly world: World;
  state: State;

  constructor(world: World, state: State) {
    this.world = world;
    this.state = copyOf(state);
  }

  emit(event: Event): void {
    this.events.push(event);
    this.state = apply(this.state, event, this.world.now) as State;
  }

  get files(): Files {
    return this.world.files(this.world.worktree);
  }

  get stamp(): { at: number; by: string } {
    return { at: this.world.now, by: nameOf(this.world.caller) };
  }
}

export type AnyDraft = Draft<Ledger>;
