/** What a command's removals would take that cannot be had back. */

import { existsSync } from "node:fs";
import { listFolder } from "../../core/disk.ts";
import type { Removal } from "../../core/gates.ts";
import { contains, homedir } from "../../core/paths.ts";
import type { Project } from "../project.ts";
import type { Effects } from "./effects.ts";
import { locator, type Place } from "./paths.ts";
import { bestGuess, type FileWrite, UNKNOWN } from "./shell/types.ts";
import { holdUncommittedWork } from "./uncommitted.ts";

/** A lock that a crashed git left behind is no part of the history. */
const HISTORY = /(?:^|\/)\.git(?:\/(?!.*\.lock$)|$)/i;
const REMADE_NAME = /\/(?:node_modules|dist|build|target|coverage|__pycache__|\.?venv)\/?$/;
/** The parts of a repository that git cannot make again. */
const STORE = /(?:^|\/)\.git(?:\/(?:HEAD|index|config|packed-refs|(?:objects|refs|logs)(?:\/.*)?))?(?<!\.lock)$/i;
const SYSTEM = /^(?:\/private)?\/(?:etc|boot|s?bin|lib\d*|srv|usr\/(?:s?bin|lib)|var\/(?:lib|log|spool|backups))\//;
/** Deeper in somebody else's home, a path is more likely a scratch file of another checkout. */
const IN_A_HOME = /^\/(?:(?:home|Users)\/[^/]+|root)\/(?:\.|[^/]+$)/;
const STARTUP_FILE = /\/\.(?:(?:ba|z|k|c)shrc|zshenv|\w*profile|\w+_history|gitconfig)$/;
const PASSING_FILE = /\/\.cache\/|\.(?:lock|pid|sock|tmp|pyc)$|\/lock(?:-frontend)?$/;

/** A single file outside the project counts only if it is the system's or the user's own. */
function isKeptOutside({ real, named, path, isTemporary }: Place, { discards }: FileWrite): boolean {
  if (path !== undefined || (isTemporary && !contains(homedir(), named)) || PASSING_FILE.test(real)) return false;
  if (discards === "entry") return SYSTEM.test(real) || contains(homedir(), named) || IN_A_HOME.test(named);
  return STARTUP_FILE.test(named) || (SYSTEM.test(real) && existsSync(real));
}

/** Tells whether the removal empties the project, as `rm -rf *` does in its root. */
function emptiesProject(places: Place[]): boolean {
  const [first] = places;
  const names = first && places.length > 1 ? listFolder(first.root).filter((name) => !name.startsWith(".")) : [];
  return names.length > 0 && names.every((name) => places.some(({ path }) => path === name));
}

/** The test for each kind of removal. */
function testsFor(project: Project, { shell, isListed }: Effects): Record<Removal, () => boolean> {
  const locate = locator(project, isListed);
  const placesOf = ({ path, cwd, entry }: FileWrite): Place[] => locate(cwd, bestGuess(path), { follow: !entry });
  const removals = shell?.removals.filter(({ removes }) => removes) ?? [];
  const files = (shell?.removals ?? [])
    .filter(({ removes, path }) => !removes && !path.text.startsWith(UNKNOWN))
    .flatMap((file) => placesOf(file).map((place) => ({ file, place })));
  // A path that starts with an unknown part could be anywhere, unless it ends in the name of a build folder.
  const isBlind = ({ path }: FileWrite): boolean =>
    path.text.startsWith(UNKNOWN) || (!path.known && path.text.startsWith("~"));
  const blind = removals.filter(isBlind);
  const places = removals.filter((removal) => !isBlind(removal)).flatMap(placesOf);
  const inside = places.filter(({ path }) => path !== undefined);
  return {
    repository: () =>
      inside.some(({ path = "" }) => path === "" || HISTORY.test(path)) ||
      emptiesProject(inside) ||
      files.some(({ place }) => STORE.test(place.path ?? "")),
    uncommitted: () => inside.length > 0 && holdUncommittedWork(inside),
    outside: () =>
      files.some(({ place, file }) => isKeptOutside(place, file)) ||
      blind.some(({ path }) => !REMADE_NAME.test(path.text)) ||
      places.some(({ path, isTemporary }) => path === undefined && !isTemporary),
  };
}

/** Several rules ask about the same call. */
const testsByCall = new WeakMap<Effects, ReturnType<typeof testsFor>>();

export function removesAny(project: Project, effects: Effects, kinds: Removal[]): boolean {
  const takes = testsByCall.get(effects) ?? testsFor(project, effects);
  testsByCall.set(effects, takes);
  return kinds.some((kind) => takes[kind]());
}
