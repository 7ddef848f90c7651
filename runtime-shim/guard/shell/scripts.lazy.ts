/** What the programs in other languages do that a command line holds, as those for `sed` and `node -e`. */
export { effectsOfInlineCode } from "./inline-code.ts";
export { awkOnlyPrints, perlOnlyPrints, sedOnlyPrints, sqlOnlyQueries } from "./script-checks.ts";
