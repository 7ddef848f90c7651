import type { Driver } from "../shared/driver.ts";

export const driver: Driver = {
  program: "tool-loop.js",
  isBundled: true,
  prepare: ({ modelUrl }) => ({ env: { MODEL_URL: modelUrl } }),
  chat: (prompt) => [prompt],
  leadsAlways: true,
  strictSchemas: true,
  spell: ({ kind, ...move }) => ("args" in move ? { name: move.name, input: move.args } : { name: kind, input: move }),
  offersAgent: (request, name) => request.includes(`\\n- ${name}: `),
};
