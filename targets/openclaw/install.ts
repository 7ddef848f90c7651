/** Adds one `$include` to the user's config, which keeps its comments, and puts the team in the file that it names. */
import { dirname, join } from "node:path";
import { type DocumentNode, evaluate, type ObjectNode, parse } from "@humanwhocodes/momoa";
import type { Report } from "../../compiler/diagnostics/report.ts";
import { readText } from "../../core/disk.ts";
import type { JsonObject } from "../../core/json.ts";
import { messageOf } from "../../core/refusal.ts";
import { type Here, type Installed, readSettings, valueAt } from "../shared/host.ts";
import { FOLDER, PROJECT } from "./emit.ts";

const FRAGMENT = "./rolepack/team.json";
const QUOTED = JSON.stringify(FRAGMENT);
const LINE = `\n  "$include": ${QUOTED},`;

export interface Team {
  agents: { ownership?: string; defaults: JsonObject; entries: Record<string, JsonObject> };
  plugins: JsonObject;
}

/** The built team, with the project's folder filled in. */
export function teamAt(root: string): Team | undefined {
  const text = readText(join(root, FOLDER, "team.json"));
  return text && JSON.parse(text.replaceAll(`"${PROJECT}`, () => JSON.stringify(root).slice(0, -1)));
}

function withInclude(text: string, top: ObjectNode): string {
  const splice = (start: number, end: number, inserted: string): string =>
    text.slice(0, start) + inserted + text.slice(end);
  const value = top.members.find(({ name }) => ("name" in name ? name.name : name.value) === "$include")?.value;
  const { start, end } = (value ?? top).loc;
  if (!value) return splice(start.offset + 1, start.offset + 1, top.members.length > 0 ? LINE : LINE.slice(0, -1));
  if (value.type === "Array") return splice(start.offset + 1, start.offset + 1, `${QUOTED}, `);
  return splice(start.offset, end.offset, `[${QUOTED}, ${text.slice(start.offset, end.offset)}]`);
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
  return {
    agents: isSettled ? rest : { ...rest, entries: { [first]: { default: true }, ...rest.entries } },
    // A list that the user keeps would otherwise shut the plugin out.
    plugins: { ...team.plugins, ...(valueAt(user, "plugins", "allow", "0") ? { allow: ["rolepack"] } : {}) },
  };
}

export function configPath({ home, env }: Here): string {
  return env.OPENCLAW_CONFIG_PATH ?? join(env.OPENCLAW_STATE_DIR ?? join(home, ".openclaw"), "openclaw.json");
}

export function readConfig(text: string): { top: DocumentNode["body"]; value: JsonObject } {
  const { body } = parse(text, { mode: "json5" });
  return { top: body, value: evaluate(body) as JsonObject };
}

export function install(here: Here, remove: boolean, report: Report): Installed[] {
  const { root } = here;
  const path = configPath(here);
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
    const { top, value } = readConfig(text);
    if (top.type !== "Object") throw new Error("it is not a map");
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
        content: original === undefined || original === text ? withInclude(text, top) : original,
        usersOwn: true,
      },
    ];
  } catch (error) {
    return blocked(`the file is not valid JSON5 (${messageOf(error)})`, "Repair the file.");
  }
}
