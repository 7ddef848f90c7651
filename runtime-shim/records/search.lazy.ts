import MiniSearch from "minisearch";

const STOP_WORDS = new Set(
  "a an and are as at be by for from in is it of on or that the this to was we with".split(" "),
);

/** Chinese is written without spaces, and no dictionary knows a team's own terms, so it is indexed by character pairs. */
function tokensOf(text: string, { singles }: { singles: boolean }): string[] {
  const runs =
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}])+/gu) ?? [];
  return runs.flatMap((run) => {
    if (!/\p{Script=Han}/u.test(run))
      return STOP_WORDS.has(run) ? [] : [run.replace(/(?<=\w{4})(?:ing|ed|es)$|(?<=\w{2}[^s])s$|(?<=\w{4})e$/, "")];
    const letters = [...run];
    const pairs = letters.slice(1).map((letter, index) => letters[index] + letter);
    return singles || pairs.length === 0 ? [...letters, ...pairs] : pairs;
  });
}

/** The positions of the texts that match, best first. */
export function rank(texts: string[], query: string): number[] {
  const index = new MiniSearch({
    fields: ["text"],
    tokenize: (text) => tokensOf(text, { singles: true }),
    searchOptions: {
      tokenize: (text) => tokensOf(text, { singles: false }),
      prefix: (term) => term.length >= 4,
      fuzzy: (term) => term.length >= 7 && 1,
    },
  });
  index.addAll(texts.map((text, id) => ({ id, text })));
  return index.search(query).map(({ id }) => id as number);
}
