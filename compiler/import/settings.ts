/** Takes MCP servers, gates, agents and commands out of the hosts' and the plugins' settings. */
import { basename, dirname, join } from "node:path";
import { digest } from "../../core/hash.ts";
import { type JsonObject, own } from "../../core/json.ts";
import { SERVER_NAME } from "../../core/names.ts";
import type { Where } from "../diagnostics/report.ts";
import { SERVER_ID } from "../lower/mcp.ts";
import { toId } from "../lower/names.ts";
import type { RawMcpServer } from "../schema/mcp.ts";
import type { Entry, Target } from "../target.ts";
import { promptIn } from "./documents.ts";
import { mapIn, textIn } from "./fields.ts";
import { expressible, type GateDraft, gateFrom } from "./gates.ts";
import { type HostSettings, mapTexts } from "./host-settings.ts";
import { readerFor } from "./places.ts";
import { PLUGIN_ROOT, withPluginRoot } from "./plugin-root.ts";
import { isManifest, remotePlugins } from "./plugins.ts";
import { type ImportedServer, importServer } from "./servers.ts";
import { readSettingsFile } from "./settings-files.ts";
import type { Found, ImportContext, Source } from "./source.ts";

export interface ImportedSettings {
  servers: Record<string, RawMcpServer>;
  gates: Record<string, GateDraft[]>;
  /** The agents and commands that stood in the settings. */
  found: Found[];
}

interface Context extends ImportContext {
  base: string;
  /** The files that gates and servers go into, from the project's root. */
  into: { governance: string; config: string };
  /** The entries that the project's own build wrote into a file. */
  builtIn(path: string): Entry[];
  /** What the project has already. */
  known: { servers: string[]; hasRule(gate: string, entries: string[]): boolean };
}

interface SettingsSource extends Source {
  /** Points at the first line that holds a text. It shows none of the file, which may hold secrets. */
  at(text: string): Where;
}

/** A plugin's file of servers may lack the outer key. */
function pluginSettings(settings: JsonObject, name: string): HostSettings {
  return { servers: mapIn(settings.mcpServers ?? (isManifest(name) ? {} : settings)) };
}

class SettingsImport implements ImportedSettings {
  readonly servers: Record<string, RawMcpServer> = {};
  readonly gates: Record<string, GateDraft[]> = {};
  readonly found: Found[] = [];
  private readonly context: Context;

  constructor(context: Context) {
    this.context = context;
  }

  /** Returns the server as the config will have it, or why it is left out. */
  private vetServer(name: string, entry: JsonObject, isOff: boolean): ImportedServer | string {
    const imported = importServer(name, entry);
    if (isOff || entry.disabled === true || entry.enabled === false) return "which is switched off";
    if (!imported || !SERVER_ID.test(name)) return "whose name or entry the config cannot hold";
    if (JSON.stringify(entry).search(PLUGIN_ROOT) >= 0) return "which runs from a plugin outside the project";
    const earlier = own(this.servers, name) ?? imported.server;
    const isAlike = digest({ ...earlier, targets: null }) === digest({ ...imported.server, targets: null });
    return isAlike ? imported : "which another file describes differently";
  }

  private addServer(
    name: string,
    { server, extra, variables, withheld }: ImportedServer,
    source: SettingsSource,
  ): void {
    const { report, ledger, into, targets } = this.context;
    const target = (source.host ?? (targets[0] as Target)).name;
    for (const key of withheld)
      report.add("import-dropped", source.at(key), { what: `The server's \`${key}\`, which holds a secret,` });
    for (const key of Object.keys(extra))
      report.add("import-host-only", source.at(key), { what: `The server's \`${key}\``, target });
    for (const variable of variables) report.add("import-secret", source.at(name), { name, variable });
    const fields = { ...own(this.servers, name)?.targets, ...(Object.keys(extra).length > 0 && { [target]: extra }) };
    this.servers[name] = { ...server, ...(Object.keys(fields).length > 0 && { targets: fields }) };
    ledger.imported(source.shown, into.config);
  }

  private addRules({ rules = [] }: HostSettings, source: SettingsSource, host: Target): void {
    const { report, ledger, into, known } = this.context;
    for (const decision of ["deny", "ask"] as const) {
      const name = `${host.name}-${decision}`;
      const lists = rules.flatMap((rule) => {
        if (rule.decision !== decision) return [];
        const lists = expressible(rule);
        const what = `The rule \`${rule.written}\`, which a gate cannot say,`;
        if (!lists) report.add("import-host-only", source.at(rule.written), { what, target: host.name });
        const isKnown = lists && known.hasRule(name, Object.values(lists).flat());
        if (isKnown) ledger.left(source.shown, "known");
        return lists && !isKnown ? lists : [];
      });
      if (lists.length === 0) continue;
      this.gates[name] = [...(this.gates[name] ?? []), ...gateFrom(lists, decision, host.title)];
      ledger.imported(source.shown, into.governance);
    }
  }

  /** A text in the settings may be `{file:PATH}`, which stands for that file's content. */
  private textOf(body: string, source: SettingsSource): string {
    return body.replace(/\{file:([^}]+)\}/g, (whole, name: string) => {
      const text = promptIn(this.context.base, join(dirname(source.path), name));
      if (text === undefined)
        this.context.report.add("import-dropped", source.at(whole), { what: `The text of \`${name}\`` });
      return text ?? "";
    });
  }

  private addInline(kind: "agent" | "command", entries: JsonObject, source: SettingsSource): void {
    for (const [name, entry] of Object.entries(entries)) {
      const { body, ...fields } = mapIn(entry);
      const at = (): Where => source.at(name);
      if (textIn(body) === undefined) {
        const what = `The setting for the ${kind} \`${name}\``;
        this.context.report.add("import-host-only", at(), { what, target: String(source.host?.name) });
        continue;
      }
      const text = this.textOf(String(body), source).replace(/\n?$/, "\n");
      const document = { name: source.shown, stem: basename(name), fields, body: text, hasFields: true, at };
      this.found.push({ ...source, kind, inner: name, document: { ...document, isGenerated: false } });
    }
  }

  add(
    file: Source,
    { settings, text }: { settings: JsonObject; text: string },
    read: HostSettings,
    off: string[],
  ): void {
    const { root, report, ledger, known } = this.context;
    const lineOf = (part: string): number => text.slice(0, Math.max(0, text.indexOf(part))).split("\n").length;
    const at = (part: string): Where => ({ position: () => ({ file: file.shown, line: lineOf(part), column: 1 }) });
    const source = { ...file, at };
    const servers = mapTexts(read.servers, (each) => withPluginRoot(each, file, root));
    for (const [name, entry] of Object.entries(servers).filter(([each]) => each !== SERVER_NAME)) {
      const server = this.vetServer(name, mapIn(entry), off.includes(name));
      if (known.servers.includes(name)) ledger.left(file.shown, "known");
      else if (typeof server !== "string") this.addServer(name, server, source);
      else report.add("import-dropped", at(name), { what: `The MCP server \`${name}\`, ${server},` });
    }
    if (file.host) this.addRules(read, source, file.host);
    this.addInline("agent", read.agents ?? {}, source);
    this.addInline("command", read.commands ?? {}, source);
    const isOfPlugin = !file.host && isManifest(file.name);
    for (const name of isOfPlugin ? remotePlugins(settings) : [])
      report.add("import-dropped", at(name), { what: `The plugin \`${toId(name)}\`, which is in another repository,` });
    if (isOfPlugin && settings.hooks) report.add("import-dropped", at("hooks"), { what: "The plugin's `hooks`" });
    else if (file.host && Object.keys(mapIn(settings.hooks)).some((key) => String(mapIn(settings.hooks)[key]) !== ""))
      report.add("import-host-only", at("hooks"), { what: "The project's own `hooks`", target: file.host.name });
    ledger.left(file.shown, isOfPlugin ? "manifest" : "hostsOwn");
  }
}

export function importSettings(sources: Source[], context: Context): ImportedSettings {
  const imported = new SettingsImport(context);
  const files = sources.flatMap((source) => {
    const reader = source.host && readerFor(source.name, source.host);
    const file = readSettingsFile(source.path, context.builtIn(source.shown), reader?.parse);
    if ("problem" in file) context.report.add("import-skipped", source.shown, { reason: file.problem });
    if ("problem" in file) return [];
    return { source, file, read: reader?.read(file.settings) ?? pluginSettings(file.settings, source.name) };
  });
  const off = files.flatMap(({ read }) => read.disabled ?? []);
  for (const { source, file, read } of files) imported.add(source, file, read, off);
  return imported;
}
