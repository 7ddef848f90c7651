/**
 * Where a project has both a build and a plugin, the host runs the hooks of both, and only one may judge. That is the
 * build, but only once it has been heard in this session: hosts skip a project's hooks in an untrusted folder, in a
 * subfolder and under managed settings, and no file says so. The plugin opens a note when a session starts, and the
 * build signs it.
 */
import { refuse } from "../../core/refusal.ts";
import { roleNamed } from "../hook/agents.ts";
import type { HookContext } from "../hook/context.ts";
import type { Decoded, HookEvent } from "../hook/events.ts";
import { Notes } from "../hook/notes.ts";
import type { Project } from "../project.ts";

type Judge = "undecided" | "build" | "plugin";

function judgeAfter(event: HookEvent, before: Judge | undefined): Judge {
  // A session may be resumed from another folder, so what was heard before it started says nothing.
  if (event.kind === "session-start" && event.restarted) return "undecided";
  if (before === "build" || before === "plugin") return before;
  // The build's hook runs beside this one, and may not have signed yet. It has by the time of the first tool call.
  return event.kind === "session-start" || event.kind === "turn-start" ? "undecided" : "plugin";
}

/** To a build that does not know its role, a plugin's agent would be an outsider, with none of the role's limits. */
function refuseStranger({ plugin, policy }: Project, { event, identity }: Decoded): void {
  const name = identity.kind === "named" ? identity.name : undefined;
  if (event.kind !== "tool-call" || !plugin || !name?.startsWith(`${plugin.name}:`)) return;
  if (plugin.buildHook === "other-version" || (!plugin.hasOwnPolicy && !roleNamed(policy, name)))
    refuse(
      "role-unknown",
      `This project has a build of its own, which does not know ${name}.`,
      "end your turn, and report that one of the project's own agents has to do this.",
    );
}

/** Whether the hook that is running now is the one to deal with this event. */
export function isOwnTurn({ project, caller }: HookContext, decoded: Decoded): boolean {
  refuseStranger(project, decoded);
  const { plugin } = project;
  if (plugin && plugin.buildHook !== "present") return plugin.buildHook === "absent";
  const notes = new Notes(project, "judges");
  const key = caller.conversation ?? "";
  const before = notes.get(key) as Judge | undefined;
  const after = plugin ? judgeAfter(decoded.event, before) : before && "build";
  if (after && after !== before) notes.set(key, after);
  return !plugin || after === "plugin";
}
