import { isLike, vetting } from "../shared/fields.ts";
import type { Host } from "../shared/host.ts";
import { driver } from "./driver.ts";
import { CONFIG, emit, HOOKS } from "./emit.ts";
import { headless } from "./headless.ts";
import { importer } from "./importer.ts";
import { chatSandbox, sandboxProof } from "./sandbox.ts";
import { serverGap } from "./servers.ts";
import { settings } from "./settings.ts";
import { INSTRUCTIONS_BYTES, requirements } from "./trust.ts";

const acceptsModel = isLike(/^(?!(?:haiku|sonnet|opus|fable|inherit)$|claude|gemini)\S+$/);

export const codex: Host = {
  name: "codex",
  title: "Codex",
  caller: "observed",
  agentMarkers: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
  folder: ".codex",
  policy: { hookSettings: [HOOKS, CONFIG], programs: ["codex"], usesLoginShell: true, readsReports: true },
  reservedNames: ["default"],
  acceptsModel,
  vetField: vetting(["developer_instructions", "tools", "mcp_servers", "features", "hooks", "approval_policy"], {
    model: acceptsModel,
    model_reasoning_effort: isLike(/^(?:minimal|low|medium|high|xhigh)$/),
  }),
  mode: () => ({ mode: "native-tree", reason: "agents nest on the default models" }),
  enforcer: () => "shim",
  requirements,
  settings,
  chatSandbox,
  sandboxProof,
  importer,
  serverGap,
  caps: { brief: INSTRUCTIONS_BYTES },
  emit,
  driver,
  headless,
};
