import { truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LARGEST_FILE, LONGEST_LINE, readJsonLines } from "../../src/core/jsonl.ts";
import { collect, jsonLines, workspace } from "../support/tools.ts";

const SAVED_AS = {
  plain: jsonLines,
  BOM: (items) => `\ufeff${jsonLines(items)}`,
  "files with a BOM, joined": (items) => items.map((item) => `\ufeff${jsonLines([item])}`).join(""),
  CRLF: (items) => jsonLines(items).replaceAll("\n", "\r\n"),
  CR: (items) => jsonLines(items).replaceAll("\n", "\r"),
  "blank lines and no last break": (items) => `\n \n${jsonLines(items).replaceAll("\n", "\n\t\n").trimEnd()}`,
  "UTF-16 LE": (items) => Buffer.from(`\ufeff${jsonLines(items)}`, "utf16le"),
  "UTF-16 BE without a BOM": (items) => Buffer.from(jsonLines(items), "utf16le").swap16(),
  array: (items) => JSON.stringify(items),
  "indented array": (items) => `\n${JSON.stringify(items, null, 2)}`,
};

test.each(Object.entries(SAVED_AS))("reads a file saved as %s like a clean one", async (_, save) => {
  const { write } = workspace();
  const items = fc.array(fc.record({ text: fc.string({ unit: "binary" }) }, { noNullPrototype: true }), {
    minLength: 1,
  });
  const read = async (given) =>
    (await collect(readJsonLines(write("file", Buffer.from(save(given)))))).map(({ value }) => value);
  await fc.assert(
    fc.asyncProperty(items, async (given) => void expect(await read(given)).toEqual(given)),
    { seed: 3, numRuns: 25 },
  );
  const long = [{ text: "字😀\u2028".repeat(200_000) }, { text: "" }];
  expect(await read(long)).toEqual(long);
});

test.each([
  ['{"a":1}\n\n{"a":\n', /file, line 3: not valid JSON/],
  ['[\n{"a":1},\n{"a" 2}\n]', /file, line 3: not valid JSON/],
  [Buffer.from('{"a":1}\n{"a":"caf\xe9"}\n', "latin1"), /file, line 2: not UTF-8/],
  [Buffer.from('\ufeff{"a":1}\n', "utf16le").subarray(0, -1), /whole UTF-16/],
  [gzipSync("{}"), /gzip/],
])("names the place of a fault: %#", async (content, message) => {
  await expect(collect(readJsonLines(workspace().write("file", content)))).rejects.toThrow(message);
});

test.each([
  [LONGEST_LINE + 10, /line 1: longer than the limit of 128 MiB/],
  [LARGEST_FILE + 1, /larger than the limit of 64 GiB/],
])("refuses %i bytes", async (size, message) => {
  const path = workspace().write("file", '{"a"');
  truncateSync(path, size);
  await expect(collect(readJsonLines(path))).rejects.toThrow(message);
});
