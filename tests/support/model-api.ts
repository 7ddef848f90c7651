/** An engine that runs in this process against a scripted model API, and the ways in which such an API answers. */
import { localBackend } from "../../runner/local.ts";
import { compileSetup, prepare } from "../../runner/prepare.ts";
import { itemsToTrust, recordTrust } from "../../runner/trust.ts";
import { ENV } from "./project.ts";
import { Site, vendor } from "./unattended.ts";

export const READ = ["read", { path: "team/pack.yaml" }];

export async function bench(
  play,
  { api = "openai", provider = {}, config = {}, files = {}, env = {}, steps = undefined } = {},
) {
  const model = await vendor(play);
  const flow = { description: "A flow.", steps: steps ?? { work: { role: "writer" } } };
  const providers = { main: { ...model.provider(api), ...provider } };
  const site = new Site("minimal", { providers, ...config }, { "team/workflows/flow.yaml": flow, ...files });
  const given = { ...ENV, ...site.env, ...env };
  const draft = compileSetup(site.root, given);
  const trusted = itemsToTrust(draft);
  recordTrust(draft, trusted);
  const setup = prepare(site.root, given);
  const run = async (what = { workflow: "flow" }) => {
    await (await localBackend.start(setup, what, new AbortController().signal)).settled();
    return site.state.state === "escalated" ? site.request.text : site.state.state;
  };
  return { site, turns: model.turns, trusted, run, resume: () => run(site.state) };
}

export const rewritten = (call, replace) => (_response, stream) =>
  stream(call, (events) => JSON.parse(JSON.stringify(events, replace)));
export const ending = (reason, call = undefined) =>
  rewritten(call, (key, value) => (/^(?:finish_?reason|stop_reason)$/i.test(key) && value ? reason : value));
export const using = (tokens, call) => rewritten(call, (key, value) => (key === "prompt_tokens" ? tokens - 1 : value));
export const failing =
  (status, error, headers = { "retry-after-ms": "1" }) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify({ type: "error", error: { type: "error", ...error } }));
