import type { Importer } from "../../compiler/import/limits.ts";

/** The folder that several hosts read. It has no format of its own. */
export const importer: Importer = {
  folder: ".agents",
  sharesFolder: true,
  commandFolder: "workflows",
  recognises: () => false,
  keys: [],
  convert: () => ({}),
};
