/** The OpenClaw plugin. It runs inside the gateway, from several copies at once, so all its state is on disk. */
import * as shim from "../../runtime-shim/adapter-api.ts";
import { adapter, agentIn, type Context, type HostEvent } from "./hook.ts";

export { adapter };

interface Api {
  on(event: string, handler: (event: HostEvent, context: Context) => unknown): void;
  registerTool(factory: (context: Context) => object | null, options: { name: string }): void;
  registerCommand(command: object): void;
}

export function register(api: Api, root: string, agents: string[]): void {
  const send = (hook: string, event: HostEvent, context: Context): object | undefined =>
    shim.runPipeline(adapter, { hook, event, context }, { root });
  // The gateway serves the user's other agents and projects too, and those are left alone.
  const isOurs = (context: Context): boolean => agents.includes(agentIn(context));

  for (const hook of ["before_tool_call", "after_tool_call", "before_prompt_build", "before_agent_finalize"])
    api.on(hook, (event, context) => (isOurs(context) ? send(hook, event, context) : undefined));
  api.on("subagent_spawned", (event, { requesterSessionKey }) => {
    if (isOurs({ sessionKey: event.childSessionKey }))
      send("subagent_spawned", event, { sessionKey: requesterSessionKey });
  });
  api.on("subagent_ended", (event) => {
    const context = { sessionKey: event.targetSessionKey };
    if (isOurs(context)) send("subagent_ended", event, context);
  });

  for (const { name, description, schema } of shim.toolDefinitions("open")) {
    const tool = (context: Context): object => ({
      name,
      label: name,
      description,
      parameters: schema,
      execute: async (_id: string, params: shim.ToolInput) => send("operation", { toolName: name, params }, context),
    });
    api.registerTool((context) => (context.agentId === undefined || isOurs(context) ? tool(context) : null), { name });
  }
  api.registerCommand({
    name: "rolepack",
    description: "Start a workflow, or answer one of its requests.",
    acceptsArgs: true,
    requireAuth: true,
    handler: (context: Context) =>
      isOurs(context) ? send("command", {}, context) : { text: "rolepack: this agent is not in the team." },
  });
}
