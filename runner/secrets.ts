/** Keeps keys away from whatever a model writes, runs or reads. */
import { credentialIn } from "../core/credentials.ts";
import { serverSecretNames } from "./mcp-servers.ts";
import { hostsIn } from "./routes.ts";
import type { Env, Setup } from "./setup.ts";

function secretNames({ ir }: Setup): string[] {
  const declared = Object.values(ir.unattended.providers).flatMap(({ keyEnv }) => keyEnv ?? []);
  return [...new Set([...declared, ...hostsIn(ir).flatMap(({ headless }) => headless.keys), "TEMPORAL_API_KEY"])];
}

/** Returns the environment for a process that a model can influence. The marker makes rolepack refuse the human's commands there. */
export function agentEnv(setup: Setup, kept: (string | undefined)[] = []): Env {
  const hidden = secretNames(setup).filter((name) => !kept.includes(name));
  const shown = Object.entries(setup.env).filter(([name]) => !hidden.includes(name));
  return { ...Object.fromEntries(shown), PWD: setup.root, AI_AGENT: "rolepack" };
}

/** A host needs the keys of the MCP servers, and a declared command may use them. A role's own commands get none. */
export function shellEnv(setup: Setup): Env {
  const hidden = serverSecretNames(setup.ir, setup.env);
  return Object.fromEntries(Object.entries(agentEnv(setup)).filter(([name]) => !hidden.includes(name)));
}

/** A shorter value is a placeholder, and masking it would garble ordinary text. */
const SHORTEST_KEY = 8;

export function mask(setup: Setup, text: string): string {
  const keys = [...secretNames(setup), ...serverSecretNames(setup.ir, setup.env)].map(
    (name) => setup.env[name]?.trim() ?? "",
  );
  const others = Object.entries(setup.env).flatMap(([name, value]) => credentialIn(name, value) ?? []);
  return [...keys, ...others].reduce(
    (masked, key) => (key.length < SHORTEST_KEY ? masked : masked.replaceAll(key, "***")),
    text,
  );
}
