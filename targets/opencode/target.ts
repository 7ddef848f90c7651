import * as z from "zod/mini";
import { isFlag, isLike, isNumber, VENDOR_AND_MODEL, vetting } from "../shared/fields.ts";
import type { Host, SettingsFile } from "../shared/host.ts";
import { lostDefault } from "../shared/servers.ts";
import { unloadableSettings } from "../shared/settings.ts";
import { driver } from "./driver.ts";
import { CONFIG, emit } from "./emit.ts";
import { headless } from "./headless.ts";
import { importer } from "./importer.ts";

const acceptsModel = isLike(VENDOR_AND_MODEL);
const settings: SettingsFile[] = [
  {
    path: CONFIG,
    ifUnloadable: "OpenCode does not start",
    schema: z.looseObject({ model: z.optional(z.string()) }),
    kept: ["instructions", "permission", "subagent_depth"],
  },
];

export const opencode: Host = {
  name: "opencode",
  title: "OpenCode",
  caller: "observed",
  agentMarkers: ["OPENCODE"],
  folder: ".opencode",
  policy: { hookSettings: [CONFIG], programs: ["opencode"], reportsExit: true, chat: "/" },
  reservedNames: ["build", "plan", "compaction", "summary", "title"],
  acceptsModel,
  vetField: vetting(["tools", "permission", "prompt", "mode", "disable"], {
    model: acceptsModel,
    temperature: isNumber,
    top_p: isNumber,
    steps: isNumber,
    hidden: isFlag,
    // Any other colour makes the host refuse to start.
    color: isLike(/^#[0-9a-f]{6}$/i),
  }),
  mode: () => ({ mode: "native-tree", reason: "agents nest as deep as the build sets" }),
  // Its own rules know no MCP server, and a human's mention of an agent gets past them.
  enforcer: () => "shim",
  requirements: ({ root }) => unloadableSettings(root, settings),
  settings,
  importer,
  builtInCommands:
    "compact connect details editor exit export help init models new redo review sessions share themes undo unshare".split(
      " ",
    ),
  inProcess: true,
  serverGap: lostDefault,
  emit,
  driver,
  headless,
};
