/**
 * Takes out of a settings file whatever could run the user's programs or reach a real account. Every other byte stays,
 * so that the host loads the copy only if it would load the original.
 */
import { getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import { removeMember } from "../compiler/write/json-text.ts";
import { type SettingsFile, startsShim } from "../targets/shared/host.ts";

/** The text is read as Latin-1, which maps each byte to one character. */
const BOM = "\xEF\xBB\xBF";
/** A file that cannot be parsed cannot be made safe, so the host gets one that is just as broken. */
const UNPARSABLE = Buffer.from("This file does not parse.\n");
const NAMES_A_PROGRAM = /command|helper|refresh|export|script|path|directory/i;
/** Such a word may be one of a setting's fixed choices, and any other word would then be invalid. */
const PLAIN_WORD = /^[\w.-]*$/;
/** Hooks of these types call a model or a server, so no stand-in can replace them. */
const CALLS_OUT = ["http", "prompt", "agent", "mcp_tool"];

/** A harmless value of the same type, or undefined if the value is harmless as it is. */
function standInFor({ type, value }: Node, path: string[], { strict }: SettingsFile): string | false | undefined {
  if (type === "boolean") return strict?.switchedOff?.includes(path[0] as string) ? false : undefined;
  if (type !== "string" || (PLAIN_WORD.test(value) && !NAMES_A_PROGRAM.test(path.at(-1) as string))) return undefined;
  return value.includes("://") && URL.canParse(value) ? "about:blank" : "true";
}

function actionFor(node: Node, path: string[], file: SettingsFile): "keep" | "remove" | "descend" {
  const { kept = [], strict, schema, isPersonal } = file;
  const [key, value] = [path.join("."), getNodeValue(node)];
  // A matcher runs nothing, and with another one rolepack's own hooks would not fire.
  if (kept.includes(key) || (path[0] === "hooks" && path[2] === "matcher" && node.type === "string")) return "keep";
  if (startsShim(value)) {
    if (node.children && !("command" in value)) return "descend";
    return isPersonal ? "remove" : "keep";
  }
  if (kept.some((each) => each.startsWith(`${key}.`))) return "descend";
  if (!strict) return "remove";
  // A value that the host rejects has to stay. It is harmless, because the host then ignores the whole file.
  if (strict.removed?.includes(key) && schema?.safeParse({ [key]: value }).success) return "remove";
  return path[0] === "hooks" && CALLS_OUT.includes(value?.type) ? "remove" : "descend";
}

/** Members are edited from last to first, so that the offsets of those still to come stay right. */
function disarmMembers(original: string, container: Node, path: string[], file: SettingsFile): string {
  let text = original;
  for (const member of container.children?.toReversed() ?? []) {
    const [name, node] = (member.type === "property" ? member.children : [undefined, member]) as [
      Node | undefined,
      Node,
    ];
    const inner = name ? [...path, name.value] : path;
    const action = actionFor(node, inner, file);
    const standIn = action === "descend" ? standInFor(node, inner, file) : undefined;
    if (action === "remove") text = removeMember(text, member);
    else if (standIn !== undefined)
      text = text.slice(0, node.offset) + JSON.stringify(standIn) + text.slice(node.offset + node.length);
    else if (action === "descend") text = disarmMembers(text, node, inner, file);
  }
  return text;
}

function disarmJson(text: string, file: SettingsFile): string | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(new RegExp(`^${BOM}`), "   "), errors, { allowTrailingComma: true });
  return errors.length === 0 && tree?.type === "object" ? disarmMembers(text, tree, [], file) : undefined;
}

function disarmToml(bytes: Buffer, file: SettingsFile): Buffer {
  let json: string;
  try {
    json = JSON.stringify(parseToml(new TextDecoder().decode(bytes)));
  } catch {
    return UNPARSABLE;
  }
  return Buffer.from(stringifyToml(JSON.parse(disarmJson(json, file) as string)));
}

export function disarm(bytes: Buffer, file: SettingsFile): Buffer {
  if (file.path.endsWith(".toml")) return disarmToml(bytes, file);
  const text = disarmJson(bytes.toString("latin1"), file);
  return text === undefined ? UNPARSABLE : Buffer.from(text, "latin1");
}
