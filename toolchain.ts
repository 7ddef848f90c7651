import { fileURLToPath } from "node:url";
import { TARGETS } from "./targets/index.ts";

/** This module is at the package's root as source, and directly in `dist/` once bundled. */
const PACKAGE = new URL(import.meta.url.endsWith(".ts") ? "./" : "../", import.meta.url);

/** What the compiler is handed: the hosts, and where this installation keeps its packs and its shim. */
export const toolchain = {
  targets: TARGETS,
  packs: fileURLToPath(new URL("packs", PACKAGE)),
  presets: fileURLToPath(new URL("dist/presets", PACKAGE)),
  schemas: fileURLToPath(new URL("dist/schemas", PACKAGE)),
  runtime: fileURLToPath(new URL("dist/runtime", PACKAGE)),
};
