import { type Importer, READ_ONLY } from "../../compiler/import/limits.ts";

export const importer: Importer = {
  folder: ".cursor",
  recognises: (fields) => "readonly" in fields || "is_background" in fields,
  keys: ["readonly"],
  convert: ({ readonly = false }) => (/^(?:false|no|off|0)$/i.test(String(readonly)) ? {} : READ_ONLY),
};
