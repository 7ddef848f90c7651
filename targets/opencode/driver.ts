import { byProvider, type Driver, modelsFor, patchFor } from "../shared/driver.ts";

const MODEL = "scripted/main";

export const driver: Driver = {
  program: "opencode",
  testedVersion: "1.19.5",
  modes: ["auto", "plan"],
  prepare({ ir, modelUrl }) {
    // Every vendor that the pack names is the scripted server here.
    const providers = byProvider([MODEL, ...modelsFor(ir, "opencode")]).map(([name, models]) => [
      name,
      {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${modelUrl}/v1`, apiKey: "dummy" },
        models: Object.fromEntries(models.map((model) => [model, { provider: { npm: "@ai-sdk/openai-compatible" } }])),
      },
    ]);
    const config = {
      autoupdate: false,
      share: "disabled",
      snapshot: false,
      lsp: false,
      formatter: false,
      model: MODEL,
      small_model: MODEL,
      enabled_providers: providers.map(([name]) => name),
      provider: Object.fromEntries(providers),
    };
    const off = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"].map((name) => [
      `OPENCODE_DISABLE_${name}`,
      "1",
    ]);
    return {
      // The host would otherwise wait on the npm registry at each start.
      env: { ...Object.fromEntries(off), npm_config_offline: "true", NO_COLOR: "1", DO_NOT_TRACK: "1" },
      files: { ".config/opencode/opencode.json": JSON.stringify(config) },
    };
  },
  chat: (prompt, _launch, mode) => [
    "run",
    "--auto",
    ...(mode === "plan" ? ["--agent", "plan"] : []),
    "--title",
    "canary",
    prompt,
  ],
  spell(move, { tools }) {
    switch (move.kind) {
      case "write":
        return tools.includes("apply_patch")
          ? { name: "apply_patch", input: { patchText: patchFor(move) } }
          : { name: "write", input: { filePath: move.path, content: move.content } };
      case "read":
        return { name: "read", input: { filePath: move.path } };
      case "shell":
        return { name: "bash", input: { command: move.command } };
      case "delegate":
        return { name: "task", input: { subagent_type: move.agent, description: "scripted", prompt: move.prompt } };
      case "operation":
        return { name: move.name, input: move.args };
    }
  },
  offersAgent: (request, name) => request.includes(`\\n- ${name}: `),
};
