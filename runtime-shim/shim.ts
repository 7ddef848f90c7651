import { dirname } from "node:path";
import { main } from "./index.ts";

export * from "./index.ts";

if (require.main === module) main(dirname(__dirname), process.argv.slice(2));
