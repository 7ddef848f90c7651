import { join } from "node:path";
import { parse } from "yaml";
import { listFolder, readText } from "../../core/disk.ts";
import type { JsonObject } from "../../core/json.ts";
import { isLike, NO_ALIAS, vetting } from "../shared/fields.ts";
import { type Host, ownCommandIn, type Requirement, readSettings, type UserContext } from "../shared/host.ts";
import { installedRequirement } from "../shared/installing.ts";
import { lostDefault } from "../shared/servers.ts";
import { configOf, emit, FOLDER } from "./emit.ts";
import { install, profilesFolder } from "./install.ts";

const acceptsModel = isLike(NO_ALIAS);

function requirements(user: UserContext): Requirement[] {
  const { ir, root } = user;
  const profiles = new Set(listFolder(profilesFolder(user)));
  const unapproved = ir.roles.flatMap((role) => {
    if (!profiles.has(ir.prefix + role.name)) return ir.prefix + role.name;
    const folder = join(profilesFolder(user), ir.prefix + role.name);
    const approvals = [readSettings(join(folder, "shell-hooks-allowlist.json")).approvals ?? []].flat() as JsonObject[];
    const isApproved = Object.entries(configOf(ir, role, root).hooks).every(([event, [hook]]) =>
      approvals.some((each) => each.event === event && each.command === hook?.command),
    );
    return isApproved || /^hooks_auto_accept: *true/m.test(readText(join(folder, "config.yaml")) ?? "")
      ? []
      : ir.prefix + role.name;
  });
  return [
    installedRequirement(hermes, user),
    {
      id: "hook-consent",
      met: unapproved.length === 0,
      problem: `Hermes skips hooks that were not approved, and ${unapproved.length} profiles have such hooks.`,
      fix: `Start each once in a terminal and approve its hooks, beginning with \`hermes -p ${unapproved[0]}\`.`,
    },
    {
      id: "profiles-ready",
      met: null,
      problem: "A new profile has no model account, and only Kanban can start another role.",
      fix: "Give each profile a model, switch on the kanban tools for those that delegate, and run the gateway.",
    },
  ];
}

export const hermes: Host = {
  name: "hermes",
  title: "Hermes",
  caller: "observed",
  folder: ".hermes",
  policy: { hookSettings: [".hermes/", "AppData/Local/hermes/"], programs: ["hermes"] },
  reservedNames: ["default", "hermes", "test", "tmp", "root", "sudo"],
  acceptsModel,
  vetField: vetting(["hooks", "toolsets", "mcp_servers"], { model: acceptsModel }),
  mode: () => ({
    mode: "native-tree",
    reason: "each role is a profile that Kanban starts; a task binds the whole project",
  }),
  enforcer: () => "shim",
  requirements,
  install,
  caps: { role: 20_000 },
  replay: {
    reason: "rolepack has no driver for Hermes",
    command: (root, agent) =>
      ownCommandIn(parse(readText(join(root, FOLDER, agent, "config.yaml")) ?? ""), "hooks", "pre_tool_call"),
    payload: (move, root) => ({
      hook_event_name: "pre_tool_call",
      session_id: "replay",
      cwd: root,
      extra: { tool_call_id: crypto.randomUUID() },
      ...(move.kind === "shell"
        ? { tool_name: "terminal", tool_input: { command: move.command } }
        : { tool_name: "write_file", tool_input: { path: move.path } }),
    }),
  },
  serverGap: lostDefault,
  emit,
};
