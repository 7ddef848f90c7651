import { expect, test } from "vitest";
import { compile, importFolder, init } from "../../index.ts";
import { Project } from "../support/project.ts";

const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
const NODE = { "package.json": manifest({ test: "vitest run", lint: "eslint ." }) };

function checksAfterInit(files) {
  const { root } = new Project(undefined, { ".git/HEAD": "", ...files });
  init(root);
  return compile(root).ir.checks;
}

test.each([
  ["nothing", {}, {}],
  ["npm", NODE, { test: "npm test", lint: "npm run lint" }],
  ["npm, saved on Windows", { "package.json": `\uFEFF${manifest({ test: "a" })}\r\n` }, { test: "npm test" }],
  ["pnpm", { ...NODE, "pnpm-lock.yaml": "" }, { test: "pnpm test", lint: "pnpm run lint" }],
  ["Bun", { ...NODE, "bun.lock": "" }, { test: "bun run test", lint: "bun run lint" }],
  [
    "a declared package manager",
    { "package.json": manifest({ "type-check": "tsc" }, { packageManager: "yarn@4.0.0" }), "package-lock.json": "" },
    { typecheck: "yarn run type-check" },
  ],
  ["npm's placeholder", { "package.json": manifest({ test: 'echo "Error: no test specified" && exit 1' }) }, {}],
  [
    "scripts that watch or rewrite",
    { "package.json": manifest({ test: "jest --watch", "test:ci": "jest --watch=false", lint: "eslint --fix ." }) },
    { test: "npm run test:ci" },
  ],
  ["a broken package.json", { "package.json": "{ scripts" }, {}],
  ["Deno", { "deno.json": '{ "tasks": { "test": "deno test -A" } }' }, { test: "deno task test" }],
  ["Make", { Makefile: ".PHONY: test\r\nlint := x\r\nall test: a.o\r\n\t./a\r\n" }, { test: "make test" }],
  ["Make over a language", { ...NODE, Makefile: "check:\n\tnpm test\n" }, { test: "make check", lint: "npm run lint" }],
  ["Cargo", { "Cargo.toml": "[package]\n" }, { test: "cargo test" }],
  [
    "a Cargo workspace",
    { "Cargo.toml": "[workspace]\n[workspace.lints.clippy]\n" },
    { test: "cargo test --workspace", lint: "cargo clippy --workspace" },
  ],
  ["Go", { "go.mod": "module a\n" }, { test: "go test ./...", lint: "go vet ./..." }],
  ["pytest", { "requirements-dev.txt": "pytest==8\n" }, { test: "pytest" }],
  [
    "uv",
    { "pyproject.toml": "[tool.pytest.ini_options]\n[tool.ruff]\n", "uv.lock": "" },
    { test: "uv run pytest", lint: "uv run ruff check ." },
  ],
  ["Django", { "manage.py": "", "poetry.lock": "" }, { test: "poetry run python manage.py test" }],
  [
    "unittest",
    { "tests/test_a.py": "class A(unittest.TestCase): pass\n" },
    { test: "python3 -m unittest discover -s tests" },
  ],
  ["Python with no tests", { "pyproject.toml": "[project]\n" }, {}],
  ["Maven", { "pom.xml": "" }, { test: "mvn test" }],
  ["Maven's wrapper", { "pom.xml": "", mvnw: "" }, { test: "./mvnw test" }],
  ["Gradle", { "build.gradle.kts": "", gradlew: "" }, { test: "./gradlew test" }],
  [
    "two languages",
    { ...NODE, "Cargo.toml": "" },
    { test: "npm test", lint: "npm run lint", "cargo-test": "cargo test" },
  ],
])("init finds the checks of %s", (_name, files, checks) => {
  expect(checksAfterInit(files)).toEqual(checks);
});

test("a package of a workspace uses the lock file above it", () => {
  const project = new Project(undefined, { "pnpm-lock.yaml": "", "app/package.json": manifest({ test: "a" }) });
  expect(init(project.path("app")).checks).toEqual({ test: "pnpm test" });
});

test("import finds them too", () => {
  const { root } = new Project(undefined, { "go.mod": "", "in/a.md": "---\ndescription: An agent.\n---\n" });
  importFolder(root, "in");
  expect(compile(root).ir.checks).toEqual({ test: "go test ./...", lint: "go vet ./..." });
});

test("init says which checks it found, or how to declare some", async () => {
  expect((await new Project(undefined, NODE).commandText("init")).stdout).toContain(
    "Checks: `npm test`, `npm run lint`.",
  );
  expect((await new Project().commandText("init")).stdout).toContain("No test or lint command was found");
});
