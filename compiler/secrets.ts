/** Tells a credential from a setting in an MCP server's entry, where a secret may stand only as `${NAME}`. */
import { isSecretName } from "../core/credentials.ts";
import { redact } from "../core/redact.ts";

/** `${NAME}`, or `${NAME:-default}`. */
export const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

const HARMLESS_VALUE = /^(?:true|false|none|\d{0,3}|(?:~|\.{0,2})\/\S*\.\w{2,5})$/i;
const SCHEME = /^(?:bearer|basic|token)(?: +|$)/i;
/** Letters and digits in a long run are hardly a name. */
const RANDOM_WORD = /(?<![A-Za-z0-9]|sha\d{1,3}[:-]|#)(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{24,}/;

/** `label` is the variable, header or flag that the value is given for. */
export function holdsSecret(label: string, value: string): boolean {
  const literal = value.replace(VARIABLE, (_whole, _name, fallback = "") => fallback);
  if (isSecretName(label) && !HARMLESS_VALUE.test(literal.replace(SCHEME, "").trim())) return true;
  const pairs = [...literal.matchAll(/([\w-]{1,64})(?:=|: *)((?:bearer |basic |token )?[^\s&;]*)/gi)];
  return (
    pairs.some(
      ([pair, name = "", given = ""]) =>
        isSecretName(name) && !/^[^=]*:\/\//.test(pair) && !HARMLESS_VALUE.test(given.replace(SCHEME, "")),
    ) ||
    /:\/\/[^\s/:@]*:[^\s/@]+@/.test(literal) ||
    RANDOM_WORD.test(literal) ||
    literal.split(/[\s=:/]/).some((word) => redact(word) !== word)
  );
}

/** The flag whose value the argument at `index` is, if any. */
export function flagBefore(args: string[], index: number): string {
  const flag = args[index - 1] ?? "";
  return /^--?[\w-]+$/.test(flag) && !args[index]?.startsWith("-") ? flag : "";
}

/** The keys that lead to each secret in a server's entry. */
export function secretsIn(value: unknown, at: (string | number)[] = [], label = ""): (string | number)[][] {
  if (Array.isArray(value))
    return value.flatMap((item, index) => secretsIn(item, [...at, index], flagBefore(value.map(String), index)));
  if (value !== null && typeof value === "object")
    return Object.entries(value).flatMap(([key, inner]) => secretsIn(inner, [...at, key], key));
  return holdsSecret(label, String(value)) ? [at] : [];
}
