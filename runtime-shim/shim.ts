import { dirname } from "node:path";
import { main } from "./adapter-api.ts";

export * from "./adapter-api.ts";

if (require.main === module) main(dirname(__dirname), process.argv.slice(2));
