/** Claude Code skips a settings file in silence if any of these values is wrong. Each was tried on the real host. */
import * as z from "zod/mini";
import { PROJECT_MCP } from "../shared/hooks.ts";
import type { SettingsFile } from "../shared/host.ts";
import { LOCAL_SETTINGS, SETTINGS } from "./emit.ts";

const each = (keys: string, type: z.ZodMiniType) => Object.fromEntries(keys.split(/\s+/).map((key) => [key, type]));
const map = (keys: Record<string, z.ZodMiniType> = {}) => z.partial(z.looseObject(keys));
const list = z.array(z.unknown());

const schema = map({
  ...each(
    `model agent language outputStyle plansDirectory autoMemoryDirectory minimumVersion autoUpdatesChannel defaultShell
    apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper`,
    z.string(),
  ),
  ...each(
    `disableAllHooks includeCoAuthoredBy includeGitInstructions enableAllProjectMcpServers alwaysThinkingEnabled
    respectGitignore spinnerTipsEnabled autoMemoryEnabled skipWebFetchPreflight fastMode`,
    z.boolean(),
  ),
  ...each("companyAnnouncements availableModels claudeMdExcludes", list),
  ...each("env fileSuggestion worktree", map()),
  cleanupPeriodDays: z.int().check(z.positive()),
  statusLine: z.looseObject({ type: z.string() }),
  attribution: map({ commit: z.string() }),
  sandbox: map({ enabled: z.boolean(), excludedCommands: list }),
  enabledPlugins: z.record(z.string(), z.union([z.boolean(), list, map()])),
  permissions: map({
    ...each("allow ask deny", list),
    additionalDirectories: z.array(z.string()),
    disableBypassPermissionsMode: z.string(),
    defaultMode: z.enum(["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"]),
  }),
});

const common = {
  rejects: ["comment", "trailing-comma"],
  schema,
  kept: ["disableAllHooks", "permissions", "agent", "enabledMcpjsonServers", "disabledMcpjsonServers"],
  strict: {
    removed: ["env", "extraKnownMarketplaces", "forceLoginMethod", "forceLoginOrgUUID"],
    switchedOff: ["enabledPlugins", "sandbox"],
  },
} satisfies Partial<SettingsFile>;

export const settings: SettingsFile[] = [
  { ...common, path: SETTINGS, ifUnloadable: "Claude Code ignores the whole file, and rolepack's hooks with it" },
  {
    ...common,
    path: LOCAL_SETTINGS,
    isPersonal: true,
    ifUnloadable: "Claude Code ignores the whole file, and runs no hook when it is started in a subfolder",
  },
  { path: PROJECT_MCP.path, rejects: common.rejects, ifUnloadable: "Claude Code does not start rolepack's MCP server" },
];
