/** Which gates an action has to pass. */
import { statSync } from "node:fs";
import { posix } from "node:path";
import { describeTool, namesAction } from "../../core/action.ts";
import { unlessMissing } from "../../core/disk.ts";
import { baseOfGlob, matchesGlobs } from "../../core/globs.lazy.ts";
import { contains } from "../../core/paths.ts";
import type { Gate, Policy } from "../../core/policy.ts";
import { redact } from "../../core/redact.ts";
import { expandPattern } from "../workspace.lazy.ts";
import type { Effects } from "./effects.ts";
import { nameOfPlace, type Place } from "./paths.ts";

/** Not a name that a pack can give a gate. */
const BUILD_GATE = "rolepack build";
const INPUT_SHOWN = 300;

function reaches({ path, real, tree }: Place, globs: string[]): boolean {
  if (path === undefined || globs.length === 0) return false;
  if (matchesGlobs(globs, path || ".", true)) return true;
  if (!tree) return false;
  const bases = globs.filter((glob) => !glob.startsWith("!")).map(baseOfGlob);
  if (bases.some((base) => base !== "" && contains(path, base))) return true;
  const mayHoldMatch = bases.some((base) => contains(base, path)) && unlessMissing(() => statSync(real))?.isDirectory();
  return (
    !!mayHoldMatch && expandPattern(real, "**", true).some((file) => matchesGlobs(globs, posix.join(path, file), true))
  );
}

function applies(gate: Gate, { action, places, shell }: Effects): boolean {
  return (
    gate.tools.some((entry) => namesAction(entry, action) || (entry === "write" && places.length > 0)) ||
    gate.commands.some((prefix) => shell?.calls.some((call) => call.mayMatch(prefix))) ||
    places.some((place) => reaches(place, gate.writes))
  );
}

export function gatesFor(policy: Policy, effects: Effects): string[] {
  const gates = Object.entries(policy.gates).flatMap(([name, gate]) => (applies(gate, effects) ? name : []));
  return effects.shell?.calls.some(({ own }) => own === "build") ? [...gates, BUILD_GATE] : gates;
}

/** What the human is shown and the journal keeps: no file contents, and no credentials. */
export function describeGated({ action, places, shell }: Effects): string {
  if (action.kind === "shell") {
    const withoutDocuments = (shell?.documents ?? []).reduce(
      (text, body) => (body ? text.replace(body, "[…]\n") : text),
      action.command,
    );
    return `run \`${redact(withoutDocuments)}\``;
  }
  if (action.kind === "write") return `write ${[...new Set(places.map(nameOfPlace))].join(", ")}`;
  const input = "input" in action && action.input !== null && typeof action.input === "object" ? action.input : {};
  const fields = Object.entries(input).map(([name, value]) => {
    const text = JSON.stringify(value) ?? "";
    return `${name}=${text.length > INPUT_SHOWN || text.includes("\\n") ? `[${text.length} characters]` : text}`;
  });
  return redact(["use", describeTool(action), ...fields].join(" "));
}
