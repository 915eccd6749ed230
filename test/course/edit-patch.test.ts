import { createPatch } from "diff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { say } from "../../src/core/messages.ts";
import { spliced } from "../../src/core/text.ts";
import { inverseOf, linesOf } from "../../src/course/edit/lines.ts";
import { Markup } from "../../src/course/edit/page/markup.ts";
import { Patcher } from "../../src/course/edit/patch.ts";
import { Refusal, readHunks } from "../../src/course/edit/reply.ts";

const SEEDED = { seed: 11, numRuns: 300 };
const fenced = (...lines) => ["```diff", ...lines, "```"].join("\n");

/** The edited source, or the kind of refusal. «Guillemets» in the source mark the selected element. */
function patch(marked, reply) {
  const source = marked.replace(/[«»]/g, "");
  const target = marked.includes("«") ? { start: marked.indexOf("«"), end: marked.indexOf("»") - 1 } : undefined;
  const lines = linesOf(source, target && [target.start, target.end], new Markup(source).seams);
  try {
    const { splices } = new Patcher(lines, target, new Set(lines)).apply(readHunks(reply.role ? reply : say(reply)));
    expect(spliced(spliced(source, splices), inverseOf(source, splices))).toBe(source);
    return spliced(source, splices);
  } catch (error) {
    if (error instanceof Refusal) return error.kind;
    throw error;
  }
}

describe("the faults of fuzzy patching", () => {
  const source = `<h1>Title</h1>\n<button id="a" onclick="go(1)">Go</button>\n<button id="b" onclick="go(1)">Go</button>\n<p>End</p>\n`;

  test("a hunk that matches nothing is no success", () => {
    expect(patch(source, fenced("@@ -1 +1 @@", "-<h2>Other</h2>", "+<h2>New</h2>"))).toBe("no-match");
  });

  test("one of two hunks is not applied alone", () => {
    const good = ["@@ -1 +1 @@", "-<h1>Title</h1>", "+<h1>New</h1>"];
    expect(patch(source, fenced(...good))).toContain("New");
    expect(patch(source, fenced(...good, "@@ -4 +4 @@", "-<p>Finish</p>", "+<p>Done</p>"))).toBe("no-match");
  });

  test("a line number that is off by one does not lead to the button with another id", () => {
    const reply = fenced("@@ -2 +2 @@", '-<button id="b" onclick="go(1)">Go</button>', '+<button id="b">Run</button>');
    expect(patch(source, reply)).toBe(source.replace('"b" onclick="go(1)">Go', '"b">Run'));
  });

  test("a context line that omits a handler does not lose it", () => {
    const reply = fenced("@@ -3,2 +3,2 @@", ' <button id="b">Go</button>', "-<p>End</p>", "+<p>Done</p>");
    expect(patch(source, reply)).toBe(source.replace("End", "Done"));
    expect(patch(source, fenced("@@", '-<button id="b">Go</button>', '+<button id="b">Run</button>'))).toBe("no-match");
    expect(patch(source, fenced("@@", " <button>Go</button>", "+<hr>"))).toBe("no-match");
    expect(patch(source, fenced("@@", " <footer>", "-<p>End</p>", "+<p>Done</p>"))).toBe("no-match");
  });

  test("lines that start with ++ and -- are lines", () => {
    const reply = fenced("--- a/page.html", "+++ b/page.html", "@@ -2 +2 @@", "--- n;", "+++ n;", "+++count;");
    expect(patch("a();\n-- n;\nb();\n", reply)).toBe("a();\n++ n;\n++count;\nb();\n");
  });

  test("a header needs no numbers", () => {
    expect(patch(source, fenced("@@", "-<p>End</p>", "+<p>Done</p>"))).toBe(source.replace("End", "Done"));
    expect(patch(source, "Here:\n@@ @@\n-<p>End</p>\n+<p>Done</p>\n\nEnjoy.")).toBe(source.replace("End", "Done"));
  });

  test("of equal lines the selected one is changed, and with none selected, none", () => {
    const reply = fenced("@@ -1 +1 @@", "-<li>x</li>", "+<li>y</li>");
    expect(patch("<li>x</li>\n«<li>x</li>»\n<li>x</li>", reply)).toBe("<li>x</li>\n<li>y</li>\n<li>x</li>");
    expect(patch("<li>x</li>«<li>x</li>»<li>x</li>", reply)).toBe("<li>x</li><li>y</li><li>x</li>");
    expect(patch("<li>x</li>\n<li>x</li>\n", reply)).toBe("ambiguous");
  });
});

test.each([
  ["cut-off", { ...say(fenced("@@", "-a", "+b")), truncated: true }],
  ["cut-off", "```diff\n@@\n-a\n+b"],
  ["cut-off", "@@ -1 +1 @@\n-a"],
  ["no-diff", ""],
  ["no-diff", "I would rather not.\n- because"],
  ["no-diff", "```html\n<html>\n-a\n</html>\n```"],
  ["no-diff", fenced("@@", " a")],
  ["no-diff", `<think>${fenced("@@", "-a", "+b")}`],
  ["needs-source", "FIND draw("],
  ["no-match", fenced("@@ -1,0 +2 @@", "+b")],
  ["no-match", fenced("@@", "-a", "-d")],
  ["ambiguous", fenced("@@", "-a", "+b", "@@", "-a", "+e")],
  ["ambiguous", fenced("@@", " a", "+b", "@@", " a", "+b")],
])("%s: %j", (kind, reply) => expect(patch("a\nc\nd\n", reply)).toBe(kind));

test("the prompt's labels and gaps may be copied into a hunk", () => {
  const reply = fenced("@@", " [[style]]", "-a", "+x", "[[...]]", "[[THE SELECTED ELEMENT]]", "-c", "+z");
  expect(patch("a\nb\nc\n", reply)).toBe("x\nb\nz\n");
});

test("lines keep their own endings, and context its own spaces", () => {
  const reply = fenced("@@", " a", "-b", "+  x", "+  y", " c", "+z");
  expect(patch("\ta \n  b\r\n\r\nc", reply)).toBe("\ta \n  x\r\n  y\r\n\r\nc\nz");
});

test("a part of a line is changed alone, and so is a minified line that is quoted whole", () => {
  const filler = '<p class="note">Some words</p>'.repeat(20);
  const page = (middle) => `${filler}<p>It is ${middle} long</p>${filler}`;
  const marked = page("«<b>1 m</b>»");
  expect(patch(marked, fenced("@@", "-<b>1 m</b>", "+<b>2</b>", "+<i>m</i>"))).toBe(page("<b>2</b><i>m</i>"));
  expect(patch(marked, fenced("@@", " <b>1 m</b>", "+<i>!</i>"))).toBe(page("<b>1 m</b><i>!</i>"));
  expect(patch(marked, fenced("@@", "-<b>1 m</b>"))).toBe(page(""));
  expect(patch(marked, createPatch("page.html", page("<b>1 m</b>"), page("2 m")))).toBe(page("2 m"));
  expect(patch("a();«b();»c();", fenced("@@", "-b();", "+d(); // why"))).toBe("a();d(); // why\nc();");
});

describe("properties", () => {
  const word = fc.constantFrom("a", "  a", "++a", "-- b", "@@", "", "<p>é😀</p>", "}", "\\ x", "```");
  const entry = fc.record({ word, fate: fc.constantFrom("keep", "keep", "keep", "drop", "add") });
  const sides = (entries, newline, label) =>
    ["add", "drop"].map((absent) =>
      entries.flatMap(({ word, fate }, at) => (fate === absent ? [] : `${word && label(word, at)}${newline}`)).join(""),
    );

  test("a standard diff of distinct lines gives the file that it was made from", () =>
    fc.assert(
      fc.property(fc.array(entry, { maxLength: 30 }), fc.constantFrom("\n", "\r\n"), (entries, newline) => {
        const anchored = entries.flatMap((each) => [each, { word: "anchor", fate: "keep" }]);
        const [before, after] = sides(anchored, newline, (word, at) => `${word}${at};`);
        fc.pre(before !== after);
        expect(patch(before, fenced(createPatch("page.html", before, after)))).toBe(after);
      }),
      SEEDED,
    ));

  test("any reply is applied or refused, and can be undone", () => {
    const line = fc.tuple(fc.constantFrom("", " ", "-", "+"), word).map((parts) => parts.join(""));
    const source = fc.array(fc.tuple(word, fc.constantFrom("\n", "\r\n", "\r", "")), { maxLength: 6 });
    fc.assert(
      fc.property(source, fc.array(line, { maxLength: 4 }), fc.nat(6), (parts, lines, at) => {
        const marked = parts.map(([text, ending], index) => (index === at ? `«${text}»` : text) + ending);
        expect(typeof patch(marked.join(""), fenced("@@", ...lines))).toBe("string");
      }),
      { ...SEEDED, numRuns: 3000 },
    );
  });

  test("lines hold every byte, wherever they are cut", () =>
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom("a", " ", "\n", "\r") }), fc.array(fc.nat(12)), (source, cuts) => {
        const lines = linesOf(source, cuts);
        expect(lines.map(({ text, ending = "" }) => text + ending).join("")).toBe(source);
      }),
      SEEDED,
    ));
});
