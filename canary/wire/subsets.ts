/** The tool schemas that each API documents as acceptable. A real server answers anything else with a 400. */
import type { JsonObject } from "../../core/json.ts";
import type { Declared } from "./wire.ts";

export interface Subset {
  name: RegExp;
  maxTools: number;
  keywords: string[];
  /** Every tool must say `strict`, and every object must be closed. */
  strict?: true;
  allRequired?: true;
}

const COMMON = [
  "type",
  "description",
  "properties",
  "required",
  "items",
  "enum",
  "anyOf",
  "additionalProperties",
  "pattern",
];
const BOUNDS = ["minimum", "maximum", "minItems", "maxItems"];

export const SUBSETS = {
  openai: { name: /^[\w-]{1,64}$/, maxTools: 128, keywords: [...COMMON, ...BOUNDS], strict: true, allRequired: true },
  anthropic: { name: /^[\w-]{1,128}$/, maxTools: 20, keywords: COMMON, strict: true },
  gemini: {
    name: /^[A-Za-z_][\w.:-]{0,127}$/,
    maxTools: 512,
    keywords: [...COMMON, ...BOUNDS, "minLength", "maxLength"],
  },
} satisfies Record<string, Subset>;

function schemaProblems(schema: JsonObject, at: string, subset: Subset): string[] {
  const properties = Object.entries((schema.properties ?? {}) as Record<string, JsonObject>);
  const optional = properties.filter(([name]) => ![schema.required].flat().includes(name));
  const inner = [
    ...properties,
    ...[schema.items ?? schema.anyOf ?? []].flat().map((each) => ["item", each as JsonObject] as const),
  ];
  return [
    ...Object.keys(schema).flatMap((keyword) => (subset.keywords.includes(keyword) ? [] : `${at} uses ${keyword}`)),
    ...(subset.strict && schema.type === "object" && schema.additionalProperties !== false
      ? [`${at} is an open object`]
      : []),
    ...(subset.allRequired ? optional.map(([name]) => `${at}.${name} is optional`) : []),
    ...properties.flatMap(([name]) => (/^[A-Za-z_]\w{0,63}$/.test(name) ? [] : `${at}.${name} is not a plain name`)),
    ...inner.flatMap(([name, each]) => schemaProblems(each, `${at}.${name}`, subset)),
  ];
}

export function subsetProblems(tools: Declared[], subset: Subset): string[] {
  return [
    ...(tools.length === 0 || tools.length > subset.maxTools ? [`there are ${tools.length} tools`] : []),
    ...tools.flatMap(({ name, schema, strict }) => [
      ...(subset.name.test(name) ? [] : [`${name} is not a valid name`]),
      ...(subset.strict && !strict ? [`${name} is not strict`] : []),
      ...((schema as JsonObject | undefined)?.type === "object"
        ? schemaProblems(schema as JsonObject, name, subset)
        : [`${name} takes no object`]),
    ]),
  ];
}
