import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { templateModule } from "./scripts/templates.mjs";

const onHosts = process.env.ROLEPACK_HOST_TESTS === "1";

/** One file of the host tests takes far longer than any other. Started late, it would leave the other core idle. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const isLongest = ({ moduleId }) => Number(moduleId.endsWith("/every-host.test.ts"));
    return (await super.sort(files)).sort((a, b) => isLongest(b) - isLongest(a));
  }
}

export default defineConfig({
  plugins: [{ name: "templates", load: (id) => (id.endsWith(".hbs") ? templateModule(id) : undefined) }],
  test: {
    include: [onHosts ? "tests/hosts/*.test.ts" : "tests/!(hosts|fixtures)/*.test.ts"],
    maxWorkers: 2,
    // No test mocks a module, so each worker loads the source once and not once for each file.
    isolate: false,
    sequence: { sequencer: LongestFirst },
    testTimeout: onHosts ? 600_000 : 240_000,
    hookTimeout: 240_000,
    setupFiles: ["tests/support/cleanup.ts"],
  },
});
