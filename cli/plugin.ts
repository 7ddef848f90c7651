/** `plugin`. */
import { pluginTargets } from "../compiler/plugin/emit.ts";
import { writePlugin } from "../compiler/plugin/write.ts";
import { shellQuote } from "../core/shell-quote.ts";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { usageError } from "../runtime-shim/cli/usage.ts";
import { toolchain } from "../toolchain.ts";
import type { Flags } from "./flags.ts";
import { plural, withDiagnostics } from "./format.ts";

export function pluginAction({ cwd }: Session, flags: Flags, path: string): Result {
  if (path.trim() === "") usageError("Name the folder that the plugin is to be written to.");
  const { diagnostics, changes, plugin } = writePlugin(cwd, path, toolchain, flags);
  if (!plugin) return withDiagnostics(diagnostics, [], { changes });
  const { folder, name, version } = plugin;
  const saved = changes.filter((change) => change.path.startsWith(".rolepack/backups/")).length;
  const install = pluginTargets(toolchain.targets).flatMap(({ title, packaging }) => [
    `${title}:`,
    ...packaging.installCommands(folder, name).map((command) => `  ${command}`),
  ]);
  const lines = [
    ...(saved > 0 ? [`Backed up ${plural(saved, "file")} to ${folder}/.rolepack/backups/.`] : []),
    `${changes.length > 0 ? `Changed ${plural(changes.length - saved, "file")}` : "Up to date"}: ${name} ${version}.`,
    ...(flags.check ? [] : [...install, `\`rolepack verify --plugin ${shellQuote(path)}\` proves it on each host.`]),
  ];
  return withDiagnostics(diagnostics, lines, { changes, plugin });
}
