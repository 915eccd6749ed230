import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkSlides, renderSlide } from "../../src/index.ts";
import { collect, fromRoot, parseLines, workspace } from "../support/tools.ts";
import {
  changed,
  chart,
  image,
  label,
  latex,
  line,
  mid,
  oval,
  p,
  pixel,
  rect,
  SOUND,
  slide,
  table,
  text,
} from "./slides.ts";
import "./support.ts";

const EXAMPLE = JSON.parse(readFileSync(fromRoot("examples/slide.json"), "utf8"));
const example = (id, change) => ({
  ...EXAMPLE,
  elements: EXAMPLE.elements.map((each) => (each.id === id ? { ...each, ...change } : each)),
});
const fileOf = (slide) => ({ file: "slide", text: typeof slide === "string" ? slide : JSON.stringify(slide) });
const check = async (slide) => (await collect(checkSlides({ files: [fileOf(slide)] })))[0];
const plus = (name, ...added) => changed(name, "", {}, ...added);
const body = (content) => changed("bullets", "body", { content });
const rows = (...lines) =>
  body(lines.map((each) => p(`${each} and some more words after it`, 24, "margin-bottom:30px")).join(""));
const bars = (change) => changed("charts on cards", "bars", change);
const data = (labels, legends, series) => ({ data: { labels, legends, series } });
const COUNTRIES = ["United States", "United Kingdom", "South Korea", "Saudi Arabia", "South Africa", "New Zealand"];
const LONG = "Many more words than there is room for. ";

test.each(Object.entries({ ...SOUND, "all eight types": EXAMPLE }))("no finding on %s", async (_, sound) => {
  expect(await check(sound)).toMatchObject({ valid: true, findings: [], ruleScore: 5 });
});

test("what is drawn counts, and not the declared boxes", async () => {
  expect((await check(example("title", { height: 400, width: 1200 }))).findings).toEqual([]);
  expect((await check(example("title", { height: 40 }))).findings).toEqual([]);
});

const shapeBars = (values) =>
  plus(
    "bullets",
    ...values.flatMap((value, n) => [
      rect(`bar${n}`, [560, 180 + 60 * n, 80 * (n + 1), 30], "#2563eb"),
      text(`n${n}`, [640 + 80 * n, 173 + 60 * n, 80, 44], p(`${value}%`, 16)),
    ]),
  );

test.each([
  ["canvas-use", [], slide([text("a", [50, 40, 900, 70], p("Only a heading", 36))])],
  ["canvas-use", [], slide([text("a", [400, 250, 200, 50], mid("One small line"))])],
  [
    "canvas-use",
    [],
    slide([text("a", [20, 20, 360, 60], p("In a corner", 28)), text("b", [20, 80, 360, 160], p(LONG.repeat(4), 16))]),
  ],
  [
    "canvas-use",
    [],
    slide([0, 1, 2, 3].map((n) => text(`w${n}`, [20 + 860 * (n % 2), 20 + 240 * (n & 2), 100, 44], p("word")))),
  ],
  ["collision", ["title", "body"], changed("bullets", "body", { top: 40 })],
  ["collision", ["body", "strike"], plus("bullets", line("strike", [200, 120], [300, 400]))],
  ["collision", ["body", "law"], plus("bullets", latex("law", [100, 140, 200, 60], "E=mc^2"))],
  ["collision", ["body"], body(p(LONG.repeat(8), 22, "line-height:0.3"))],
  ["collision", ["table", "chart"], example("chart", { left: 250 })],
  [
    "collision",
    ["table", "note"],
    plus("a table with merged cells and a formula in one", text("note", [200, 215, 500, 44], p(LONG))),
  ],
  ["collision", ["bars", "note"], plus("charts on cards", text("note", [130, 380, 200, 44], p("Lying on the bars")))],
  ["collision", ["photo", "video"], example("video", { left: 170 })],
  ["collision", ["side", "title"], changed("pictures with captions", "title", { left: 520 })],
  ["collision", ["node0", "node1"], changed("a flow of nodes", "node1", { left: 190, top: 270 })],
  ["occlusion", ["title", "video"], example("video", { left: 50, top: 30, height: 60 })],
  ["occlusion", ["body", "dot"], plus("bullets", oval("dot", [180, 170, 110, 60], "#dc2626"))],
  ["occlusion", ["bars", "lid"], plus("charts on cards", rect("lid", [200, 250, 200, 150], "#ffffff"))],
  ["occlusion", ["title", "tape"], plus("bullets", line("tape", [40, 64], [500, 64], { width: 50, color: "#ffffff" }))],
  ["text-overflow", ["body0"], changed("cards", "body0", { height: 40 })],
  ["text-overflow", ["body1", "card1"], changed("cards", "body1", { height: 330, content: p(LONG.repeat(10), 16) })],
  [
    "text-overflow",
    ["node2"],
    changed("a flow of nodes", "node2", { fill: "#dbeafe", text: { content: p(LONG.repeat(2), 16) } }),
  ],
  ["table-overflow", ["table"], example("table", { height: 60 })],
  ["table-overflow", ["table"], example("table", { colWidths: [0.3, 0.3, 0.4] })],
  ["off-canvas", ["chart"], example("chart", { left: 800 })],
  ["off-canvas", ["source"], changed("bullets", "source", { top: 548 })],
  ["off-canvas", ["photo"], example("photo", { top: 480 })],
  ["off-canvas", ["node3"], changed("a flow of nodes", "node3", { left: 860 })],
  ["off-canvas", ["far"], plus("bullets", oval("far", [1200, 100, 80, 80], "#dc2626"))],
  ["off-canvas", ["rule"], changed("bullets", "rule", { end: [1200, 0] })],
  ["chart-data", ["bars"], bars(data(["a", "b", "c"], ["s"], [[1, 2]]))],
  ["chart-data", ["bars"], bars(data([], [], []))],
  ["line-width", ["fat"], plus("bullets", line("fat", [760, 300], [820, 300], { width: 60, points: ["", "arrow"] }))],
  ["line-width", ["fat"], plus("bullets", line("fat", [760, 300], [860, 300], { width: 100 }))],
  ["chart-geometry", ["bars"], bars(data(COUNTRIES, ["s"], [[25, 3, 2, 1, 4, 5]]))],
  [
    "chart-geometry",
    ["ring"],
    changed("charts on cards", "ring", { width: 220, height: 200, ...data(COUNTRIES, ["s"], [[6, 5, 4, 3, 2, 1]]) }),
  ],
  [
    "fake-chart",
    ["box"],
    plus("bullets", rect("box", [700, 330, 250, 160], "#475569", label(mid("[Bar chart goes here]")))),
  ],
  ["fake-chart", ["box"], plus("bullets", rect("box", [700, 330, 250, 160], "#475569", label(mid("此处插入柱状图"))))],
  [
    "blank-element",
    ["a"],
    plus("bullets", ...["a", "b"].map((id) => rect(id, [700, 330, 250, 160], "#475569", { viewBox: [250, 160] }))),
  ],
  [
    "chart-data",
    ["bars"],
    bars(
      data(
        ["a", "b"],
        ["s"],
        [
          [1, 2],
          [3, 4],
        ],
      ),
    ),
  ],
  ["chart-data", ["bars"], bars(data(["a", "b"], ["s"], [[0, 0]]))],
  ["chart-data", ["ring"], changed("charts on cards", "ring", data(["a", "b"], ["s"], [[5, -2]]))],
  ["chart-geometry", ["chart"], example("chart", { height: 90 })],
  ["chart-geometry", ["chart"], example("chart", { width: 100 })],
  [
    "chart-geometry",
    ["bars"],
    bars(
      data(
        Array.from({ length: 80 }, (_, n) => `${n}`),
        ["s"],
        [Array.from({ length: 80 }, (_, n) => n)],
      ),
    ),
  ],
  ["fake-chart", ["body"], rows("A ████ 20%", "B ████████ 40%")],
  ["fake-chart", ["body"], rows("A ### 3", "B ####### 7", "C ##### 5")],
  ["fake-chart", ["body"], rows("A ■■■□□", "B ■■□□□", "C ■■■■□")],
  ["fake-chart", ["body"], rows("A 🟦🟦🟦", "B 🟥🟥🟥🟥🟥", "C 🟩🟩")],
  ["fake-chart", ["body"], rows("Trend ▁▃▅▇", "Up", "Again")],
  ["fake-chart", ["bar0", "bar1", "bar2"], shapeBars([50, 55, 90])],
  ["raw-latex", ["body"], rows("T = \\frac{1}{f}", "b", "c")],
  ["raw-latex", ["body"], rows("T = \frac{1}{f}", "b", "c")],
  ["raw-latex", ["body"], rows("2 \times 3", "b", "c")],
  ["raw-latex", ["body"], rows("So $E = mc^2$", "b", "c")],
  ["raw-latex", ["table"], example("table", { data: [[{ text: "Angle" }, { text: "\\pi/2" }]] })],
  ["raw-latex", ["law"], example("law", { latex: "\\frac{" })],
  ["small-text", ["source"], changed("bullets", "source", { content: p("Small print", 7) })],
  [
    "small-text",
    ["source"],
    changed("bullets", "source", { content: p([..."Small print"].map((each) => `<span>${each}</span>`).join(""), 7) }),
  ],
  ["small-text", ["law"], example("law", { width: 30 })],
  ["low-contrast", ["idea"], example("idea", { defaultColor: "#c5d5e8" })],
  ["low-contrast", ["idea"], example("idea", { opacity: 0.15 })],
  ["low-contrast", ["light"], changed("code, and text on each end of a gradient", "light", { left: 740, top: 125 })],
  ["low-contrast", ["line"], changed("charts on a dark slide", "line", { textColor: "#1e293b" })],
  ["low-contrast", ["note"], plus("pictures with captions", text("note", [400, 378, 100, 44], p("Lost"), "#f97316"))],
  ["blank-element", ["bars"], bars({ ...data(["a", "b"], ["s"], [[1, 2]]), themeColors: ["#f8fafc"] })],
])("%s is found on %j (%#)", async (rule, elements, faulty) => {
  const { findings, ruleScore } = await check(faulty);
  expect(findings).toContainEqual(expect.objectContaining({ rule, elements }));
  expect(ruleScore).toBeLessThan(4.5);
});

test("bars of shapes that are true to their numbers cost little", async () => {
  expect(await check(shapeBars([20, 40, 60]))).toMatchObject({ ruleScore: 4.5, findings: [{ rule: "fake-chart" }] });
});

const REST = [50, 130, 900, 400];
const filler = (style, more) => text("pad", REST, p(LONG.repeat(24), 22, style), "#000000", more);

test.each(
  Object.entries({
    "empty text": [text("pad", REST, p("&nbsp;\u3000\u200b\u2800 ".repeat(400)))],
    "white text": [filler("color:#fff")],
    "transparent text": [filler("color:transparent")],
    "faded text": [filler("", { opacity: 0.02 })],
    "text faded by its style": [filler("opacity:0")],
    "invisible text": [filler("visibility:hidden")],
    "undisplayed text": [filler("display:none")],
    "text off the canvas": [filler("", { left: 1050 })],
    "covered text": [filler(""), rect("lid", REST, "#ffffff")],
    "text under three veils": [
      filler(""),
      ...[1, 2, 3].map((n) => rect(`veil${n}`, REST, "#ffffff", { opacity: 0.5 })),
    ],
    "shapes like the background": [
      rect("a", REST, "#ffffff"),
      oval("b", [60, 90, 500, 400], "#fefefe"),
      rect("c", REST, ""),
    ],
    "empty cards": [0, 1, 2].map((n) => rect(`pad${n}`, [50 + 300 * n, 100, 280, 400], "#bfdbfe")),
    "a backdrop and white lines": [
      line("a", [50, 110], [950, 500], { color: "#fff" }),
      rect("b", [0, 0, 1000, 562], "#00000001"),
    ],
    "an empty table": [
      table("pad", REST, [
        ["", ""],
        ["", " "],
      ]),
    ],
    "an empty chart": [chart("pad", REST, "bar", ["a", "b"], [[0, 0]])],
    "a white chart": [chart("pad", REST, "bar", ["a", "b"], [[1, 2]], { themeColors: ["#fff"], textColor: "#fff" })],
    "a phantom formula": [latex("pad", REST, "\\phantom{E=mc^2}")],
    "clear pictures": [
      image("a", REST, { src: pixel("none") }),
      image("b", REST, { src: pixel("#fff") }),
      image("c", REST, { src: "data:image/png;base64,AAAA" }),
    ],
    "a faded picture": [image("pad", REST, { filters: { opacity: "0%" } })],
  }),
)("%s earns nothing", async (_, padding) => {
  const heading = text("title", [50, 40, 900, 70], p("Hardly anything", 28));
  const [bare, padded] = [await check(slide([heading])), await check(slide([heading, ...padding]))];
  expect(bare.ruleScore).toBeLessThan(2.5);
  expect(padded.findings[0]).toEqual(bare.findings[0]);
  expect(padded.ruleScore).toBeLessThanOrEqual(bare.ruleScore);
});

test.each([
  [example("title", { left: "50" }), /element "title": field "left"/],
  [example("title", { height: undefined }), /element "title": field "height": missing/],
  [example("card", { type: "rect" }), /element "card": field "type"/],
  [example("card", { start: [0, 0] }), /element "card": field "start"/],
  [example("arrow", { style: { color: "red" } }), /element "arrow": field "style"/],
  [example("table", { data: [["a", "b"]] }), /element "table": field "data.0.0"/],
  [example("table", { data: [[{ text: "a", colSpan: 2 }]] }), /element "table": field "data.0.0.colSpan"/],
  [example("chart", { chartType: "donut" }), /element "chart": field "chartType"/],
  [example("chart", { data: [{ label: "a", value: 1 }] }), /element "chart": field "data"/],
  [example("card", { fill: 'red"><script>' }), /element "card": field "fill"/],
  [JSON.stringify(EXAMPLE).slice(0, -20), /cut off/],
  [JSON.stringify(EXAMPLE).slice(0, -2), /cut off/],
  [JSON.stringify(EXAMPLE.elements), /it is a list/],
  [`{"elements": []}\r\n${JSON.stringify(EXAMPLE)}\n`, /it holds 2 slides/],
  ["Here is your slide!", /no JSON/],
  ['{"background": {}}', /field "elements"/],
])("a broken contract scores 0, and says where (%#)", async (broken, detail) => {
  expect(await check(broken)).toMatchObject({
    valid: false,
    ruleScore: 0,
    findings: [{ detail: expect.stringMatching(detail) }],
  });
});

test.each([
  [example("law", { latex: "T=\frac{1}{f}" }), "law: backslashes that JSON swallowed are put back"],
  [JSON.stringify(example("law", { latex: "2\\pi" })).replace("\\\\pi", "\\pi"), "stray backslashes are doubled"],
  [example("law", { color: null }), "law: null fields are left out"],
  [example("law", { id: undefined }), "#5: it has no id, so it is named by its place"],
  [example("law", { id: "title" }), "title: its id is used twice"],
  [example("card", { viewBox: "0 0 1 1" }), "card: viewBox is made a pair of numbers"],
  [example("arrow", { height: 0 }), 'arrow: the field "height" is ignored'],
  [example("chart", data([2020, 2021], ["s"], [[1, 2]])), "chart: a number in labels is made text"],
  [
    example("idea", { content: p("Halve the length of the string", 18, "position:fixed") }),
    "idea: the style position is left out",
  ],
  [{ ...EXAMPLE, background: "#fff" }, expect.stringContaining("the background is made white")],
])("a repair is made and listed (%#)", async (mended, repair) => {
  expect(await check(mended)).toMatchObject({ ruleScore: 5, repairs: [repair] });
});

test("a slide is found in a fence, after reasoning, and as the app stores it", async () => {
  const stored = JSON.stringify({ type: "slide", content: { type: "slide", canvas: EXAMPLE } });
  expect(
    (await check(`<think>{"elements": []}</think>Here:\n\`\`\`json\n${stored}\n\`\`\`\n{"note": 1}`)).ruleScore,
  ).toBe(5);
});

test("a slide's text stays text", async () => {
  const attack =
    '<img src=x onerror=alert(1)><script>alert(1)</script><p onclick="alert(1)" style="background:url(x)">Hello</p>';
  const elements = [
    text("a", REST, attack, "#000", { defaultFontName: '"><script>alert(1)' }),
    table("b", REST, [[attack]]),
    chart("c", REST, "pie", ['"><script>', "b"], [[1, 2]]),
    latex("d", REST, "\\href{https://page.invalid}{a}\\includegraphics{x}"),
    latex("e", REST, "<script>\\frac{"),
    image("f", REST, { src: "https://page.invalid/a.png" }),
  ];
  const html = String(await renderSlide({ file: fileOf(slide(elements)), format: "html" }));
  expect(html).toContain("default-src 'none'");
  expect(html).toContain("Hello");
  expect(html.split("<body>")[1]).not.toMatch(/<script|<img|<a |alert|url\(x|page\.invalid/);
});

test("badly nested tags cannot reach other elements", async () => {
  const content = `${"<li><div><button><li>Halve the length</li></button></div></li>".repeat(2)}</div></div><plaintext>`;
  expect(await check(example("idea", { content }))).toMatchObject({ valid: true, findings: [] });
});

test("whatever a field holds, the slide gets a score", async () => {
  const odd = fc.constantFrom(
    0,
    -1,
    1e-9,
    1e5,
    -1e5,
    45,
    "",
    "x",
    "none",
    "M",
    "M1e400 0L5",
    "\ud800",
    true,
    null,
    [],
    {},
    [0, 0],
    [1e5, -1e5],
    [[]],
  );
  const all = Object.values(SOUND)
    .flatMap(({ elements }) => elements)
    .concat(EXAMPLE.elements);
  const spoilt = fc.tuple(fc.constantFrom(...all), fc.nat(), odd).map(([element, at, value]) => {
    const keys = Object.keys(element).slice(2);
    return { ...element, [keys[at % keys.length]]: value };
  });
  const files = fc
    .sample(spoilt, { seed: 1, numRuns: 400 })
    .map((element) => fileOf(slide([EXAMPLE.elements[0], element])));
  const reports = await collect(checkSlides({ files }));
  expect(
    reports.filter(
      ({ ruleScore, findings }) => !(ruleScore >= 0 && ruleScore <= 5) || /cannot be drawn/.test(findings[0]?.detail),
    ),
  ).toEqual([]);
  expect(reports.filter(({ valid }) => valid).length).toBeGreaterThan(80);
});

test("the commands report on every file, and render a picture and a PDF of one page", async () => {
  const { cli, write, path } = workspace();
  write("good.json", JSON.stringify(EXAMPLE));
  write("bad.json", "{");
  const { status, stdout } = await cli("slide check bad.json none.json good.json --json");
  expect([status, ...parseLines(stdout).map(({ ruleScore }) => ruleScore)]).toEqual([1, 0, undefined, 5]);
  expect(await cli("slide check good.json --min-score 45")).toMatchObject({ status: 2, stdout: "" });
  await cli("slide render good.json --out a.pdf");
  expect(readFileSync(path("a.pdf"), "latin1")).toMatch(/^%PDF[\s\S]*\/Count 1\b/);
  expect((await renderSlide({ file: path("good.json") })).readUInt32BE(16)).toBe(1000);
});
