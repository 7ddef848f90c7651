/** Makes dist/: the shim and its parts, the command line, the library and its types. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";
import fastGlob from "fast-glob";
import { parse } from "yaml";
import { noticesFor } from "./notices.mjs";
import { buildRuntime, isRuntime, partName, standIn } from "./runtime.mjs";
import { templateModule } from "./templates.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });
const TSC = ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"];
const typesWritten = once(spawn(process.execPath, TSC, { stdio: "inherit" }), "exit");

const COMMON = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  metafile: true,
  legalComments: "none",
};

/** Replaces an import of `x.lazy.ts` with functions that load its part when they are first called. */
function onDemand(entry) {
  return {
    name: "on-demand",
    setup(bundler) {
      bundler.onLoad({ filter: /\.lazy\.ts$/ }, async ({ path }) => {
        if (path === resolve(entry)) return undefined;
        const folder = isRuntime(path) ? "./runtime/parts" : ".";
        return { contents: await standIn(path, `require("${folder}/${partName(path)}.cjs")`) };
      });
      bundler.onResolve({ filter: /^\.\/(?:\w+\/)*[\w-]+\.cjs$/ }, ({ importer }) =>
        importer.endsWith(".lazy.ts") ? { external: true } : undefined,
      );
    },
  };
}

writeFileSync("dist/runtime/NOTICES.txt", noticesFor(await buildRuntime("dist/runtime")));

const generated = {
  name: "generated",
  setup(bundler) {
    bundler.onLoad({ filter: /\.hbs$/ }, ({ path }) => ({ contents: templateModule(path) }));
    // jsonc-parser fills these tables as it loads, though only its formatter reads them.
    bundler.onResolve({ filter: /^\.\/string-intern(?:\.js)?$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, "string-intern.js"),
      sideEffects: false,
    }));
    // The model SDKs import all of zod, which would bring its messages in fifty languages.
    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
    // These hold the libraries' own loaders, some of which run JavaScript. rolepack brings its own, so none is shipped.
    bundler.onLoad({ filter: /(?:cosmiconfig.dist.loaders|gray-matter.lib.engines)\.js$/ }, () => ({ contents: "" }));
  },
};
// These load the shim's own parts when they need what is in them.
const tool = (entry, outfile, options) =>
  build({
    ...COMMON,
    entryPoints: [entry],
    outfile: join("dist", outfile),
    minify: true,
    external: ["@temporalio/*"],
    // The same library as ES modules, from which unused code can be dropped.
    alias: { yaml: "./node_modules/yaml/browser/index.js" },
    plugins: [generated, onDemand(entry)],
    ...options,
  });
const AS_SCRIPT = {
  format: "cjs",
  define: { "import.meta.url": "ownUrl" },
  banner: { js: '"use strict"; const ownUrl = require("node:url").pathToFileURL(__filename).href;' },
};
const AS_MODULE = {
  format: "esm",
  banner: {
    js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
  },
};

/**
 * The command line is split at its dynamic imports, so that a command parses only the code that it uses. esbuild splits
 * only ES modules, which Node is slower to start, so each piece is then turned into CommonJS.
 */
async function commandLine() {
  const result = await tool("cli/rolepack.ts", "", {
    outfile: undefined,
    outdir: "dist",
    entryNames: "cli",
    chunkNames: "cli-[hash]",
    outExtension: { ".js": ".cjs" },
    format: "esm",
    splitting: true,
    write: false,
  });
  for (const { path, text } of result.outputFiles) {
    const { code } = await transform(text, {
      ...AS_SCRIPT,
      banner: AS_SCRIPT.banner.js,
      platform: COMMON.platform,
      supported: { "dynamic-import": false },
      minify: true,
    });
    writeFileSync(path, code);
  }
  return result;
}

const tools = await Promise.all([
  tool("cli/launcher.ts", "rolepack.cjs", { format: "cjs" }),
  commandLine(),
  ...fastGlob
    .sync("{cli,compiler,runner,targets}/**/*.lazy.ts")
    .map((path) => tool(path, `${partName(path)}.cjs`, AS_SCRIPT)),
  tool("index.ts", "index.js", AS_MODULE),
  tool("targets/function-calling/tool-loop.ts", "tool-loop.js", AS_MODULE),
  // On its own, since Temporal bundles it again for a sandbox that has no Node modules.
  tool("runner/temporal/workflow.ts", "temporal-workflow.js", { format: "esm" }),
  build({
    ...COMMON,
    entryPoints: ["dashboard/page/page.tsx", "dashboard/page/page.css"],
    outdir: "dist",
    platform: "browser",
    // The diff viewer is written for React.
    alias: { react: "preact/compat" },
    target: "es2022",
    minify: true,
  }),
]);
writeFileSync("dist/NOTICES.txt", noticesFor(tools.flatMap(({ metafile }) => Object.keys(metafile.inputs))));

mkdirSync("dist/presets");
for (const name of readdirSync("presets")) {
  const preset = parse(readFileSync(`presets/${name}`, "utf8"), { merge: true });
  writeFileSync(`dist/presets/${name.replace(/\.yaml$/, ".json")}`, `${JSON.stringify(preset, null, 2)}\n`);
}

mkdirSync("dist/schemas");
const { schemas } = await import("../dist/index.js");
for (const [name, schema] of Object.entries(schemas()))
  writeFileSync(`dist/schemas/${name}.json`, `${JSON.stringify(schema)}\n`);

const [tscStatus] = await typesWritten;
if (tscStatus !== 0) process.exitCode = 1;
