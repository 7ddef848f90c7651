/** What the shim does only inside a plugin. A project's build leaves this part out. */
import { join } from "node:path";
import { readText } from "../../core/disk.ts";
import { own, tryParseJson } from "../../core/json.ts";
import { BRIEF_ARGUMENT, briefPath, HOOK_TOOL, JSON_FIELD, PROJECT_ARGUMENT } from "../../core/plugin.ts";
import type { CommandAdapter, CommandAnswer } from "../hook/events.ts";
import type { runPipeline } from "../hook/pipeline.ts";
import { performTicketed, type ServedCall } from "../operations/ticketed.ts";
import { openUnderPlugin, type Plugin, projectRootAt, readPlugin } from "./open.ts";

/** The shim hands these over, so that this part holds no second copy of the guard. */
export interface PluginShim {
  folder: string;
  adapterOf(host: string): CommandAdapter<unknown>;
  runPipeline: typeof runPipeline;
}

/** An agent may change its folder, so the project is the one in which the session started. */
function startFolder({ hosts }: Plugin, host: string | undefined): string {
  return process.env[own(hosts, host)?.startVariable ?? ""] || process.cwd();
}

export function answerPluginHook(shim: PluginShim, payload: unknown, host: string, argument?: string): CommandAnswer {
  const plugin = readPlugin(shim.folder);
  const root = projectRootAt(startFolder(plugin, host));
  const adapter = shim.adapterOf(host);
  const source = { root, argument };
  const open = () => openUnderPlugin(root, plugin, host);
  if (!argument?.startsWith(BRIEF_ARGUMENT)) return shim.runPipeline(adapter, payload, source, open);

  // A build has its own brief, in files that the host loads whether or not it runs the hooks.
  const { hasOwnPolicy, buildHook } = open().plugin ?? {};
  const part = Number(argument.slice(BRIEF_ARGUMENT.length));
  const text = hasOwnPolicy && buildHook === "absent" && readText(join(plugin.folder, briefPath(host, part)));
  return text ? adapter.encode({ kind: "tell", text }, payload, source) : {};
}

/** The host fills in each field as text, and leaves one that the event lacks empty. */
function payloadFrom(fields: Record<string, unknown>): object {
  const given = Object.entries(fields).filter(([, value]) => value !== "");
  return Object.fromEntries(
    given.map(([key, value]) =>
      key.startsWith(JSON_FIELD) ? [key.slice(JSON_FIELD.length), tryParseJson(String(value)) ?? value] : [key, value],
    ),
  );
}

/** Returns the text of the tool's result. What it throws makes the host block the call that was being judged. */
export function answerPluginTool(shim: PluginShim, call: ServedCall, serverHost: string): string {
  if (call.name === HOOK_TOOL) {
    const { argument, ...fields } = call.arguments ?? {};
    const { output, error } = answerPluginHook(shim, payloadFrom(fields), serverHost, argument as string | undefined);
    if (!output && error !== undefined) throw new Error(error);
    return JSON.stringify(output ?? {});
  }
  const plugin = readPlugin(shim.folder);
  const named = call.arguments?.[PROJECT_ARGUMENT];
  const root = projectRootAt(typeof named === "string" ? named : startFolder(plugin, serverHost));
  const projectFor = (host?: string) => openUnderPlugin(root, plugin, host);
  return performTicketed(projectFor(), call, projectFor);
}
