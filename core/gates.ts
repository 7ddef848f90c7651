/** A gate stops the actions that any of its rules names, until a human approves or for good. */

export const REMOVALS = ["repository", "uncommitted", "outside"] as const;
export type Removal = (typeof REMOVALS)[number];

/** The keys of a rule that name actions. */
export const GATE_LISTS = ["commands", "reads", "writes", "removes", "web", "tools"] as const;

export interface GateRule {
  commands?: string[];
  /** Commands that pass although `commands` names them. */
  except?: string[];
  reads?: string[];
  writes?: string[];
  /** What a removal may not take. */
  removes?: Removal[];
  web?: string[];
  tools?: string[];
  /** A CEL condition over `task` and `tree`. Absent means always. */
  when?: string;
  /** Why the action is stopped. */
  message?: string;
  /** A safer move, worded to follow "Next:". */
  instead?: string;
  /** The pack that it came from. */
  pack: string;
  /** It is part of a preset, which `pack` switched on. */
  preset?: true;
}

export interface Gate {
  decision: "ask" | "deny";
  /** The pack that forbids dropping or narrowing it. */
  lockedBy?: string;
  rules: GateRule[];
}

/** Every entry of these rules that names an action, in words that a person can scan. */
export function entriesOf(rules: GateRule[]): string[] {
  return rules.flatMap((rule) =>
    GATE_LISTS.flatMap((key) =>
      (rule[key] ?? []).map((entry) => (key === "commands" || key === "tools" ? entry : `${key} ${entry}`)),
    ),
  );
}

export function rulesOf(gates: Record<string, Gate>): GateRule[] {
  return Object.values(gates).flatMap(({ rules }) => rules);
}

export function asksAboutTree(condition: string): boolean {
  return /\btree\b/.test(condition);
}
