/** Finds a screen's signals in English and Chinese text, and passes over those that the text denies. */
const PHRASE = /^(?:[^()|*]|\([^()*]+\))+$/;
/** Joins parts that must all stand in one sentence, in any order. */
const BOTH = " & ";
const MAX_GAPS = 3;
/** A `*` stays within one clause. */
const GAP = "([^,.;!?。、\\n]{0,40}?)";
const SPACED = String.raw`[\p{Script=Latin}\d]`;
const BOUNDARY = `(?:(?<!${SPACED})|(?!${SPACED}))`;

const CLAUSE_END =
  /[,.;:!?。\n—]| - |\b(?:but|so|and|though|although|because|just|only|except|unless|until)\b|但|可是|不过|所以|而是|只|就是|那就/;
const DENIAL_BEFORE = new RegExp(
  [
    String.raw`(?:\b(?:no|not(?! (?:only|sure))|never|without|nor|neither|none|nothing|nobody|zero|avoid\w*|refus\w+|instead of|rather than|free of|rules? out)\b|n't\b|\bcannot\b)(?:\W+\w+){0,6}\W*$`,
    "(?:(?<!要)不(?![过仅如错管少同够然久限])|没(?!有?(?:钱|预算|现金|问题|关系))|无(?![论限])|(?<![除是])非(?!常)|别(?![人的处])|拒绝|杜绝|禁止|严禁|避免|免去|取消).{0,8}$",
  ].join("|"),
);
const DENIAL_WITHIN = /\b(?:no|not|never)\b|n't\b|不(?:用|必|需|会|是|得|能|要)|无需/;
const DENIAL_AFTER =
  /^\w*(?: \w+)? (?:(?:is|are|was|will)(?: not|n't)|won't) (?:be )?(?:needed|required|involved|offered|expected|included|allowed|necessary|an option|part|on the table)|^\w* (?:is|are) (?:off the table|ruled out|excluded)|^.{0,5}(?:不(?:考虑|接受|需要|涉及|存在|做|搞|谈|写|提)|[就也都]免了|免谈|(?:删|去)掉)/;

export function normalised(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/(?<=\w)[-‐‑](?=\w)|[^\S\n]+/g, " ");
}

export function isSignal(signal: string): boolean {
  const parts = normalised(signal)
    .split(BOTH)
    .map((part) => part.split("*"));
  return parts.every((phrases) => phrases.length <= MAX_GAPS + 1 && phrases.every((each) => PHRASE.test(each.trim())));
}

function patternOf(part: string): RegExp {
  const phrases = part.split("*");
  const literal = (phrase: string): string =>
    BOUNDARY +
    phrase
      .trim()
      .replace(/[\\^$.+?[\]{}]/g, "\\$&")
      .replaceAll("(", "(?:") +
    BOUNDARY;
  return new RegExp(phrases.map(literal).join(GAP), "gu");
}

function firstUndenied(pattern: RegExp, sentence: string): string | undefined {
  for (const match of sentence.matchAll(pattern)) {
    const [passage, ...gaps] = match;
    const end = match.index + passage.length;
    const before =
      sentence
        .slice(Math.max(0, match.index - 80), match.index)
        .split(CLAUSE_END)
        .at(-1) ?? "";
    const after = sentence.slice(end, end + 60).split(/[,.;!?。]/)[0] ?? "";
    const isDenied =
      DENIAL_BEFORE.test(before) || gaps.some((gap) => DENIAL_WITHIN.test(gap)) || DENIAL_AFTER.test(after);
    if (passage && !isDenied) return passage;
  }
  return undefined;
}

/** The passages in which one of the signals stands and is not denied. */
export function findSignals(signals: string[], text: string): string[] {
  const sentences = normalised(text).split(/[.!?](?= )|[。\n]/);
  const passages = signals.flatMap((signal) => {
    const patterns = normalised(signal).split(BOTH).map(patternOf);
    return sentences.flatMap((sentence) => {
      const found = patterns.map((pattern) => firstUndenied(pattern, sentence));
      return found.includes(undefined) ? [] : found.join(" … ");
    });
  });
  return [...new Set(passages)];
}
