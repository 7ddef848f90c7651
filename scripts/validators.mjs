import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { build } from "esbuild";

/** The module that stands for `compiler/load/validators.ts`, with no schema compiler in it. */
export async function validatorsModule() {
  const contents = 'export * from "./schemas.ts"; export { AJV_OPTIONS } from "./validators.ts";';
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: "compiler/load" },
    bundle: true,
    format: "esm",
    write: false,
  });
  const { AJV_OPTIONS, ...exported } = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`
  );
  const ajv = new Ajv({ ...AJV_OPTIONS, code: { source: true, esm: true } });
  const names = Object.keys(exported).filter((name) => name.endsWith("_SCHEMA"));
  for (const name of names) ajv.addSchema(exported[name], name);
  return `import * as schemas from "./schemas.ts";
${standalone(ajv, Object.fromEntries(names.map((name) => [name, name])))}
const validators = new Map([${names.map((name) => `[schemas.${name}, ${name}]`)}]);
export const validatorFor = (schema) => validators.get(schema);`;
}
