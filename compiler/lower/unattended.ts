import { own } from "../../core/json.ts";
import { suggest } from "../diagnostics/report.ts";
import type { Provider, Unattended } from "../ir.ts";
import type { Located } from "../load/source.ts";
import type { RawConfig } from "../schema/config.ts";
import type { Scope } from "./scope.ts";
import { millisecondsOf } from "./values.ts";

/** Written out, so that no variable of the environment can send a key elsewhere. */
const VENDORS = {
  openai: { baseUrl: "https://api.openai.com/v1", keyEnv: "OPENAI_API_KEY" },
  anthropic: { baseUrl: "https://api.anthropic.com/v1", keyEnv: "ANTHROPIC_API_KEY" },
  gemini: { baseUrl: "https://generativelanguage.googleapis.com/v1beta", keyEnv: "GEMINI_API_KEY" },
};

/** A vendor's usual key is assumed only at that vendor's own address. */
function withDefaults(provider: Provider): Provider {
  return provider.api && provider.baseUrl === undefined ? { ...VENDORS[provider.api], ...provider } : provider;
}

/** `routable` are the pack's model categories and roles, and `used` the config's targets. */
export function lowerUnattended(
  { value, ref }: Located<RawConfig>,
  routable: string[],
  used: string[],
  { report, targets }: Scope,
): Unattended {
  const { providers: given = {}, routes = {}, timeouts, notify } = value;
  const hosts = used.filter((name) => targets.some((target) => target.name === name && target.headless));
  for (const [key, { api, host, model, baseUrl, maxOutputTokens, contextTokens }] of Object.entries(given)) {
    const invalid = (problem: string, hint: string): void =>
      report.add("value-invalid", ref.at("providers", key), { key, problem, hint });
    if (!api === !host) invalid("needs exactly one of `api` and `host`", "Give one, as in `api: openai`.");
    else if (api && !model) invalid("has no `model`", "Name the model as its API does.");
    else if (host && baseUrl) invalid("has an address, which a host takes from its own settings", "Remove `baseUrl`.");
    else if (host && (maxOutputTokens ?? contextTokens))
      invalid("has a token limit, which a host takes from its own settings", "Remove it.");
    else if (host && !hosts.includes(host))
      invalid(
        "names no target of this project that runs headless",
        suggest(host, hosts, "Add claude-code, codex, opencode or gemini-cli to `targets`."),
      );
  }
  const providers = Object.fromEntries([
    ...hosts.map((host) => [host, { host }]),
    ...Object.entries(given).map(([name, provider]) => [name, withDefaults(provider)]),
  ]);
  const keys = ["default", ...routable];
  for (const [key, name] of Object.entries(routes)) {
    if (!keys.includes(key)) report.add("key-unknown", ref.at("routes").key(key), { key, hint: suggest(key, keys) });
    if (!own(providers, name))
      report.add("value-invalid", ref.at("routes", key), {
        key,
        problem: "names no provider, and no target that runs headless",
        hint: suggest(name, Object.keys(providers)),
      });
  }
  const declared = Object.keys(given);
  const fallback = declared.length === 1 && Object.keys(routes).length === 0 ? declared[0] : hosts[0];
  return {
    providers,
    routes: { ...(fallback && { default: fallback }), ...routes },
    stepMs: millisecondsOf(timeouts?.step ?? "30m"),
    silenceMs: millisecondsOf(timeouts?.silence ?? "2m"),
    notify,
  };
}
