/** From a host's entry for an MCP server to the config's, in which a secret is only the name of a variable. */
import type { Json, JsonObject } from "../../core/json.ts";
import { OWNED_SERVER_KEYS } from "../lower/mcp.ts";
import { MCP_SERVER_SCHEMA, type RawMcpServer } from "../schema/mcp.ts";
import { flagBefore, holdsSecret, secretsIn } from "../secrets.ts";
import { mapIn, textIn } from "./fields.ts";
import { variableName } from "./host-settings.ts";

export interface ImportedServer {
  server: RawMcpServer;
  /** The keys that only its own host knows. */
  extra: JsonObject;
  /** The variables that now stand for its secrets. */
  variables: string[];
  /** The host's own keys that were left out, because they hold a secret. */
  withheld: string[];
}

const CONSUMED = /^(?:transport|enabled|disabled|bearer_token_env_var)$/;

class Secrets {
  readonly variables: string[] = [];
  private readonly server: string;

  constructor(server: string) {
    this.server = server;
  }

  private variable(name: string): string {
    const taken = this.variables.filter((each) => each.replace(/_\d+$/, "") === name).length;
    this.variables.push(taken > 0 ? `${name}_${taken + 1}` : name);
    return `\${${this.variables.at(-1)}}`;
  }

  private named(label: string): string {
    return this.variable(
      variableName(`${this.server} ${label.replace(/^x-/i, "").replace(/^authorization$/i, "token")}`),
    );
  }

  inVariable(name: string, value: string): string {
    return holdsSecret(name, value) ? this.variable(/^[A-Za-z_]\w*$/.test(name) ? name : variableName(name)) : value;
  }

  /** What leads up to the secret stays, as `Bearer ` and `--key=` do. */
  inText(label: string, value: string, otherwise: string): string {
    if (!holdsSecret(label, value)) return value;
    const [lead = "", name] = /^(?:([\w-]+)(?:=|: *(?!\/\/)))?(?:(?:bearer|basic|token) +)?/i.exec(value) ?? [];
    const isLabel = name === undefined || !holdsSecret("", name);
    return (isLabel ? lead : "") + this.named((isLabel && name) || label || otherwise);
  }

  inAddress(url: string): string {
    const isOnlyInQuery = !holdsSecret("", url.replace(/\?.*/, ""));
    return isOnlyInQuery
      ? url.replace(/(?<=[?&])([\w-]+)=([^&]*)/g, (pair, name, value) =>
          holdsSecret(name, value) ? `${name}=${this.named(name)}` : pair,
        )
      : this.named("url");
  }
}

function textsUnder(value: Json | undefined, change: (name: string, text: string) => string): JsonObject | undefined {
  const entries = Object.entries(mapIn(value)).filter(([, each]) => each !== null);
  return entries.length > 0
    ? Object.fromEntries(entries.map(([name, each]) => [name, change(name, String(each))]))
    : undefined;
}

function wordsOf({ command, args }: JsonObject): string[] {
  // Some hosts take a whole command line, and some a list.
  const isLine = typeof command === "string" && args === undefined && /^[\w.-]+ [^"']*$/.test(command);
  return [isLine ? command.split(/ +/) : (command ?? []), args ?? []].flat().map(String);
}

/** Returns undefined if the entry names neither a command nor an address that the config could hold. */
export function importServer(name: string, entry: JsonObject): ImportedServer | undefined {
  const secrets = new Secrets(name);
  const words = wordsOf(entry);
  const [command, ...args] = words.map((word, index) =>
    /^https?:\/\//.test(word) ? secrets.inAddress(word) : secrets.inText(flagBefore(words, index), word, "secret"),
  );
  const url = textIn(entry.httpUrl) ?? textIn(entry.url) ?? textIn(entry.serverUrl);
  const stated = entry.type ?? entry.transport;
  const isSse = stated === "sse" || (stated !== "http" && !entry.httpUrl && /\/sse\/?(?:\?|$)/.test(url ?? ""));
  const server = command
    ? {
        command,
        args: args.length > 0 ? args : undefined,
        env: textsUnder(entry.env ?? entry.environment, (key, text) => secrets.inVariable(key, text)),
      }
    : {
        type: isSse ? "sse" : undefined,
        url: url && secrets.inAddress(url),
        headers: textsUnder(entry.headers, (key, text) => secrets.inText(key, text, "header")),
      };
  const parsed = MCP_SERVER_SCHEMA.safeParse(JSON.parse(JSON.stringify(server)));
  if (!parsed.success || !(command ?? url) || /^wss?$/.test(String(stated))) return undefined;
  const others = Object.entries(entry).filter(([key]) => !OWNED_SERVER_KEYS.test(key) && !CONSUMED.test(key));
  const withheld = others.filter(([key, value]) => secretsIn(value, [], key).length > 0).map(([key]) => key);
  return {
    server: JSON.parse(JSON.stringify(server)),
    extra: Object.fromEntries(others.filter(([key]) => !withheld.includes(key))),
    variables: secrets.variables,
    withheld,
  };
}
