/** Finds settings files that a host would not load. Several hosts then run without hooks, and say nothing. */
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import type { ZodMiniType } from "zod/mini";
import { unlessMissing } from "../../core/disk.ts";
import { tryParseJson } from "../../core/json.ts";
import { type Requirement, readSettings, type SettingsFile } from "./host.ts";

interface Flaw {
  problem: string;
  fix: string;
  line?: number;
}

function schemaFlaw(
  schema: ZodMiniType | undefined,
  value: unknown,
): (Flaw & { path: (string | number)[] }) | undefined {
  const issue = schema?.safeParse(value).error?.issues[0];
  if (!issue) return undefined;
  const isUnknown = issue.code === "unrecognized_keys";
  const path = [...issue.path, ...(isUnknown ? issue.keys.slice(0, 1) : [])] as (string | number)[];
  const key = `\`${path.join(".")}\``;
  if (isUnknown) return { path, problem: `${key} is not a key of this file`, fix: "Remove it." };
  const expected =
    issue.code === "invalid_type"
      ? ` (expected: ${issue.expected})`
      : issue.code === "invalid_value"
        ? ` (expected: ${issue.values.join(", ")})`
        : "";
  return { path, problem: `${key} has a wrong or missing value${expected}`, fix: "Correct it." };
}

function tomlFlaw({ schema }: SettingsFile, text: string): Flaw | undefined {
  try {
    return schemaFlaw(schema, parseToml(text));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { problem: "it is not valid TOML", fix: "Correct it.", line: error.line };
  }
}

function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const keys = type === "object" ? children.map((property) => property.children?.[0]) : [];
  const repeated = keys.find((key, index) => keys.findIndex((other) => other?.value === key?.value) < index);
  return repeated ?? children.map(repeatedKey).find(Boolean);
}

function jsonFlaw({ schema, rejects = [] }: SettingsFile, text: string): Flaw | undefined {
  // A flaw has to be located, but a plain JSON map with the right values has none.
  const plain = tryParseJson(text);
  if (plain?.constructor === Object && !rejects.includes("repeated-key") && !schemaFlaw(schema, plain))
    return undefined;
  const at = (offset = 0): number => text.slice(0, offset).split("\n").length;
  const firstError = (allowTrailingComma: boolean, disallowComments: boolean): ParseError | undefined => {
    const errors: ParseError[] = [];
    parseTree(text, errors, { allowTrailingComma, disallowComments });
    return errors[0];
  };
  const syntaxErrors: ParseError[] = [];
  const tree = parseTree(text, syntaxErrors, { allowTrailingComma: true });
  const [broken] = syntaxErrors;
  if (broken || tree?.type !== "object")
    return { problem: "it is not a JSON map", fix: "Correct it.", line: at(broken?.offset) };
  const comment = !plain && rejects.includes("comment") && firstError(true, true);
  if (comment) return { problem: "it has a comment", fix: "Remove the comment.", line: at(comment.offset) };
  const comma = !plain && rejects.includes("trailing-comma") && firstError(false, false);
  if (comma)
    return {
      problem: "it has a trailing comma",
      fix: "Remove the comma.",
      line: at(text.lastIndexOf(",", comma.offset)),
    };
  const repeated = rejects.includes("repeated-key") && repeatedKey(tree);
  if (repeated)
    return { problem: `it has \`${repeated.value}\` twice`, fix: "Keep one of the two.", line: at(repeated.offset) };
  const flaw = schemaFlaw(schema, getNodeValue(tree));
  const node = flaw && (findNodeAtLocation(tree, flaw.path) ?? findNodeAtLocation(tree, flaw.path.slice(0, -1)));
  return flaw && { ...flaw, line: at(node?.offset) };
}

function flawIn(file: SettingsFile, bytes: Buffer): Flaw | undefined {
  if (file.rejects?.includes("bom") && bytes.toString("utf8", 0, 3) === "\uFEFF")
    return { problem: "it starts with a byte order mark", fix: "Save it as UTF-8 without one.", line: 1 };
  if (file.rejects?.includes("not-utf8") && !isUtf8(bytes))
    return { problem: "it is not UTF-8", fix: "Save it as UTF-8." };
  const text = new TextDecoder().decode(bytes);
  return file.path.endsWith(".toml") ? tomlFlaw(file, text) : jsonFlaw(file, text);
}

/** Returns an unmet requirement for each file that the host would not load. */
export function unloadableSettings(root: string, files: SettingsFile[]): Requirement[] {
  return files.flatMap((file): Requirement | [] => {
    const bytes = file.ifUnloadable ? unlessMissing(() => readFileSync(join(root, file.path))) : undefined;
    const flaw = bytes && flawIn(file, bytes);
    if (!flaw) return [];
    return {
      id: "settings-load",
      met: false,
      problem: `${file.path}${flaw.line ? `:${flaw.line}` : ""}: ${flaw.problem}, so ${file.ifUnloadable}.`,
      fix: flaw.fix,
      inProject: file.isPersonal ? undefined : true,
    };
  });
}

/** One requirement for each file in which `disableAllHooks` could stand. The project's are given from its root. */
export function hooksNotDisabled(root: string, ofProject: string[], ofUser: string[]): Requirement[] {
  return [...ofProject.map((file) => join(root, file)), ...ofUser].map((file, index) => ({
    id: "hooks-on",
    met: readSettings(file).disableAllHooks !== true,
    problem: `${file} sets disableAllHooks.`,
    fix: "Remove that setting.",
    inProject: index < ofProject.length || undefined,
  }));
}

/** Whether an unmet requirement means that the project's own files switch enforcement off for everybody. */
export function switchesOff({ id, met, inProject }: Requirement): boolean {
  return met === false && inProject === true && (id === "settings-load" || id === "hooks-on");
}
