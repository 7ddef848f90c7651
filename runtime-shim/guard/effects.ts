import { resolve } from "node:path";
import type { Action } from "../../core/action.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import type { Project } from "../project.ts";
import { type IsListed, listedFileTest } from "./listed-files.ts";
import type { Place } from "./paths.ts";
import { hostNoteTest, locate, pathsChangedBy, placesWritten } from "./places.lazy.ts";
import { readShell, type ShellEffects } from "./shell/shell.lazy.ts";

/** What an action would do, worked out once for all the rules. */
export interface Effects {
  action: Action;
  /** The folder that its paths start from. */
  cwd: string;
  /** Set if the effects cannot be told, in which case the call is refused. */
  unreadable?: Refusal;
  /** Where it writes. For a path that is only partly known, this is the best guess. */
  places: Place[];
  shell?: ShellEffects;
  /** What has been learnt of the folders that a command names. */
  isListed?: IsListed;
  /** Some path that it writes is not certain. */
  writesBlindly: boolean;
  /** It writes a file, or runs something that is not known only to read or fetch. */
  isWork: boolean;
}

function obstacleIn(action: Action & { kind: "shell" }, shell: ShellEffects): Refusal | undefined {
  // Typed text need not be a command. If it was not read at all, though, it could hide a gated one.
  if (shell.parseError && (!action.foreign || shell.isUnread)) {
    const problem = `The command cannot be checked: ${shell.parseError}.`;
    return refusal(
      "command-unreadable",
      problem,
      `write it as plain, shorter ${action.powershell ? "PowerShell" : "bash"}.`,
    );
  }
  if (!action.unwatchedInput || !shell.interactive) return undefined;
  return refusal(
    "command-interactive",
    `What is typed into ${shell.interactive} later would not be checked.`,
    "give the whole command, or a script's name, in the call itself.",
  );
}

function shellEffects(project: Project, action: Action & { kind: "shell" }, cwd: string): Effects {
  const read = (isPowerShell?: boolean): ShellEffects =>
    readShell(action.command, resolve(cwd, action.cwd ?? ""), project.policy.programs, isPowerShell);
  const first = read(action.powershell);
  // What is typed into PowerShell may be for a program that runs in it, such as another shell.
  const shell = action.foreign && action.powershell && first.parseError ? read(false) : first;
  if (action.foreign) shell.unresolved.push("it is typed into a running program");
  const isListed = listedFileTest();
  const places = shell.writes.length > 0 ? placesWritten(project, shell.writes, isListed) : [];
  const onlyInspects =
    shell.unresolved.length === 0 &&
    shell.calls.every(({ needsRight, inspects, fetches }) => inspects || fetches || !needsRight);
  const writesBlindly = shell.writes.some(({ path }) => !path.known);
  return {
    action,
    cwd,
    unreadable: obstacleIn(action, shell),
    shell,
    isListed,
    places,
    writesBlindly,
    isWork: places.length > 0 || !onlyInspects,
  };
}

export function effectsOf(project: Project, action: Action, cwd: string): Effects {
  if (action.kind === "shell") return shellEffects(project, action, cwd);
  if (action.kind === "mcp") {
    // A path may be of another system than this one, so it counts only against gates and protected files.
    const places = pathsChangedBy(action.tool, action.input).flatMap((path) => locate(project, cwd, path));
    return { action, cwd, places, writesBlindly: false, isWork: false };
  }
  if (action.kind !== "write") return { action, cwd, places: [], writesBlindly: false, isWork: false };
  if (action.paths.length === 0 || action.paths.some((path) => typeof path !== "string" || path === "")) {
    const unreadable = refusal("cannot-decide", "The call does not say which file it writes.", "name the file.");
    return { action, cwd, unreadable, places: [], writesBlindly: true, isWork: true };
  }
  const isHostNote = hostNoteTest(project);
  const places = action.paths.flatMap((path) => locate(project, cwd, path)).filter(({ real }) => !isHostNote(real));
  if (places.length === 0) return effectsOf(project, { kind: "inert" }, cwd);
  return { action, cwd, places, writesBlindly: false, isWork: true };
}
