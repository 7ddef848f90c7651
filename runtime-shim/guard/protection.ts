/** No agent changes what enforces the rules, or acts as the human. */

import { HUMAN_COMMANDS, ROLEPACK_DIR } from "../../core/names.ts";
import { hookSettings, type Policy } from "../../core/policy.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import type { Project } from "../project.ts";
import type { Effects } from "./effects.ts";
import { checkPlaces } from "./places.lazy.ts";

const ENDS_PLUGIN = /\b(?:plugins?|extensions?|mcp)\s+(?:marketplace\s+)?(?:disable|uninstall|remove|rm)\b/;

function namesChatCommand(policy: Policy, text: string): boolean {
  // A plugin's command can be typed with the plugin's name before it, or without.
  const unqualified = (word: string): string => word.replace(/^\/[\w-]+:/, "/");
  const commands = [...HUMAN_COMMANDS, ...Object.keys(policy.workflows)].map((name) =>
    unqualified(`/${policy.prefix}${name}`),
  );
  return text.split(/[\s'"`=]+/).some((word) => word === "/rolepack" || commands.includes(unqualified(word)));
}

function humanOnly(what: string): Refusal {
  return refusal(
    "human-only",
    `${what} is for the user alone.`,
    "go on without it, or tell the user what you need from them.",
  );
}

export function checkProtection(project: Project, { action, places, shell }: Effects): Refusal | undefined {
  const { policy } = project;
  if (action.kind === "schedule" && namesChatCommand(policy, action.prompt.trim().split(/\s/)[0] ?? "")) {
    return humanOnly("That chat command");
  }
  if (shell && action.kind === "shell") {
    const forbidden = shell.calls.find(({ own }) => own === "forbidden");
    if (forbidden) return humanOnly(`\`${forbidden.shown}\``);
    const hosts = Object.values(policy.hosts).flatMap(({ programs }) => programs);
    if (shell.calls.some(({ program }) => hosts.includes(program))) {
      const typed = action.command.replace(/--command[\s='"]+/g, "/");
      if (namesChatCommand(policy, typed)) return humanOnly("Typing a chat command into another host process");
      if (project.plugin && ENDS_PLUGIN.test(typed)) return humanOnly("Switching a plugin off");
    }
    const named = [ROLEPACK_DIR, ...hookSettings(policy)].find((name) =>
      shell.inlineCode.some((code) => code.includes(name)),
    );
    if (named)
      return refusal(
        "protected-file",
        `The command's inline program names ${named}.`,
        "read it with `cat`, and leave it unchanged.",
      );
  }
  return places.length > 0 ? checkPlaces(project, places) : undefined;
}
