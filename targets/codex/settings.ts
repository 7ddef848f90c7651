/** Codex skips every hook in hooks.json if one of them is malformed. Each case was tried on the real host. */
import * as z from "zod/mini";
import { SERVER_NAME } from "../../core/names.ts";
import type { SettingsFile } from "../shared/host.ts";
import { CONFIG, HOOKS } from "./emit.ts";

/** The second is the older name of the first, and still works. */
export const HOOK_SWITCHES = ["hooks", "codex_hooks"];
/** Codex does not look inside an event that it does not know. */
const EVENTS = "PreToolUse PostToolUse SessionStart UserPromptSubmit SubagentStart SubagentStop Stop PreCompact".split(
  " ",
);

const handler = z.discriminatedUnion("type", [
  z.looseObject({
    type: z.literal("command"),
    command: z.string(),
    timeout: z.nullish(z.int().check(z.nonnegative())),
    async: z.optional(z.boolean()),
  }),
  z.looseObject({ type: z.enum(["prompt", "agent", "mcp_tool"]) }),
]);
const groups = z.array(z.looseObject({ matcher: z.nullish(z.string()), hooks: z.optional(z.array(handler)) }));
const allOptional = (keys: string[], type: z.ZodMiniType) =>
  z.optional(z.looseObject(Object.fromEntries(keys.map((key) => [key, z.optional(type)]))));

export const settings: SettingsFile[] = [
  {
    path: HOOKS,
    ifUnloadable: "Codex runs none of the hooks in it",
    rejects: ["comment", "trailing-comma", "bom", "repeated-key", "not-utf8"],
    schema: z.strictObject({ description: z.nullish(z.string()), hooks: allOptional(EVENTS, groups) }),
    strict: {},
  },
  {
    path: CONFIG,
    ifUnloadable: "Codex does not start",
    schema: z.looseObject({ model: z.optional(z.string()), features: allOptional(HOOK_SWITCHES, z.boolean()) }),
    kept: [`mcp_servers.${SERVER_NAME}`, ...HOOK_SWITCHES.map((name) => `features.${name}`)],
  },
];
