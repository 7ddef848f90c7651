/** Presets are governance files that ship with rolepack, each with one gate of its own name. */
import { join } from "node:path";
import { PRESETS, type Preset } from "../schema/gate.ts";
import { GOVERNANCE_SCHEMA, type RawGovernance } from "../schema/governance.ts";
import { readSource } from "./files.ts";
import type { LoadedPack, PackContext } from "./pack.ts";
import { type Located, locatedIn } from "./source.ts";
import { validate } from "./validate.ts";

export type Presets = Partial<Record<Preset, Located<RawGovernance>>>;

/** These ask in every project whose packs do not say otherwise. */
export const DEFAULT_PRESETS: Preset[] = ["secrets", "destructive"];

/** Reads only those that are in use. The package has them as JSON, which is far quicker to parse than their YAML. */
export function loadPresets(folder: string, packs: LoadedPack[], { root, report }: PackContext): Presets {
  const isNamed = (name: Preset): boolean => packs.some(({ governance }) => governance?.value.presets?.[name]);
  const used = PRESETS.filter((name) => DEFAULT_PRESETS.includes(name) || isNamed(name));
  return Object.fromEntries(
    used.map((name) => {
      const file = readSource(root, join(folder, `${name}.json`), report);
      return [name, file && validate(GOVERNANCE_SCHEMA, locatedIn(file, JSON.parse(file.text)), report)];
    }),
  );
}
