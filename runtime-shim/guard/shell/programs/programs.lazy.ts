/** The groups of the table that a command which only looks at files does not need. */

export { archivePrograms } from "./archives.ts";
export { hostingPrograms } from "./hosting.ts";
export { languagePrograms } from "./languages.ts";
export { launchers } from "./launchers.ts";
export { servicePrograms } from "./services.ts";
export { systemPrograms } from "./system.ts";
