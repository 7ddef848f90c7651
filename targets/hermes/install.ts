/** Puts one profile for each role into the user's Hermes home. What Hermes or the user adds to a profile stays. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Document, isCollection, isSeq, parseDocument } from "yaml";
import type { Report } from "../../compiler/diagnostics/report.ts";
import type { Role } from "../../compiler/ir.ts";
import { contentHash, toBytes } from "../../compiler/write/content.ts";
import { listFolder, readText, unlessMissing } from "../../core/disk.ts";
import { SERVER_NAME } from "../../core/names.ts";
import { type Installed, readSettings, startsShim, type UserContext } from "../shared/host.ts";
import { configOf, type ProfileConfig, profileFiles } from "./emit.ts";

const RECORD = "rolepack.json";

interface InstallRecord {
  project: string;
  files: Record<string, string>;
  /** The model that the install set, if it set one. */
  model?: unknown;
  /** The MCP servers that the install added. */
  servers?: string[];
}

export function profilesFolder({ home, env }: UserContext): string {
  const usual =
    process.platform === "win32"
      ? join(env.LOCALAPPDATA ?? join(home, "AppData/Local"), "hermes")
      : join(home, ".hermes");
  return join((env.HERMES_HOME ?? usual).replace(/[/\\]profiles[/\\][^/\\]+$/, ""), "profiles");
}

function prune(document: Document, ...path: string[]): void {
  const node = document.getIn(path);
  if (isCollection(node) && node.items.length === 0) document.deleteIn(path);
}

function mergeConfig(document: Document, wanted: ProfileConfig | undefined, record: Partial<InstallRecord>): void {
  const hooks = document.toJS()?.hooks ?? {};
  for (const event of new Set([...Object.keys(hooks), ...Object.keys(wanted?.hooks ?? {})])) {
    const list = document.getIn(["hooks", event]);
    const ours = (wanted?.hooks[event] ?? []).map((entry) => document.createNode(entry));
    if (isSeq(list)) list.items = [...list.items.filter((item) => !startsShim(item)), ...ours];
    else if (ours.length > 0) document.setIn(["hooks", event], document.createNode(ours));
    if (startsShim(hooks[event])) prune(document, "hooks", event);
  }
  const servers = wanted?.mcp_servers ?? {};
  for (const name of [SERVER_NAME, ...(record.servers ?? [])].filter((each) => !(each in servers)))
    if (document.hasIn(["mcp_servers", name])) document.deleteIn(["mcp_servers", name]);
  for (const [name, server] of Object.entries(servers))
    document.setIn(["mcp_servers", name], document.createNode(server));
  const model = wanted?.model?.default;
  if (model)
    document.setIn(
      isCollection(document.get("model")) || !document.has("model") ? ["model", "default"] : ["model"],
      model,
    );
  else if (record.model && document.getIn(["model", "default"]) === record.model)
    document.deleteIn(["model", "default"]);
  for (const key of ["hooks", "mcp_servers", "model"]) prune(document, key);
}

function configFile(
  path: string,
  wanted: ProfileConfig | undefined,
  record: Partial<InstallRecord>,
  report: Report,
): Installed {
  const text = readText(path);
  const document: Document = parseDocument(text ?? "");
  const [error] = document.errors;
  if (error) {
    report.add("install-blocked", path, {
      problem: `it is not valid YAML (${error.message.split("\n")[0]})`,
      fix: "Repair the file.",
    });
    return { path, content: text };
  }
  // A key with nothing after it, or an empty pair of braces, is how a fresh config says "none".
  for (const key of ["hooks", "mcp_servers"])
    if (wanted && document.has(key) && Object.keys(document.toJS()[key] ?? {}).length === 0) document.delete(key);
  mergeConfig(document, wanted, record);
  const content = document.toString({ lineWidth: 0 });
  return { path, content: /^(?:\{\}|null)\s*$/.test(content) ? undefined : content, usersOwn: true };
}

function profile(user: UserContext, folder: string, role: Role | undefined, report: Report): Installed[] {
  const { ir, root } = user;
  const record = readSettings(join(folder, RECORD)) as Partial<InstallRecord>;
  const hasSoul = listFolder(folder).includes("SOUL.md");
  if (record.project !== root && (record.project !== undefined || hasSoul)) {
    const problem = record.project
      ? `this profile was installed from ${record.project}`
      : "a profile of yours has this name";
    if (role) report.add("install-blocked", folder, { problem, fix: "Set `prefix` in the config, and build again." });
    return [];
  }
  if (!role && record.project === undefined) return [];
  const files = role ? profileFiles(ir, role) : [];
  // A server that the user gave the profile stays theirs.
  const present = Object.keys(parseDocument(readText(join(folder, "config.yaml")) ?? "").toJSON()?.mcp_servers ?? {});
  const mcp = ir.mcp.filter(({ name }) => !present.includes(name) || record.servers?.includes(name));
  const servers = mcp.length > 0 ? mcp.map(({ name }) => name) : undefined;
  const config = role && configOf({ ...ir, mcp }, role, root);
  const isEdited = (path: string): boolean => {
    const bytes = unlessMissing(() => readFileSync(join(folder, path)));
    return bytes !== undefined && contentHash(bytes) !== record.files?.[path];
  };
  const gone = Object.keys(record.files ?? {}).filter(
    (path) => !files.some((file) => file.path === path) && !path.includes(".."),
  );
  const hashes = Object.fromEntries(files.map(({ path, content }) => [path, contentHash(content)]));
  return [
    configFile(join(folder, "config.yaml"), config, record, report),
    ...files.map(({ path, content, executable }) => ({
      path: join(folder, path),
      content: toBytes(content),
      usersOwn: isEdited(path),
      mode: executable ? 0o755 : undefined,
    })),
    ...gone.map((path) => ({ path: join(folder, path), usersOwn: isEdited(path) })),
    {
      path: join(folder, RECORD),
      content:
        role &&
        `${JSON.stringify({ project: root, files: hashes, model: config?.model?.default, servers }, null, 2)}\n`,
    },
  ];
}

export function* install(user: UserContext, remove: boolean, report: Report): Generator<Installed> {
  const { prefix, roles } = user.ir;
  const wanted = new Map(remove ? [] : roles.map((role) => [prefix + role.name, role]));
  const names = new Set([...wanted.keys(), ...listFolder(profilesFolder(user))]);
  for (const name of names) yield* profile(user, join(profilesFolder(user), name), wanted.get(name), report);
}
