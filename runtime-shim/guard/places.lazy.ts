/** Where a path leads, and whether it is protected. A call that writes nothing, and reads near no gated file, never asks. */

export { readsAt, writesInto } from "./gated-places.ts";
export { hostNoteTest } from "./own-files.ts";
export { locate, locator } from "./paths.ts";
export { checkPlaces } from "./protected-files.ts";
export { placesWritten } from "./shell-places.ts";
export { pathsChangedBy } from "./tool-paths.ts";
