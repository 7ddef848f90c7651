/** What a package manager runs for a script of `package.json`. */
import { join } from "node:path";
import { readText } from "../../../../core/disk.ts";
import { own, tryParseJson } from "../../../../core/json.ts";
import { ancestors } from "../../../../core/paths.ts";
import { matchesWildcard } from "../../../../core/wildcards.ts";
import { expandPattern } from "../../../workspace.lazy.ts";
import { type Command, hasOption, valuesOf } from "../command.ts";
import { literal, UNKNOWN, type Word } from "../types.ts";

interface Manifest {
  name?: string;
  scripts?: Record<string, unknown>;
  workspaces?: string[] | { packages?: string[] };
}

export interface PackageScript {
  source: string;
  /** The folder of its `package.json`, where it runs. */
  cwd: string;
  args: Word[];
}

export const MANAGERS = ["npm", "pnpm", "yarn", "bun"];
/** These subcommands run the script of the same name. */
const SCRIPT_VERBS = ["test", "start", "stop", "restart"];

function manifestIn(folder: string): Manifest | undefined {
  if (folder.includes(UNKNOWN) || folder.length > 1024) return undefined;
  return tryParseJson<Manifest | null>(readText(join(folder, "package.json"))?.trimStart()) ?? undefined;
}

/** The folder of the nearest package, or of each workspace that the command selects. */
function packageFolders(command: Command, cwd: string): string[] {
  const root = [...ancestors(cwd)].find(manifestIn);
  if (root === undefined) return [];
  const selected = valuesOf(command, "--workspace --filter").map(({ text }) => text.replace(/^\.\/|\.\.\.$/g, ""));
  if (selected.length === 0 && !hasOption(command, "--workspaces --ws --recursive")) return [root];
  const { workspaces } = manifestIn(root) ?? {};
  // pnpm lists its workspaces in a YAML file, so the usual places stand in for it.
  const globs = (Array.isArray(workspaces) ? workspaces : workspaces?.packages) ?? ["*", "{packages,apps,libs}/*"];
  const folders = globs
    .flatMap((glob) => expandPattern(root, `${glob}/package.json`, false))
    .map((file) => join(file, ".."));
  const isSelected = (folder: string): boolean =>
    selected.length === 0 ||
    selected.some((name) =>
      [folder, String(manifestIn(join(root, folder))?.name)].some((each) => matchesWildcard(name, each)),
    );
  return folders.filter(isSelected).map((folder) => join(root, folder));
}

/** The names of the scripts that a command asks for, and the arguments that it passes on. */
function requestOf(command: Command): { names: string[]; args: Word[] } {
  const { name, verbs, operands } = command;
  const texts = operands.map(({ text }) => text);
  if (name === "npm-run-all") return { names: texts, args: [] };
  if (name === "node") return { names: valuesOf(command, "--run").map(({ text }) => text), args: operands };
  if (!MANAGERS.includes(name)) return { names: [], args: [] };
  const [verb] = verbs;
  if (verb && SCRIPT_VERBS.includes(verb)) return { names: [verb], args: operands };
  // A new version's scripts often push it.
  if (verb === "version" && operands.length > 0) return { names: ["preversion", verb, "postversion"], args: [] };
  if (verb !== "run" && (verb !== undefined || name === "npm")) return { names: [], args: [] };
  const first = operands.findIndex(({ mayBeValue }) => !mayBeValue);
  const names = texts.slice(0, first < 0 ? undefined : first + 1);
  // Only npm keeps the flags after the script's name for itself.
  const rest = command.words.slice(command.words.findIndex(({ text }) => text === names.at(-1)) + 1);
  return { names, args: name === "npm" ? operands.slice(names.length) : rest.filter(({ text }) => text !== "--") };
}

export function packageScriptsOf(command: Command, cwds: string[]): PackageScript[] {
  const { names, args } = requestOf(command);
  if (names.length === 0) return [];
  return cwds
    .flatMap((cwd) => packageFolders(command, cwd))
    .flatMap((cwd) => {
      const scripts = manifestIn(cwd)?.scripts ?? {};
      const asked = Object.keys(scripts).filter((key) => names.some((name) => matchesWildcard(name, key)));
      return asked.flatMap((key) =>
        [`pre${key}`, key, `post${key}`].flatMap((each) => {
          const source = own(scripts, each);
          return typeof source === "string" ? { source, cwd, args: each === key ? args : [] } : [];
        }),
      );
    });
}

/** `yarn release` is `yarn run release`, and if there is no such script, it is the installed program of that name. */
export function plainerPackageCommands(command: Command): Word[][] {
  const { name, verbs, operands, words } = command;
  if (!MANAGERS.includes(name)) return [];
  const [verb] = verbs;
  if (verb && SCRIPT_VERBS.includes(verb)) return [[name, "run", verb].map(literal)];
  const start = words.findIndex(({ text }, index) => index > 0 && text === operands[0]?.text);
  if (name === "npm" || start < 0 || (verb !== undefined && verb !== "run")) return [];
  return [words.slice(start), ...(verb ? [] : [[literal(name), literal("run"), ...words.slice(start)]])];
}
