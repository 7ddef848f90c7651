import MiniSearch from "minisearch";

const STOP_WORDS = new Set(
  "a an and are as at be by can for from i in is it me my of on or our someone that the this to was we who with".split(
    " ",
  ),
);

/** "Policy" and "policies" both become "polici". */
function stemOf(word: string): string {
  return word
    .replace(/(?<=\w{4})(?:ing|ed|es)$|(?<=\w{2}[^s])s$|(?<=\w{4})e$/, "")
    .replace(/(?<=\w{2}[^aeiou])y$/, "i");
}

/** Chinese is written without spaces, and no dictionary knows a team's own terms, so it is indexed by character pairs. */
function tokensOf(text: string, { singles }: { singles: boolean }): string[] {
  const runs =
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}])+/gu) ?? [];
  return runs.flatMap((run) => {
    if (!/\p{Script=Han}/u.test(run)) return STOP_WORDS.has(run) ? [] : [stemOf(run)];
    const letters = [...run];
    const pairs = letters.slice(1).map((letter, index) => letters[index] + letter);
    return singles || pairs.length === 0 ? [...letters, ...pairs] : pairs;
  });
}

/** The search gives the positions of the documents that match, best first. `weights` names their fields. */
export function searchIn(
  documents: Record<string, string>[],
  weights: Record<string, number>,
): (query: string) => number[] {
  const index = new MiniSearch({
    fields: Object.keys(weights),
    tokenize: (text) => tokensOf(text, { singles: true }),
    searchOptions: {
      boost: weights,
      tokenize: (text) => tokensOf(text, { singles: false }),
      prefix: (term) => term.length >= 4,
      fuzzy: (term) => term.length >= 7 && 1,
    },
  });
  index.addAll(documents.map((document, id) => ({ ...document, id })));
  return (query) => index.search(query).map(({ id }) => id as number);
}
