import { defineConfig } from "vitest/config";
import { templateModule } from "./scripts/templates.mjs";

const onHosts = process.env.ROLEPACK_HOST_TESTS === "1";

export default defineConfig({
  plugins: [{ name: "templates", load: (id) => (id.endsWith(".hbs") ? templateModule(id) : undefined) }],
  test: {
    include: [onHosts ? "tests/hosts/*.test.ts" : "tests/!(hosts|fixtures)/*.test.ts"],
    maxWorkers: 2,
    testTimeout: onHosts ? 600_000 : 120_000,
    hookTimeout: 240_000,
    setupFiles: ["tests/support/cleanup.ts"],
  },
});
