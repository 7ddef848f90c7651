import MiniSearch from "minisearch";
import { memoize } from "../../core/memoize.ts";

const STOP_WORDS = new Set(
  "a an and are as at be by can for from i in is it me my of on or our someone that the this to was we who with".split(
    " ",
  ),
);

/** The shortest word of a query that also matches as the start of a word, or with one letter wrong. */
const SHORTEST = { prefix: 4, fuzzy: 7 };

/** "Policy" and "policies" both become "polici". */
function stemOf(word: string): string {
  return word
    .replace(/(?<=\w{4})(?:ing|ed|es)$|(?<=\w{2}[^s])s$|(?<=\w{4})e$/, "")
    .replace(/(?<=\w{2}[^aeiou])y$/, "i");
}

/** A stop word's term is empty. */
const termOf = memoize((word) => (STOP_WORDS.has(word) ? "" : stemOf(word)));

const HAN = /\p{Script=Han}/u;

/** Splits a text into words and runs of Chinese. The simpler patterns split their texts in the same way, and faster. */
function runsOf(text: string, hasChinese: boolean): string[] {
  if (hasChinese) return text.match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}])+/gu) ?? [];
  return text.match(/^[\t-~]*$/.test(text) ? /[a-z\d]+/g : /[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

/** Chinese is written without spaces, and no dictionary knows a team's own terms, so it is indexed by character pairs. */
function tokensOf(given: string, { singles }: { singles: boolean }): string[] {
  const text = given.normalize("NFKC").toLowerCase();
  const hasChinese = HAN.test(text);
  const tokens: string[] = [];
  for (const run of runsOf(text, hasChinese)) {
    if (hasChinese && HAN.test(run)) {
      const letters = [...run];
      if (singles || letters.length === 1) for (const letter of letters) tokens.push(letter);
      for (let next = 1; next < letters.length; next++) tokens.push(`${letters[next - 1]}${letters[next]}`);
    } else {
      const term = termOf(run);
      if (term) tokens.push(term);
    }
  }
  return tokens;
}

/** The search gives the positions of the documents that match, best first. `weights` names their fields. */
export function searchIn(
  documents: Record<string, string>[],
  weights: Record<string, number>,
  isIndexed: (term: string) => boolean = () => true,
): (query: string) => number[] {
  const index = new MiniSearch({
    fields: Object.keys(weights),
    processTerm: (term) => isIndexed(term) && term,
    tokenize: (text) => tokensOf(text, { singles: true }),
    searchOptions: {
      boost: weights,
      tokenize: (text) => tokensOf(text, { singles: false }),
      processTerm: (term) => term,
      prefix: (term) => term.length >= SHORTEST.prefix,
      fuzzy: (term) => term.length >= SHORTEST.fuzzy && 1,
    },
  });
  index.addAll(documents.map((document, id) => ({ id, ...document })));
  return (query) => index.search(query).map(({ id }) => id as number);
}

/** Gives what `searchIn` gives, for one query. A word that the query cannot match adds to no score, so it is not indexed. */
export function searchOnce(
  documents: Record<string, string>[],
  weights: Record<string, number>,
  query: string,
): number[] {
  const wanted = [...new Set(tokensOf(query, { singles: false }))];
  // One wrong letter leaves either the start of a word or its end as it was.
  const mayMatch = (term: string, word: string): boolean =>
    term.startsWith(word) ||
    (word.length >= SHORTEST.fuzzy && (term.startsWith(word.slice(0, 3)) || term.endsWith(word.slice(-3))));
  const isIndexed = memoize((term) => wanted.some((word) => mayMatch(term, word)));
  return searchIn(documents, weights, isIndexed)(query);
}
