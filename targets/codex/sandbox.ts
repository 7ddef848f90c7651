/** Codex's own sandbox, as a permission profile. The older `sandbox_mode` cannot deny a read. */
import {
  type ChatSandbox,
  type NetworkRules,
  networkRulesOf,
  PACKAGE_CACHES,
  readRulesOf,
} from "../../compiler/emit/sandbox.ts";
import type { Ir } from "../../compiler/ir.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { asGlob, type Bounds, type SandboxProof, withoutContents } from "../shared/sandbox.ts";

const CHAT_PROFILE = "rolepack";
/** Profiles of one name are merged, so a run's has a name of its own. */
const RUN_PROFILE = "rolepack-run";

function each(keys: string[], value: string): JsonObject {
  return Object.fromEntries(keys.map((key) => [key, value]));
}

/** Rules for domains hold only behind the host's proxy, so that is switched on only if there are some. */
function hasDomainRules({ only, denied }: NetworkRules): boolean {
  return only !== undefined || denied.length > 0;
}

function networkOf(rules: NetworkRules): JsonObject {
  const domains = { ...each(rules.only ?? ["*"], "allow"), ...each(rules.denied, "deny") };
  return { enabled: true, ...(hasDomainRules(rules) && { allow_local_binding: true, domains }) };
}

function inlineToml(value: Json): string {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const members = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner as Json)}`);
  return `{${members.join(",")}}`;
}

/** Given on the command line, the profile wins over a `sandbox_mode` in any config file. */
export function sandboxForRun({ writable, readOnly, hidden, network }: Bounds): string[] {
  const filesystem = {
    ...each([":root", ...readOnly], "read"),
    ...each(writable, "write"),
    ...each(hidden.map(asGlob), "deny"),
  };
  const settings = {
    default_permissions: RUN_PROFILE,
    [`permissions.${RUN_PROFILE}`]: { filesystem, network: networkOf(network) },
    ...(hasDomainRules(network) && { "features.network_proxy": true }),
  };
  return Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${inlineToml(value)}`]);
}

/** Nothing can be opened under a denied glob, and the host does not start if a file to open under a denied folder is missing. */
export function chatSandbox(ir: Ir): ChatSandbox {
  return {
    file: ".codex/config.toml",
    writesCaches: true,
    reads: readRulesOf(ir, () => false),
    network: { ...networkRulesOf(ir), otherwise: "blocks" },
  };
}

/**
 * The host guards a plain path that is missing by blocking its first missing folder, and does not start if two paths
 * share that folder. A glob denies only what exists, so a path with folders in it is spelt as one.
 */
function asDenials(glob: string): string[] {
  const path = withoutContents(glob);
  if (/[*?[]/.test(path)) return [glob];
  if (!path.replace(/^~\//, "").includes("/") || path.startsWith("/")) return [path];
  const asFile = path === glob ? [path.replace(/\w$/, "[$&]")] : [];
  return [...asFile, `${path}/**`];
}

/** The host's sandbox has no network by default. It gets one only if a gate lists the domains that pass. */
export function sandboxSettings(ir: Ir): JsonObject {
  if (ir.sandbox !== "on") return {};
  const { reads, network } = chatSandbox(ir);
  const denied = reads.denied.flatMap(asDenials);
  const isAnchored = (glob: string): boolean => /^~?\//.test(glob);
  const inProject = denied.filter((glob) => !isAnchored(glob));
  const filesystem = {
    ...each(
      PACKAGE_CACHES.map((path) => `~/${path}`),
      "write",
    ),
    ...each(denied.filter(isAnchored), "deny"),
    ...(inProject.length > 0 && { ":workspace_roots": each(inProject, "deny") }),
  };
  const isOnline = !!network.only?.length;
  return {
    default_permissions: CHAT_PROFILE,
    permissions: {
      [CHAT_PROFILE]: { extends: ":workspace", filesystem, ...(isOnline && { network: networkOf(network) }) },
    },
    // As a table of its own, this can stand beside the user's `[features]`.
    ...(isOnline && { features: { network_proxy: { enabled: true } } }),
  };
}

export const sandboxProof: SandboxProof = {
  kept: ["default_permissions", "permissions", "sandbox_mode", "sandbox_workspace_write", "features.network_proxy"],
  chat: (prompt) => ["exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", prompt],
};
