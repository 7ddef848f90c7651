import { sha256 } from "../../core/hash.ts";
import { unicodePattern } from "../../core/unicode-pattern.ts";
import type { Report } from "../diagnostics/report.ts";
import type { Document } from "../load/pack.ts";

/** What every host accepts as the name of an agent, a skill or a command, with room for a prefix. */
const MAX_ID = 48;
export const ID = /^[a-z0-9][a-z0-9_-]{0,47}$/;
export const ID_RULE = `up to ${MAX_ID} lower-case letters, digits, - and _`;
const FOREIGN_LETTER = unicodePattern(String.raw`(?![a-z0-9])[\p{L}\p{N}]`);

/** Makes an id from a name in any script. A name that cannot be spelt in ASCII gets a hash, to keep it distinct. */
export function toId(name: string): string {
  if (ID.test(name)) return name;
  const bare = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug = bare.replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
  if (slug && slug.length <= MAX_ID && !FOREIGN_LETTER.test(bare)) return slug;
  return `${slug.slice(0, MAX_ID - 7).replace(/-$/, "") || "id"}-${sha256(name.normalize("NFC")).slice(0, 6)}`;
}

/** A later pack overrides an earlier one by id. Within one pack, an id may stand only once. */
export function indexById<Item extends Document<object>>(
  packs: Item[][],
  kind: string,
  report: Report,
): Map<string, Item> {
  const merged = new Map<string, Item>();
  for (const documents of packs) {
    const seen = new Map<string, Item>();
    for (const document of documents) {
      const { value, ref, stem } = document;
      const given = "name" in value && typeof value.name === "string" ? value.name : undefined;
      const name = toId(given ?? stem);
      if (given !== undefined && given !== name)
        report.add("name-invalid", ref.at("name"), { name: given, kind, allowed: `${ID_RULE}, as in \`${name}\`` });
      const other = seen.get(name);
      if (other) report.add("name-duplicate", ref.at("name"), { name, other: other.ref.file });
      seen.set(name, document);
      merged.set(name, other ?? document);
    }
  }
  return new Map([...merged].sort(([a], [b]) => (a < b ? -1 : 1)));
}
