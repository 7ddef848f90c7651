import { isLed } from "../../core/caller.ts";
import type { Policy, Profile } from "../../core/policy.ts";
import { refuse } from "../../core/refusal.ts";
import type { Draft } from "./draft.ts";
import type { Task } from "./state.ts";

function wordsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value !== null && typeof value === "object" ? Object.values(value).flatMap(wordsIn) : [];
}

/** Keyword before level before the default. A task that has no level yet is staffed as level 1. */
function profileFor({ profiles }: Policy, task: Task): Profile | undefined {
  const text = wordsIn([task.title, task.input, task.assessment]).join("\n").toLowerCase();
  return (
    profiles.find(({ keywords }) => keywords.some((keyword) => text.includes(keyword.toLowerCase()))) ??
    profiles.find(({ levels }) => levels.includes(task.level ?? 1)) ??
    profiles.find((profile) => profile.default)
  );
}

/** An explicit choice outranks the rest, and stands until the next one. */
export function staff(draft: Draft, choice?: string): void {
  const { policy } = draft.world;
  if (choice !== undefined) {
    const names = policy.profiles.map(({ name }) => name);
    if (!names.includes(choice)) {
      refuse("input-invalid", `There is no profile "${choice}".`, `use one of: ${names.join(", ") || "(none)"}.`);
    }
    draft.emit({ type: "task.staffed", profile: choice, chosen: true });
  } else if (!draft.state.profileChosen) {
    const profile = profileFor(policy, draft.state)?.name;
    if (profile !== draft.state.profile) draft.emit({ type: "task.staffed", profile, chosen: false });
  }
}

function includes(profile: Profile | undefined, role: string): boolean {
  return profile?.roles?.includes(role) ?? true;
}

function profileOf({ profiles }: Policy, task: Task): Profile | undefined {
  return profiles.find(({ name }) => name === task.profile);
}

export function isStaffed(policy: Policy, task: Task, role: string): boolean {
  return role === task.lead || includes(profileOf(policy, task), role);
}

export function requireStaffed({ state: task, world: { policy, caller } }: Draft, role: string): void {
  if (isStaffed(policy, task, role)) return;
  const wider = policy.profiles.find((profile) => includes(profile, role));
  const widen = wider ? `, or call task_assess with profile "${wider.name}" and a reason` : "";
  refuse(
    "not-staffed",
    `${task.id} has the profile "${task.profile}", which does not include ${role}.`,
    isLed(caller)
      ? `go on without it, and say in your report that ${role} is needed.`
      : `use one of ${profileOf(policy, task)?.roles?.join(", ")}${widen}.`,
  );
}
