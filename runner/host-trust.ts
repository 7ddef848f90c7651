/** Lists what a routed host would take from the project and run or call by itself, out of the guard's sight. */
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import type { McpServer } from "../compiler/ir.ts";
import { contentHash } from "../compiler/write/content.ts";
import { readStart, readText } from "../core/disk.ts";
import { glob } from "../core/find-files.ts";
import { matchesGlobs } from "../core/globs.lazy.ts";
import { sha256 } from "../core/hash.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { relativeInside } from "../core/paths.ts";
import { SCRIPTS } from "../targets/shared/headless.ts";
import { isOwnCommand } from "../targets/shared/hooks.ts";
import { readSettings } from "../targets/shared/host.ts";
import type { HeadlessHost } from "./routes.ts";
import type { Setup } from "./setup.ts";

const json = JSON.stringify;
/** Keys under which a host's settings name a program, a plugin, an address, variables or a way out of the sandbox. */
const SENSITIVE_KEY =
  /^(?:env|environment|notify|dependencies|\w*(?:command|url|helper|env_key|refresh|export|plugins?|marketplaces)|excludedCommands|allowWrite)$/i;
/** A skill's or a command's text can have the host run a command as it is loaded. */
const INLINE_COMMAND = /(?<=^|\s)!`([^`\n]+)`|^```!\n([\s\S]*?)^```/gm;
const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n([\s\S]*?)^---/m;
const IN_DEPTH = {
  dot: true,
  suppressErrors: true,
  ignore: ["**/node_modules/**", "**/.git/**", "**/__pycache__/**", "**/*.log"],
};

type Setting = [key: string, value: unknown];

function sensitiveSettings(settings: unknown): Setting[] {
  if (settings === null || typeof settings !== "object") return [];
  const { command, args = [] } = settings as { command?: unknown; args?: unknown };
  return Object.entries(settings).flatMap(([key, value]): Setting[] => {
    if (!SENSITIVE_KEY.test(key)) return sensitiveSettings(value);
    if (key === "dependencies") return Object.entries(value ?? {}).map((entry) => ["package", entry.join("@")]);
    const whole = key === "command" ? [command, args].flat() : value;
    return isOwnCommand(whole) ? [] : [[key, whole]];
  });
}

function settingsInMarkdown(text: string): Setting[] {
  const inline = [...text.matchAll(INLINE_COMMAND)].map(([, line, block]): Setting => ["command", line ?? block]);
  const fields = FRONT_MATTER.exec(text)?.[1] ?? "";
  if (!/hooks|mcp/i.test(fields)) return inline;
  try {
    const { hooks, mcpServers, mcp_servers: servers } = parseYaml(fields, { logLevel: "error" });
    return [...sensitiveSettings([hooks, mcpServers, servers]), ...inline];
  } catch {
    // A host may read what is no valid YAML, so it is trusted as a whole.
    return [["front matter", sha256(fields).slice(0, 16)], ...inline];
  }
}

function settingsIn(path: string): Setting[] {
  if (path.endsWith(".md")) return settingsInMarkdown(readText(path) ?? "");
  if (!path.endsWith(".toml")) return sensitiveSettings(readSettings(path));
  const text = readText(path) ?? "";
  try {
    return sensitiveSettings(parseToml(text));
  } catch {
    return [["text", sha256(text).slice(0, 16)]];
  }
}

/** The values of variables may be secret, so only a digest of them is shown. */
function describeSetting([key, value]: Setting): string {
  return key.startsWith("env") && value && typeof value === "object"
    ? `${key} ${Object.keys(value)} (${sha256(json(value)).slice(0, 16)})`
    : `${key} ${json(value)}`;
}

function textsIn(value: unknown): string[] {
  return value !== null && typeof value === "object" ? Object.values(value).flatMap(textsIn) : [String(value)];
}

function wordsOf(command: string): string[] {
  const words = command.match(/(?:"[^"]*"|'[^']*'|[^\s"';&|=()<>])+/g) ?? [];
  // A quoted word may be a path with a space in it, or a command of its own.
  return words.map((word) => word.replace(/["']/g, "")).flatMap((word) => [word, ...word.split(/[\s;&|]+/)]);
}

function isProgram(path: string): boolean {
  return (
    matchesGlobs([SCRIPTS], basename(path), true) || (statSync(path).mode & 0o100) > 0 || readStart(path, 2) === "#!"
  );
}

/** The project's programs that a setting names, such as a hook's script, or all the files of a plugin's folder. */
function filesNamedBy([key, value]: Setting, root: string, from: string): string[] {
  if (/^env|^allowWrite$/.test(key)) return [];
  const words = textsIn(value).flatMap((text) => [text, ...wordsOf(text)]);
  const paths = words
    .map((word) => word.replace(/^file:\/\/|^\$\{?\w*\}?\//, ""))
    .filter((word) => /^[^\0\n]{1,255}$/.test(word))
    .flatMap((word) => [root, dirname(join(root, from))].map((folder) => relativeInside(root, resolve(folder, word))));
  return paths.flatMap((path) => {
    if (!path || path.startsWith(`${ROLEPACK_DIR}/`) || !existsSync(join(root, path))) return [];
    if (statSync(join(root, path)).isFile()) return isProgram(join(root, path)) ? path : [];
    const isPlugin = /plugin|marketplace/i.test(key);
    return isPlugin ? glob("**", { ...IN_DEPTH, cwd: join(root, path) }).map((inner) => `${path}/${inner}`) : [];
  });
}

/** Every file of the project that decides what this host runs. */
export function hostFiles(root: string, { headless }: HeadlessHost): { settings: string[]; plugins: string[] } {
  const find = (globs: string[]): string[] => glob(globs, { ...IN_DEPTH, cwd: root });
  return {
    settings: find([...headless.settings, ...(headless.definitions ?? [])]),
    plugins: find(headless.plugins ?? []),
  };
}

function describeFile(root: string, path: string): string {
  return `${path} (${contentHash([readFileSync(join(root, path))]).slice(0, 16)})`;
}

/** A server that the engine itself starts or calls for roles on an API, with the project's programs that its command names. */
export function itemsOfServer({ root }: Setup, { name, targets: _targets, ...server }: McpServer): string[] {
  const files = server.type === "stdio" ? filesNamedBy(["command", [server.command, server.args]], root, "config") : [];
  return [
    `Uses the MCP server ${name}: ${json(server)}`,
    ...[...new Set(files)].map((path) => `Lets the MCP server ${name} run ${describeFile(root, path)}`),
  ];
}

export function itemsOfHost({ root, ir }: Setup, host: HeadlessHost): string[] {
  const { settings, plugins } = hostFiles(root, host);
  const { installs = /^$/ } = host.headless;
  const used = settings.flatMap((file) =>
    settingsIn(join(root, file))
      .filter(([key, value]) => key !== "package" || !installs.test(String(value)))
      .map((setting) => ({ file, setting })),
  );
  // `run` checks that these are as a build writes them.
  const built = new Set(host.emit(ir).map(({ path }) => path));
  const programs = [
    ...plugins.filter((path) => !built.has(path)),
    ...used.flatMap(({ file, setting }) => filesNamedBy(setting, root, file)),
  ];
  return [
    ...used.map(({ file, setting }) => `Lets a host use, from ${file}, ${describeSetting(setting)}`),
    ...[...new Set(programs)].map((path) => `Lets a host run ${describeFile(root, path)}`),
  ];
}
