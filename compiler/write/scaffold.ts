import { lstatSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { listFolder, readText } from "../../core/disk.ts";
import { followLinks, relativeInside } from "../../core/paths.ts";
import type { Report } from "../diagnostics/report.ts";
import { schemaFiles, withSchemaLine } from "../emit/schemas.ts";
import { CONFIG_FILE, configFilesIn } from "../load/config.ts";
import type { FileOutput } from "../target.ts";
import { applyChanges } from "./writer.ts";

const PACK_FOLDER = "team";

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

/** Starts a project: a pack, whose `files` are relative to its folder, and a config. From then on they are the user's. */
export function scaffold(
  cwd: string,
  files: FileOutput[],
  { targets, checks }: { targets: string[]; checks: Record<string, string> },
  report: Report,
  more: FileOutput[] = [],
): string[] {
  const root = realpathSync(cwd);
  const folder = lstatSync(join(root, PACK_FOLDER), { throwIfNoEntry: false });
  const isTaken = folder && (!folder.isDirectory() || listFolder(join(root, PACK_FOLDER)).length > 0);
  for (const name of [...configFilesIn(root), ...(isTaken ? [PACK_FOLDER] : [])])
    report.add("scaffold-exists", name, {});
  if (report.failed) return [];
  const settings = {
    pack: `./${PACK_FOLDER}`,
    targets,
    ...(Object.keys(checks).length > 0 && { checks }),
    ...(usesMcp(root) && { readOnlyTools: READ_ONLY_TOOLS }),
  };
  const config = { path: CONFIG_FILE, content: stringify(settings) };
  const inPack = files.map((file) => ({ ...file, path: `${PACK_FOLDER}/${file.path}` }));
  const outputs = [...[...inPack, config].map(withSchemaLine), ...schemaFiles(), ...more];
  const outside = outputs.find(({ path }) => relativeInside(root, followLinks(join(root, path))) === undefined);
  if (outside) report.add("output-blocked", outside.path, { problem: "the path leads outside the project" });
  if (outside) return [];
  applyChanges(
    root,
    outputs.map(({ path, content, executable }) => ({
      path,
      content,
      real: join(root, path),
      mode: executable ? 0o755 : undefined,
    })),
  );
  return outputs.map(({ path }) => path);
}
