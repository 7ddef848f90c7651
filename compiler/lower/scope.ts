import { type Report, suggest } from "../diagnostics/report.ts";
import type { SourceRef } from "../load/source.ts";
import type { Target } from "../target.ts";
import { toId } from "./names.ts";

type Kind = "role" | "skill" | "workflow" | "model" | "gate";

/** Everything that a pack declares, for resolving what refers to it. */
export class Scope {
  readonly report: Report;
  readonly targets: Target[];
  /** Where each lowered role, step and guard was written, for the checks that follow. */
  readonly refs = new Map<object, SourceRef>();
  private readonly names: Record<Kind, Set<string>>;

  constructor(names: Record<Kind, Iterable<string>>, targets: Target[], report: Report) {
    const sets = Object.entries(names).map(([kind, declared]) => [kind, new Set(declared)]);
    this.names = Object.fromEntries(sets);
    this.targets = targets;
    this.report = report;
  }

  resolve(kind: Kind, name: string, ref: SourceRef): string {
    const declared = this.names[kind];
    const id = declared.has(name) ? name : toId(name);
    if (!declared.has(id)) this.report.add(`${kind}-unknown`, ref, { name, hint: suggest(name, [...declared]) });
    return id;
  }

  optional(kind: Kind, name: string | undefined, ref: SourceRef): string | undefined {
    return name === undefined ? undefined : this.resolve(kind, name, ref);
  }

  target(name: string, ref: SourceRef): Target | undefined {
    const target = this.targets.find((each) => each.name === name);
    if (!target)
      this.report.add("target-unknown", ref, {
        name,
        hint: suggest(
          name,
          this.targets.map((each) => each.name),
        ),
      });
    return target;
  }

  /** Records where a lowered item was written, and returns the item. */
  remember<Item extends object>(item: Item, ref: SourceRef): Item {
    this.refs.set(item, ref);
    return item;
  }

  refOf(item: object): SourceRef {
    return this.refs.get(item) as SourceRef;
  }
}
