/** Adds one `$include` to the user's config, which keeps its comments, and puts the team in the file that it names. */
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Report } from "../../compiler/diagnostics/report.ts";
import { parseJson5 } from "../../compiler/load/json5.lazy.ts";
import { readText } from "../../core/disk.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { messageOf } from "../../core/refusal.ts";
import { type Installed, readSettings, type UserContext, valueAt } from "../shared/host.ts";
import { FOLDER, PROJECT } from "./emit.ts";

const FRAGMENT = "./rolepack/team.json";
const QUOTED = JSON.stringify(FRAGMENT);
const LINE = `\n  "$include": ${QUOTED},`;

export interface Team {
  agents: { ownership?: string; defaults: JsonObject; entries: Record<string, JsonObject> };
  plugins: JsonObject;
  mcp?: JsonObject;
}

/** The built team, with the project's folder filled in. */
export function teamAt(root: string): Team | undefined {
  const text = readText(join(root, FOLDER, "team.json"));
  return text && JSON.parse(text.replaceAll(`"${PROJECT}`, () => JSON.stringify(root).slice(0, -1)));
}

/** The edits that might add the fragment to the config's `$include`: one for each place that looks right. */
function* candidateEdits(text: string, included: Json | undefined, isEmpty: boolean): Generator<string> {
  const pattern = included === undefined ? /\{/g : /(?<=\$include["']?\s*:\s*)(?:\[|"[^"]*"|'[^']*')/g;
  for (const { 0: found, index } of text.matchAll(pattern)) {
    let edited = `[${QUOTED}, ${found}]`;
    if (found === "{") edited = `{${isEmpty ? LINE.slice(0, -1) : LINE}`;
    if (found === "[") edited = `[${QUOTED}, `;
    yield text.slice(0, index) + edited + text.slice(index + found.length);
  }
}

/** A brace or a key may also stand in a comment or a nested map, so the edit is the one that parses as intended. */
function withInclude(text: string, config: JsonObject): string {
  const included = config.$include;
  const intended = { ...config, $include: included === undefined ? FRAGMENT : [FRAGMENT, included].flat() };
  for (const edited of candidateEdits(text, included, Object.keys(config).length === 0)) {
    try {
      if (isDeepStrictEqual(readConfig(edited), intended)) return edited;
    } catch {
      // The edit fell inside a text or a comment, and broke it.
    }
  }
  throw new Error("its `$include` is not a plain path or list");
}

function withoutInclude(text: string): string {
  const path = String.raw`["']\./rolepack/team\.json["']`;
  return text
    .replace(new RegExp(String.raw`(?:\r?\n[ \t]*)?["']?\$include["']?\s*:\s*(?:${path}|\[\s*${path}\s*\]),?`), "")
    .replace(new RegExp(String.raw`\[${path}, ("[^"]*"|'[^']*')\]`), "$1")
    .replace(new RegExp(String.raw`${path},\s*|,\s*${path}`), "");
}

/** With agents of its own added, the host no longer assumes which one is the user's. */
function beside(user: JsonObject, team: Team): Team {
  const listed = [valueAt(user, "agents", "list") ?? []].flat() as JsonObject[];
  const agents = {
    ...(valueAt(user, "agents", "entries") as Record<string, JsonObject>),
    ...Object.fromEntries(listed.map((each) => [each.id, each])),
  };
  const [first = "main", second] = Object.keys(agents);
  const { ownership: _ownership, ...rest } = team.agents;
  const isSettled =
    valueAt(user, "agents", "ownership") !== undefined || second !== undefined || agents[first]?.default;
  // The host would merge the team's entry with the user's own of that name.
  const servers = Object.entries(valueAt(team, "mcp", "servers") ?? {}).filter(
    ([name]) => valueAt(user, "mcp", "servers", name) === undefined,
  );
  return {
    ...(servers.length > 0 && { mcp: { servers: Object.fromEntries(servers) } }),
    agents: isSettled ? rest : { ...rest, entries: { [first]: { default: true }, ...rest.entries } },
    // A list that the user keeps would otherwise shut the plugin out.
    plugins: { ...team.plugins, ...(valueAt(user, "plugins", "allow", "0") ? { allow: ["rolepack"] } : {}) },
  };
}

export function configPath({ home, env }: UserContext): string {
  return env.OPENCLAW_CONFIG_PATH ?? join(env.OPENCLAW_STATE_DIR ?? join(home, ".openclaw"), "openclaw.json");
}

export function readConfig(text: string): JsonObject {
  const config = parseJson5(text) as JsonObject;
  if (config === null || typeof config !== "object" || Array.isArray(config)) throw new Error("it is not a map");
  return config;
}

export function install(user: UserContext, remove: boolean, report: Report): Installed[] {
  const { root } = user;
  const path = configPath(user);
  const fragment = join(dirname(path), FRAGMENT);
  const blocked = (problem: string, fix: string): Installed[] => {
    report.add("install-blocked", path, { problem, fix });
    return [];
  };
  const team = teamAt(root);
  const plugin = valueAt(readSettings(fragment), "plugins", "load", "paths", "0");
  if (plugin !== undefined && plugin !== `${root}/${FOLDER}/plugin` && readText(`${plugin}/index.mjs`) !== undefined)
    return blocked(
      `a gateway holds one team, and this one has ${plugin}`,
      "Run `rolepack install openclaw --remove` in that project.",
    );

  const original = readText(path);
  const text = withoutInclude(original ?? "{\n}\n");
  if (remove) return [{ path, content: original && text, usersOwn: true }, { path: fragment }];
  if (!team) return blocked("the project is not built for openclaw", "Run `rolepack build`.");
  try {
    const value = readConfig(text);
    const taken = [
      ...Object.keys(valueAt(value, "agents", "entries") ?? {}),
      ...[valueAt(value, "agents", "list") ?? []].flat().map((each) => valueAt(each, "id")),
    ];
    const clash = Object.keys(team.agents.entries).find((id) => taken.includes(id));
    if (clash)
      return blocked(
        `you already have an agent \`${clash}\``,
        "Set `prefix` in the project's config, and build again.",
      );
    return [
      { path: fragment, content: `${JSON.stringify(beside(value, team), null, 2)}\n` },
      {
        path,
        content: original === undefined || original === text ? withInclude(text, value) : original,
        usersOwn: true,
      },
    ];
  } catch (error) {
    return blocked(`the file is not valid JSON5 (${messageOf(error)})`, "Repair the file.");
  }
}
