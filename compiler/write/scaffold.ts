import { lstatSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { listFolder, readText } from "../../core/disk.ts";
import { relativeInside } from "../../core/paths.ts";
import { followLinks } from "../../core/real-paths.ts";
import type { Toolchain } from "../compile.ts";
import type { Report } from "../diagnostics/report.ts";
import { schemaFiles, withSchemaLine } from "../emit/schemas.ts";
import { CONFIG_FILE, configFilesIn } from "../load/config.ts";
import type { RawMcpServer } from "../schema/mcp.ts";
import type { FileOutput } from "../target.ts";
import { applyChanges } from "./writer.ts";

export const PACK_FOLDER = "team";

const READ_ONLY_TOOLS = ["mcp:*/get_*", "mcp:*/list_*", "mcp:*/search_*"];
const MCP_SETTINGS = [
  ".mcp.json",
  ".cursor/mcp.json",
  ".vscode/mcp.json",
  ".gemini/settings.json",
  ".codex/config.toml",
  "opencode.json",
];

/** Whether the project's own settings name an MCP server. */
function usesMcp(root: string): boolean {
  return MCP_SETTINGS.some((file) =>
    /"(?:mcpServers|servers|mcp)"\s*:\s*\{\s*"|^\[mcp_servers\./m.test(readText(join(root, file)) ?? ""),
  );
}

export interface ProjectSettings {
  targets: string[];
  checks: Record<string, string>;
  mcp?: Record<string, RawMcpServer>;
}

/** A new project needs its config's and its pack's names. */
export function checkScaffold(root: string, report: Report): void {
  const folder = lstatSync(join(root, PACK_FOLDER), { throwIfNoEntry: false });
  const isTaken = folder && (!folder.isDirectory() || listFolder(join(root, PACK_FOLDER)).length > 0);
  for (const name of [...configFilesIn(root), ...(isTaken ? [PACK_FOLDER] : [])])
    report.add("scaffold-exists", name, {});
}

/** A new project: a pack, whose `files` are relative to its folder, and a config. From then on they are the user's. */
export function scaffoldFiles(
  root: string,
  { schemas }: Toolchain,
  files: FileOutput[],
  { targets, checks, mcp = {} }: ProjectSettings,
): FileOutput[] {
  const hasServers = Object.keys(mcp).length > 0;
  const settings = {
    pack: `./${PACK_FOLDER}`,
    targets,
    ...(Object.keys(checks).length > 0 && { checks }),
    ...(hasServers && { mcp }),
    ...((hasServers || usesMcp(root)) && { readOnlyTools: READ_ONLY_TOOLS }),
  };
  const config = { path: CONFIG_FILE, content: stringify(settings, { lineWidth: 0 }) };
  const inPack = files.map((file) => ({ ...file, path: `${PACK_FOLDER}/${file.path}` }));
  return [...[...inPack, config].map(withSchemaLine), ...schemaFiles(schemas)];
}

/** Writes all of the files, or none. */
export function writeScaffold(root: string, outputs: FileOutput[], report: Report, { dryRun = false } = {}): void {
  const changes = outputs.map(({ path, content, executable }) => ({
    path,
    content,
    real: followLinks(join(root, path)),
    mode: executable ? 0o755 : undefined,
  }));
  const outside = changes.find(({ real }) => relativeInside(root, real) === undefined);
  if (outside) report.add("output-blocked", outside.path, { problem: "the path leads outside the project" });
  else if (!dryRun) applyChanges(root, changes);
}
