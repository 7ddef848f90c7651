/** Finds the commands with which a project tests and lints itself, for a new config. Nothing is run. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../core/disk.ts";
import { own, tryParseJson } from "../core/json.ts";
import { ancestors } from "../core/paths.ts";
import { findCheckout } from "../runtime-shim/index.ts";
import { readUtf8 } from "./load/files.ts";

/** A check's name to its command. An ecosystem leaves a name undefined if the project has no such check. */
type Found = Record<string, string | false | undefined>;

/** Returns the text of the first of these files that can be read, or undefined. */
function textOf(folder: string, ...names: string[]): string | undefined {
  return names.map((name) => readUtf8(join(folder, name))).find((text) => typeof text === "string");
}

function has(folder: string, ...names: string[]): boolean {
  return names.some((name) => existsSync(join(folder, name)));
}

/** Returns the value of the nearest file that exists. A workspace keeps its lock file above its packages. */
function byNearestFile(root: string, values: Record<string, string>): string | undefined {
  const top = findCheckout(root)?.top;
  for (const folder of ancestors(root)) {
    const name = Object.keys(values).find((each) => has(folder, each));
    if (name || folder === top) return own(values, name);
  }
  return undefined;
}

function fromMake(root: string): Found {
  const text = textOf(root, "GNUmakefile", "makefile", "Makefile") ?? "";
  const targets = [...text.matchAll(/^([\w./ -]+)::?(?![:=])/gm)].flatMap(([, names = ""]) => names.split(" "));
  const command = (...names: string[]): string | undefined =>
    names.filter((name) => targets.includes(name)).map((name) => `make ${name}`)[0];
  return { test: command("test", "tests", "check"), lint: command("lint"), typecheck: command("typecheck") };
}

const NODE_LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};
/** A script that never ends, that rewrites files, or that `npm init` wrote to fail, cannot be a check. */
const UNFIT_SCRIPT = /no test specified|\s--(?:watch(?:All)?|fix|write)(?:=true)?(?:\s|$)/;

function fromNode(root: string): Found {
  const manifest = tryParseJson<{ scripts?: Record<string, unknown>; packageManager?: unknown }>(
    textOf(root, "package.json"),
  );
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(manifest?.packageManager))?.[1];
  const manager = declared ?? byNearestFile(root, NODE_LOCK_FILES) ?? "npm";
  const command = (...names: string[]): string | undefined => {
    const name = names.find((each) => {
      const script = manifest?.scripts?.[each];
      return typeof script === "string" && script.trim() !== "" && !UNFIT_SCRIPT.test(script);
    });
    // `bun test` is Bun's own test runner, and not the script.
    return name && (name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`);
  };
  return {
    test: command("test", "test:ci"),
    lint: command("lint", "lint:check"),
    typecheck: command("typecheck", "type-check"),
  };
}

function fromDeno(root: string): Found {
  const text = textOf(root, "deno.json", "deno.jsonc");
  return { test: text !== undefined && (/"test"\s*:\s*"/.test(text) ? "deno task test" : "deno test") };
}

function fromCargo(root: string): Found {
  const text = textOf(root, "Cargo.toml");
  if (text === undefined) return {};
  const scope = /^\[workspace\]/m.test(text) ? " --workspace" : "";
  const usesClippy = has(root, "clippy.toml", ".clippy.toml") || text.includes("lints.clippy");
  return { test: `cargo test${scope}`, lint: usesClippy && `cargo clippy${scope}` };
}

function fromGo(root: string): Found {
  return has(root, "go.mod") ? { test: "go test ./...", lint: "go vet ./..." } : {};
}

const PYTHON_RUNNERS = {
  "uv.lock": "uv run ",
  "poetry.lock": "poetry run ",
  "pdm.lock": "pdm run ",
  "Pipfile.lock": "pipenv run ",
};
const PYTHON_SETTINGS = /^(?:pyproject\.toml|setup\.(?:cfg|py)|tox\.ini|Pipfile|.*requirements.*\.txt)$/;

function fromPython(root: string): Found {
  const settings = listFolder(root)
    .filter((name) => PYTHON_SETTINGS.test(name))
    .map((name) => textOf(root, name))
    .join("\n");
  const runner = byNearestFile(root, PYTHON_RUNNERS) ?? "";
  const python = runner ? `${runner}python` : "python3";
  const [sample] = ["tests", "test", "."].flatMap((folder) =>
    listFolder(join(root, folder))
      .filter((name) => /^test_.*\.py$/.test(name))
      .map((name) => ({ folder, name })),
  );
  const testCommand = (): string | undefined => {
    if (/\bpytest\b/.test(settings) || has(root, "pytest.ini", "conftest.py", "tests/conftest.py"))
      return `${runner}pytest`;
    if (has(root, "manage.py")) return `${python} manage.py test`;
    if (!sample) return undefined;
    const usesUnittest = /\bTestCase\b/.test(textOf(root, join(sample.folder, sample.name)) ?? "");
    return usesUnittest ? `${python} -m unittest discover -s ${sample.folder}` : `${runner}pytest`;
  };
  const usesRuff = settings.includes("[tool.ruff") || has(root, "ruff.toml", ".ruff.toml");
  return { test: testCommand(), lint: usesRuff && `${runner}ruff check .` };
}

function fromMaven(root: string): Found {
  return { test: has(root, "pom.xml") && `${has(root, "mvnw") ? "./mvnw" : "mvn"} test` };
}

function fromGradle(root: string): Found {
  const isGradle = has(root, "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts");
  return { test: isGradle && `${has(root, "gradlew") ? "./gradlew" : "gradle"} test` };
}

const LANGUAGES = {
  node: fromNode,
  deno: fromDeno,
  cargo: fromCargo,
  go: fromGo,
  python: fromPython,
  maven: fromMaven,
  gradle: fromGradle,
};

/**
 * A Makefile's target is taken to cover every language in the project. Without one, each language brings its own
 * check, and all but the first are named like `cargo-test`.
 */
export function detectChecks(root: string): Record<string, string> {
  const byMake = fromMake(root);
  const checks: Record<string, string> = {};
  for (const [name, command] of Object.entries(byMake)) if (command) checks[name] = command;
  for (const [language, detect] of Object.entries(LANGUAGES)) {
    for (const [name, command] of Object.entries(detect(root)))
      if (command && !byMake[name]) checks[name in checks ? `${language}-${name}` : name] = command;
  }
  return checks;
}
