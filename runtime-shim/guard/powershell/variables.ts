/** What a PowerShell line's variables hold. A value is certain only if its assignment surely runs, and runs once. */
import { homedir } from "../../../core/paths.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { literal } from "../shell/types.ts";
import { guess, locationOf, SOMETHING, type Value } from "./values.ts";

const MAX_GUESSES = 64;

function keyOf(name: string): string {
  return name.toLowerCase().replace(/^psitem$/, "_");
}

export class Variables {
  /** Counts the times that a variable which had a value was given another possible one. */
  changes = 0;
  private readonly state: ShellState;
  private readonly values = new Map<string, Value[]>();
  private isUncertain = false;

  constructor(state: ShellState) {
    this.state = state;
  }

  get(name: string): Value[] {
    const key = keyOf(name);
    return this.values.get(key) ?? this.preset(key, name) ?? [SOMETHING];
  }

  has(name: string): boolean {
    return this.values.has(keyOf(name));
  }

  private preset(key: string, name: string): Value[] | undefined {
    if (key === "true" || key === "false") return [literal(key === "true" ? "True" : "False")];
    if (key === "null") return [];
    if (key === "home" || key === "env:userprofile") return [literal(homedir())];
    if (key === "pwd") return locationOf(this.state);
    if (key === "env:temp" || key === "env:tmp") return this.state.variable("TMPDIR");
    return key.startsWith("env:") ? this.state.variable(name.slice("env:".length)) : undefined;
  }

  set(name: string, values: Value[]): void {
    const key = keyOf(name);
    // PowerShell refuses or ignores an assignment to these.
    if (/^(?:null|true|false|home|pid|host|error|pshome|_)$/.test(key)) return;
    if (key.startsWith("env:")) return void this.state.setVariable(name.slice("env:".length), values, true);
    if (!this.isUncertain && key !== "pwd") return void this.values.set(key, values);
    const earlier = this.values.get(key) ?? this.preset(key, name);
    const added = values.filter(
      (value) => !earlier?.some(({ text, patterns }) => text === value.text && patterns === value.patterns),
    );
    if (earlier && (added.length > 0 || earlier.some(({ known }) => known))) this.changes++;
    const guesses = [...(earlier ?? []), ...added].map(guess);
    this.values.set(key, guesses.length > MAX_GUESSES ? [...guesses.slice(0, MAX_GUESSES), SOMETHING] : guesses);
  }

  /** The variable may now hold these values too. */
  doubt(name: string, values = [SOMETHING]): void {
    this.uncertainly(() => this.set(name, values));
  }

  /** Any list may now hold these values too. */
  doubtLists(added: Value[]): void {
    for (const [key, values] of this.values) if (values.some(({ known }) => known)) this.doubt(key, added);
  }

  uncertainly<Result>(action: () => Result): Result {
    const before = this.isUncertain;
    this.isUncertain = true;
    try {
      return action();
    } finally {
      this.isUncertain = before;
    }
  }

  /** Runs `action` with a loop's variable set. Afterwards, a named one may hold what it did before or in the loop. */
  within<Result>(name: string, values: Value[], action: () => Result): Result {
    const key = keyOf(name);
    const before = this.values.get(key);
    this.values.set(key, values);
    const result = action();
    if (key === "_") this.values.set(key, before ?? [SOMETHING]);
    else this.values.set(key, [...(before ?? []), ...this.get(key)].map(guess));
    return result;
  }
}
