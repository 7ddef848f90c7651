import { type Line, textOf, type Wire } from "./wire.ts";

interface Part {
  text?: string;
  functionResponse?: { id: string; response: Record<string, unknown> };
}

interface Body {
  contents?: { role: string; parts: Part[] }[];
  tools?: { functionDeclarations?: { name: string; parametersJsonSchema?: unknown }[] }[];
}

function resultOf({ response }: NonNullable<Part["functionResponse"]>): { text: string; failed: boolean } {
  return { text: textOf(Object.values(response)), failed: "error" in response };
}

export const gemini: Wire<Body> = {
  path: /:(?:streamG|g)enerateContent\b/,
  read: ({ contents = [], tools = [] }) => ({
    tools: tools
      .flatMap(({ functionDeclarations = [] }) => functionDeclarations)
      .map(({ name, parametersJsonSchema: schema }) => ({ name, schema })),
    lines: contents.map(({ role, parts }): Line => {
      const results = parts.flatMap(({ functionResponse: given }) =>
        given ? [[given.id, resultOf(given)] as const] : [],
      );
      return {
        by: role === "model" ? "model" : "user",
        text: textOf([parts, results.map(([, result]) => result)]),
        results: Object.fromEntries(results),
      };
    }),
  }),
  respond(calls, _model, stream, words) {
    const parts =
      calls.length > 0
        ? calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }))
        : [{ text: words }];
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    const answer = { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata };
    return stream ? [answer] : answer;
  },
};
