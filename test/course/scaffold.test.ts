import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyDecisions, readDecisions } from "../../src/course/scaffold/changes.ts";
import { joinPage, splitPage } from "../../src/course/scaffold/split.ts";
import { ScaffoldIndex } from "../../src/course/scaffold/store.ts";
import { fromRoot, workspace } from "../support/tools.ts";

const PAGE = `<!doctype html>
<html><head><title>Count</title><style>p { color: red }</style>
<script type="application/json" id="widget-config">{"step": 1}</script></head>
<body><p>one</p><p>one more</p>
<script>
(() => {
  let count = 0;
  function add() { count += 1; show("}"); }
  const show = (text) => \`\${text} function fake() {}\`;
  class Tally { reset() { count = 0; } }
  add();
})();
</script></body></html>`;

const partsOf = (pieces) => Object.fromEntries(pieces.flatMap(({ name, text }) => (name ? [[name, text]] : [])));
const decide = (reply, page = PAGE) => applyDecisions(splitPage(page), readDecisions(`${reply}\n@@ END`));
const pair = (old, next) => `-${old.replaceAll("\n", "\n-")}\n+${next}`;

describe("splitting", () => {
  test("gives config, styles, body and single functions, inside a wrapper too", () => {
    expect(partsOf(splitPage(PAGE))).toEqual({
      head: "<!doctype html>\n<html><head><title>Count</title>",
      styles: "p { color: red }",
      config: '{"step": 1}',
      body: "<body><p>one</p><p>one more</p>",
      script: "(() => {\n  let count = 0;",
      "add()": 'function add() { count += 1; show("}"); }',
      "show()": expect.stringMatching(/^const show.*fake.*;$/),
      "Tally()": "class Tally { reset() { count = 0; } }",
      "script-2": "add();\n})();",
    });
  });

  test("and keeping everything gives the same bytes, for any text", () => {
    const fragments = [
      ...["<script>", "</script>", "<style>", "</style>", "<body>", "</body>", "<head>", "<svg>", "</svg>", "<table>"],
      ...["<template>", "<!--", "-->", "<b>", "</b>", "<frameset>", "<title>", '<script type="module">', "\r\n", " "],
      ...[
        "function f() {}",
        "const g = () => 1;",
        "({h() {}, i, j = 1} = 0)",
        "class A { b() {} }",
        "{",
        "\ufeff",
        "\0",
        "😀",
      ],
    ];
    const soup = fc.array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...fragments) }, fc.string()), {
      size: "large",
    });
    fc.assert(
      fc.property(soup, (parts) => {
        const pieces = splitPage(parts.join(""));
        const names = pieces.flatMap(({ name }) => name ?? []);
        expect(new Set(names).size).toBe(names.length);
        const keep = names.map((name) => ({ verb: "KEEP", name, body: "" }));
        expect(joinPage(applyDecisions(pieces, keep).pieces)).toBe(parts.join(""));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("every starter page is cut into functions, and comes back whole", () => {
    const folder = fromRoot("starters/scaffolds");
    const pages = readdirSync(folder).filter((name) => name.endsWith(".html"));
    expect(pages.length).toBeGreaterThan(11);
    for (const name of pages) {
      const html = readFileSync(`${folder}/${name}`, "utf8");
      const pieces = splitPage(html);
      expect(joinPage(pieces)).toBe(html);
      expect(pieces.filter((piece) => piece.name?.endsWith("()")).length).toBeGreaterThan(2);
    }
  });
});

describe("decisions", () => {
  test("change only their parts, and $ is no pattern", () => {
    const { pieces, refused } = decide(
      `@@ MODIFY body\n${pair("one more", "$& $1")}\n\n-<p>one</p>\n+\n@@ REPLACE add\nfunction add() {}\n@@ KEEP styles`,
    );
    expect([...refused]).toEqual([]);
    expect(joinPage(pieces)).toBe(
      PAGE.replace("<p>one</p><p>one more", () => "<p>$& $1").replace(/function add.*/, "function add() {}"),
    );
  });

  test.each([
    ["text that is there twice", `@@ MODIFY body\n${pair("one", "two")}`, /more than once/],
    ["one pair of two that is absent", `@@ MODIFY body\n${pair("more", "x")}\n${pair("gone", "y")}`, /not in it/],
    ["half a pair", "@@ MODIFY body\n-more", /no pairs/],
    ["a reply that repeats one line", `@@ MODIFY body\n${"-x\n".repeat(200_000)}`, /no pairs/],
    ["a script that would not parse", "@@ REPLACE add()\nfunction add() {", /syntax/],
    ["a script that ends its tag", '@@ REPLACE add()\nfunction add() { "</script>"; }', /syntax/],
    ["a config that is no JSON", "@@ REPLACE config\n{step: 2}", /syntax/],
    ["an unknown part", "@@ REPLACE footer\nx", /no such part/],
  ])("%s leaves its part as it was, and the others changed", (_, reply, reason) => {
    const { pieces, refused } = decide(`${reply}\n@@ MODIFY styles\n${pair("red", "blue")}`);
    expect([...refused.values()]).toEqual([expect.stringMatching(reason)]);
    expect(joinPage(pieces)).toBe(PAGE.replace("red", "blue"));
  });

  test("find their lines in a page from Windows", () => {
    const { pieces } = decide(
      `@@ MODIFY script\n${pair("{\n  let count = 0", "{ let count = 5")}`,
      PAGE.replaceAll("\n", "\r\n"),
    );
    expect(joinPage(pieces)).toContain("{ let count = 5;\r\n");
  });

  test("are not read from a reply that stops short", () => {
    expect(readDecisions("@@ REPLACE body\n<p>half")).toBeUndefined();
    expect(readDecisions("<think>@@ END</think>\n@@ SCRATCH")).toBe("scratch");
  });
});

describe("the index", () => {
  const filled = (pages) => {
    const index = ScaffoldIndex.open(workspace().path("index"), { creates: true });
    for (const [file, text, more] of pages)
      index.put(file, text, { title: "", kind: "simulation", sliders: 2, text, html: `<p>${text}`, ...more });
    return index;
  };
  const nearest = (index, text, more) => index.nearest({ kind: "simulation", text, ...more });

  test("weighs words and structure, in Chinese too, and takes a query as text", () => {
    const index = filled([
      ["swing", "pendulum period length"],
      ["panel", "pendulum period length", { sliders: 11 }],
      ["quiz", "rabbits foxes", { kind: "game" }],
      ["zh", "单摆的周期与摆长"],
    ]);
    expect(nearest(index, "Periods of pendulums", { sliders: 2 })).toMatchObject({ file: "swing", similarity: 1 });
    expect(nearest(index, "Periods of pendulums", { sliders: 9 }).file).toBe("panel");
    expect(nearest(index, "length of a haiku's syllables").similarity).toBeLessThan(1 / 3);
    expect(nearest(index, "rabbits and foxes")).toBeUndefined();
    expect(nearest(index, "弹簧振子的周期").html).toBe("<p>单摆的周期与摆长");
    expect(nearest(index, `period" OR NEAR(* '); DROP TABLE pages; --`).file).toBe("swing");
  });

  test("finds one page among many that share most of its words", () => {
    const words = ["alpha", "beta", "gamma", "delta", "kappa"];
    const others = Array.from({ length: 200 }, (_, at) => [`${at}`, words.toSpliced(at % 5, 1).join(" ")]);
    expect(nearest(filled([...others, ["all", words.join(" ")]]), words.join(" ")).file).toBe("all");
  });

  test("forgets what a file held before", () => {
    const index = filled([
      ["a", "pendulum"],
      ["b", "volcano"],
      ["a", "rabbit"],
    ]);
    index.put("b", "broken", "crash");
    expect([index.size, nearest(index, "pendulum volcano"), nearest(index, "rabbit").file]).toEqual([
      1,
      undefined,
      "a",
    ]);
  });

  test("leaves another's file alone, and refuses a newer format", () => {
    const { write, path } = workspace();
    const notes = write("notes", "my notes ".repeat(100));
    expect(() => ScaffoldIndex.open(notes, { creates: true })).toThrow(/no index of scaffolds/);
    expect(readFileSync(notes, "utf8")).toBe("my notes ".repeat(100));
    ScaffoldIndex.open(path("new"), { creates: true }).database.exec("PRAGMA user_version = 99");
    expect(() => ScaffoldIndex.open(path("new"))).toThrow(/format 99 is newer/);
  });
});
