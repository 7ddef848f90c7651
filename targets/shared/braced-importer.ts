/** Reads the commands and the settings of Gemini CLI and its forks. */
import { withoutShell } from "../../compiler/import/commands.ts";
import { listIn, mapIn } from "../../compiler/import/fields.ts";
import { type HostSettings, mapTexts, toolFilters, toolRule } from "../../compiler/import/host-settings.ts";
import type { CommandText, Drop } from "../../compiler/import/limits.ts";
import type { JsonObject } from "../../core/json.ts";

const SHELL_BLOCK = /!\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}/g;

export function readBracedCommand(command: CommandText, drop: Drop): CommandText {
  const { fields, body } = withoutShell(command);
  const withShell = body.replace(SHELL_BLOCK, (_whole, inner: string, offset: number) => {
    // The host quotes the arguments for the shell.
    const line = inner.trim().replaceAll("{{args}}", '"$ARGUMENTS"');
    if (!/[`\n]/.test(line)) return `${/\S/.test(body[offset - 1] ?? "") ? " " : ""}!\`${line}\``;
    drop("prompt", "Running a script before the model starts");
    return `Run this, and read its output:\n\n\`\`\`sh\n${line}\n\`\`\`\n`;
  });
  return { fields, body: withShell.replaceAll("{{args}}", () => "$ARGUMENTS").replace(/@\{([^{}\s]+)\}/g, "@$1") };
}

export function readSettings({ mcpServers, tools, excludeTools, coreTools, mcp }: JsonObject): HostSettings {
  const excluded = listIn(mapIn(tools).exclude ?? excludeTools).map((written) => toolRule(written, "deny"));
  // A list of the only tools that the host has is no rule that a gate can say.
  const only = (mapIn(tools).core ?? coreTools) ? [{ decision: "deny", written: "tools.core" } as const] : [];
  const { allowed, excluded: off } = mapIn(mcp);
  const unlisted = Object.keys(mapIn(mcpServers)).filter((name) => allowed && !listIn(allowed).includes(name));
  return {
    servers: mapTexts(mcpServers, (text) => text.replace(/\$([A-Za-z_]\w*)/g, "$${$1}")),
    disabled: [...listIn(off), ...unlisted],
    rules: [...excluded, ...only, ...toolFilters(mcpServers, "includeTools", "excludeTools")],
  };
}
