/** The guard's one way into this folder. A line of bash loads it only to follow `pwsh`. */
import type { Invocation } from "../shell/analysis.ts";
import type { Word } from "../shell/types.ts";
import type { Programs } from "./commands.ts";
import { launchOfPowerShell } from "./launch.ts";
import { Walker } from "./walk.ts";

export function walkPowerShell(programs: Programs, source: Word): void {
  new Walker(programs).run(source);
}

/** Follows what `pwsh` or `powershell` runs. `isTrusted`: the word surely names that program. */
export function followPowerShell(programs: Programs, invocation: Invocation, isTrusted: boolean): void {
  const { state } = programs;
  const { source, file, folder, isPlain } = launchOfPowerShell(invocation.command.words, invocation.input);
  if (isPlain && isTrusted && invocation.layer === "plain") invocation.layer = "carrier";
  state.with({ isImplied: invocation.layer !== "carrier", folders: state.folders }, () => {
    if (folder) state.changeFolder(folder);
    if (source) walkPowerShell(programs, source);
    const [script, ...args] = file ?? [];
    // A script's name is a path, and not a program on the system.
    if (script) programs.invoke([{ ...script, text: script.text.replace(/^(?=[^/\\]*$)/, "./") }, ...args], []);
  });
}
