/** A pack's chat commands. */

import { unicodePattern } from "../../core/unicode-pattern.ts";
import type { Command } from "../ir.ts";
import type { LoadedPack } from "../load/pack.ts";
import { toId } from "./names.ts";
import type { Scope } from "./scope.ts";
import { itemsOf } from "./values.ts";

const FROM_FIRST_WORD = unicodePattern(String.raw`[\p{L}\p{N}].*`);

const DESCRIPTION_CHARS = 120;

/** Folders and dots stay, since people type them: `/git:commit`, `/spec.plan`. */
export function toCommandName(path: string): string {
  return path
    .split("/")
    .map((part) => (/^[a-z0-9][a-z0-9._-]{0,47}$/.test(part) ? part : toId(part)))
    .join("/");
}

/** The name on a host that has no folders of commands, or has the command as a skill. */
export function flatName(name: string): string {
  return toId(name);
}

function firstLineOf(body: string): string | undefined {
  const line = FROM_FIRST_WORD.exec(body)?.[0];
  return line && [...line.trim()].slice(0, DESCRIPTION_CHARS).join("");
}

/** A later pack overrides an earlier one's command. */
export function lowerCommands(packs: LoadedPack[], scope: Scope): Command[] {
  const merged = new Map<string, Command>();
  for (const pack of packs) {
    const seen = new Map<string, string>();
    for (const { value, ref, stem, body } of pack.commands) {
      const name = toCommandName(stem);
      const other = seen.get(flatName(name));
      if (other) scope.report.add("name-duplicate", ref, { name: flatName(name), other });
      seen.set(flatName(name), ref.file);
      const { description, "argument-hint": hint, "allowed-tools": allowed, targets = {} } = value;
      for (const target of Object.keys(targets)) scope.target(target, ref.key("targets", target));
      const command = {
        name,
        description: description?.trim() ?? firstLineOf(body) ?? name,
        // YAML reads the usual `argument-hint: [file]` as a list.
        hint: (Array.isArray(hint) ? `[${hint.join(", ")}]` : hint) ?? undefined,
        allowedTools: itemsOf(allowed),
        isHumanOnly: value["disable-model-invocation"] ?? false,
        targets,
        body,
      };
      merged.set(flatName(name), scope.remember(command, ref));
    }
  }
  return [...merged.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}
