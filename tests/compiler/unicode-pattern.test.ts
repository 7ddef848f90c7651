import { expect, test } from "vitest";
import { unicodePattern } from "../../core/unicode-pattern.ts";

const CHARACTERS = [
  ...Array.from({ length: 128 }, (_each, code) => String.fromCharCode(code)),
  ..."é角٣\u0301\u200b“”–",
];

test.each(["L", "N", "M", "Cf", "Pi", "Pf", "Pd", "Lu"])(
  "the class %s holds the same as in Unicode's tables",
  (name) => {
    const source = String.raw`[*\p{${name}}_]`;
    const [pattern, whole] = [unicodePattern(source), new RegExp(source, "u")];
    expect(CHARACTERS.filter((each) => pattern.test(each))).toEqual(CHARACTERS.filter((each) => whole.test(each)));
  },
);
