/** What keeps Qwen Code from loading rolepack's hooks, its MCP server or an agent. */
import { join } from "node:path";
import { membersOf } from "../../compiler/emit/team.ts";
import { digest } from "../../core/hash.ts";
import { SERVER_NAME } from "../../core/names.ts";
import { isTrusted, startsAtRoot } from "../shared/folder-trust.ts";
import { type Requirement, readSettings, type SettingsFile, type UserContext, valueAt } from "../shared/host.ts";
import { isTrue, managedRequirements, systemFolder } from "../shared/managed.ts";
import { unloadableSettings } from "../shared/settings.ts";
import { SETTINGS } from "./emit.ts";

const SYSTEM_FOLDERS = {
  linux: "/etc/qwen-code",
  darwin: "/Library/Application Support/QwenCode",
  win32: "C:\\ProgramData\\qwen-code",
};
const AGENT_NAME = /^[a-z0-9].{0,48}[a-z0-9]$/;

export const settings: SettingsFile[] = [
  {
    path: SETTINGS,
    ifUnloadable: "Qwen Code empties the file, and runs no hook",
    rejects: ["trailing-comma"],
    kept: ["disableAllHooks"],
  },
];

export function requirements(user: UserContext): Requirement[] {
  const { ir, root, home, env } = user;
  const folder = env.QWEN_HOME ?? join(home, ".qwen");
  const files = [join(root, SETTINGS), join(folder, "settings.json")];
  const system = env.QWEN_CODE_SYSTEM_SETTINGS_PATH ?? join(systemFolder(SYSTEM_FOLDERS), "settings.json");
  const [project, own] = files.map((file) => readSettings(file));
  const approval = valueAt(readSettings(join(folder, "mcpApprovals.json")), root, SERVER_NAME);
  const unusable = membersOf(ir).flatMap(({ name }) => (AGENT_NAME.test(ir.prefix + name) ? [] : ir.prefix + name));
  return [
    ...unloadableSettings(root, settings),
    ...managedRequirements([system], { disableAllHooks: isTrue }),
    ...[project, own].map(
      (values, index): Requirement => ({
        id: "hooks-on",
        met: !values?.disableAllHooks,
        problem: `${files[index]} sets disableAllHooks.`,
        fix: "Remove that setting.",
        inProject: index === 0 || undefined,
      }),
    ),
    {
      id: "project-trust",
      met:
        valueAt(own, "security", "folderTrust", "enabled") !== true ||
        isTrusted(root, readSettings(join(folder, "trustedFolders.json"))),
      problem: "Qwen Code does not trust this folder, so it ignores its hooks.",
      fix: "Start `qwen` here, and choose to trust the folder.",
    },
    {
      id: "server-approved",
      met:
        valueAt(approval, "status") === "approved" &&
        valueAt(approval, "hash") === digest(valueAt(project, "mcpServers", SERVER_NAME)),
      problem: "Outside its yolo mode, Qwen Code starts rolepack's MCP server only once you have approved it.",
      fix: `Run \`qwen mcp approve ${SERVER_NAME}\` here.`,
    },
    startsAtRoot("Qwen Code", user),
    {
      id: "agent-names",
      met: unusable.length === 0,
      problem: `Qwen Code leaves out the agents ${unusable.join(", ")}.`,
      fix: "Give each a name of 2 to 50 characters that ends in a letter or a digit.",
      inProject: true,
    },
  ];
}
