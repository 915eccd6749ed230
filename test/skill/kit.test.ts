import fc from "fast-check";
import { expect, test } from "vitest";
import { faultOf, parseTable } from "../../src/envs/skill/kit.ts";

const faultIn = (text, check) =>
  faultOf({ path: "f", ...check }, { read: () => ({ bytes: Buffer.from(text) }), has: () => true });

const TABLE = {
  type: "table",
  columns: ["id", "n"],
  rows: [
    ["007", 1.5],
    ["b", 0],
  ],
};
const NOTES = {
  type: "sections",
  sections: [
    { heading: "A", lines: ["- x"] },
    { heading: "B", contains: ["12"] },
  ],
};
const SHAPE = {
  type: "object",
  required: ["n"],
  additionalProperties: false,
  properties: { n: { type: "integer", minimum: 1 } },
};

test.each([
  [{ type: "file", lacks: ["pending"] }, "depending on it", "Still PENDING."],
  [{ type: "file", contains: ["12"] }, "It is 12.", "It is 12.5, 112 or 0.12"],
  [{ type: "file", contains: ["a  (b)"] }, "a\n(b)", "a b"],
  [{ type: "file", equals: "a\n\nb" }, "\uFEFFa \r\n\r\nb\r\n\r\n", "a\nb"],
  [TABLE, 'id,n\r\n"007", 1.50\r\nb,-0\r\n\r\n', "id,n\n7,1.5\nb,0"],
  [TABLE, "id,n\n007,15e-1\nb,0", "id,n\n007,1.5\nb,"],
  [{ ...TABLE, anyOrder: true }, "id,n\nb,0\n007,1.5", "id,n\nb,0\nb,0"],
  [{ ...TABLE, anyOrder: true }, "id,n\nb,0\n007,1.5", "id,n\nb,0\n007,1.5\n007,2"],
  [NOTES, "# A\n\n- x\n## B\n```\n# 12\n```", "# A\n- x\n- y\n# B\n12"],
  [NOTES, "# A\n- x\n# B\n12", "# A\n- x\n# B\n12\n# B\n13"],
  [{ type: "json", equals: [1, 2], anyOrder: true, tolerance: 0.6 }, "[1.5, 0.5]", "[1.5, 3]"],
  [{ type: "json", equals: { a: null } }, '{"a": null}', '{"a": null, "__proto__": 1}'],
  [{ type: "json", equals: { a: 1 } }, '{"a": 1.0}', '{"a": "1"}'],
  [{ type: "json", equals: { a: 1 }, tolerance: 5 }, '{"a": 2}', '{"a": 1e999}'],
  [{ type: "json", schema: SHAPE }, '{"n": 1}', '{"n": 1, "constructor": 2}'],
  [{ type: "json", schema: SHAPE }, '{"n": 2}', '{"n": 0}'],
  [{ type: "json", equals: [[]] }, "[[]]", `${"[".repeat(100_000)}${"]".repeat(100_000)}`],
])("%j passes %j, and not its look-alike", async (check, right, wrong) => {
  expect([await faultIn(right, check), await faultIn(wrong, check)]).toEqual([
    undefined,
    expect.stringMatching(/^f: /),
  ]);
});

test("a cell of millions of quotes is read in one pass", async () => {
  expect(await faultIn(`id,n\n007,1.5\nb${'"'.repeat(4e6)},0`, TABLE)).toMatch(/^f: row 2/);
});

test("a table reads back as it was written", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a,"\n ;') }).map((text) => text.trim());
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell)), (rows) => {
      const text = rows.map((row) => `${row.map((each) => `"${each.replaceAll('"', '""')}"`).join()}\r\n`).join("");
      expect(parseTable(text)).toEqual(rows);
    }),
    { seed: 1 },
  );
});
