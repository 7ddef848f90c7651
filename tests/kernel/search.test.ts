import fc from "fast-check";
import { expect, test } from "vitest";
import { searchIn, searchOnce } from "../../runtime-shim/records/search.lazy.ts";

test("a search for one query ranks as the whole index does", () => {
  const word = fc.oneof(
    fc.constantFrom("migration", "migratoin", "nigration", "migrations", "mgration", "migr", "the", "数据库", "Café"),
    fc.stringMatching(/^[ab]{1,9}$/),
  );
  const text = fc.array(word, { maxLength: 6 }).map((words) => words.join(" "));
  let matches = 0;
  fc.assert(
    fc.property(fc.array(fc.record({ text }), { maxLength: 12 }), text, (documents, query) => {
      const whole = searchIn(documents, { text: 1 })(query);
      matches += whole.length;
      expect(searchOnce(documents, { text: 1 }, query)).toEqual(whole);
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(matches).toBeGreaterThan(500);
});
