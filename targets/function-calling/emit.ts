import { GENERATED, jsonFile } from "../../compiler/emit/formats.ts";
import { modelOf, skillFiles, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir } from "../../compiler/ir.ts";
import type { Output } from "../../compiler/target.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { OPERATION_NAMES, toolDefinitions } from "../../runtime-shim/index.ts";
import * as templates from "../../templates/index.ts";
import { barePrompt } from "../shared/prose.ts";

const TARGET = "function-calling";
const FOLDER = `${ROLEPACK_DIR}/${TARGET}`;

/** Each list goes into its API's `tools` as it is. */
function toolLists(): Record<string, object[]> {
  const tools = toolDefinitions("strict");
  const openai = tools.map(({ name, description, schema }) => ({
    name,
    description,
    parameters: schema,
    strict: true,
  }));
  return {
    "openai-chat": openai.map((tool) => ({ type: "function", function: tool })),
    "openai-responses": openai.map((tool) => ({ type: "function", ...tool })),
    anthropic: tools.map(({ name, description, schema }) => ({
      name,
      description,
      input_schema: schema,
      strict: true,
    })),
    gemini: [
      {
        functionDeclarations: tools.map(({ name, description, schema }) => ({
          name,
          description,
          parametersJsonSchema: schema,
        })),
      },
    ],
  };
}

export function emit(ir: Ir): Output[] {
  const lists = toolLists();
  const union = (names: string[]): string => names.map((name) => JSON.stringify(name)).join(" | ");
  const roles = ir.roles.map((role) => [
    ir.prefix + role.name,
    { description: summaryOf(role), model: modelOf(ir, role, TARGET), ...role.targets[TARGET] },
  ]);
  const module = {
    lead: JSON.stringify(ir.prefix + ir.lead),
    roles: JSON.stringify(Object.fromEntries(roles), null, 2),
  };
  const types = {
    roleUnion: union(ir.roles.map(({ name }) => ir.prefix + name)),
    operationUnion: union(OPERATION_NAMES),
    apiUnion: union(Object.keys(lists)),
  };
  return [
    ...Object.entries(lists).map(([api, tools]) => jsonFile(`${FOLDER}/${api}.json`, tools)),
    ...ir.roles.map((role) => ({
      path: `${FOLDER}/prompts/${ir.prefix}${role.name}.md`,
      content: barePrompt(ir, role, (skill) => `${FOLDER}/skills/${ir.prefix}${skill.name}/`),
    })),
    ...ir.skills.filter(({ files }) => files.length > 0).flatMap((skill) => skillFiles(ir, `${FOLDER}/skills`, skill)),
    { path: `${FOLDER}/index.mjs`, content: templates.functionModule({ generated: GENERATED, ...module }) },
    { path: `${FOLDER}/index.d.mts`, content: templates.functionTypes({ generated: GENERATED, ...types }) },
  ];
}
