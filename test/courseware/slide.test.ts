import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CHART_TYPES } from "../../src/envs/courseware/slide/schema.ts";
import { checkSlides, renderSlide } from "../../src/index.ts";
import { collect, fromRoot, parseLines, workspace } from "../support/tools.ts";
import "./support.ts";

const SOUND = JSON.parse(readFileSync(fromRoot("examples/slide.json"), "utf8"));
const changed = (id, change) => ({
  ...SOUND,
  elements: SOUND.elements.map((each) => (each.id === id ? { ...each, ...change } : each)),
});
const fileOf = (slide) => ({ file: "slide", text: typeof slide === "string" ? slide : JSON.stringify(slide) });
const check = async (slide) => (await collect(checkSlides({ files: [fileOf(slide)] })))[0];
const words = (text, size = 18) => ({ content: `<p style="font-size:${size}px">${text}</p>` });

test("a sound slide with all eight types, and text on a card, has no finding", async () => {
  expect(new Set(SOUND.elements.map(({ type }) => type)).size).toBe(8);
  expect(await check(SOUND)).toMatchObject({ valid: true, ruleScore: 5, findings: [] });
  for (const chartType of CHART_TYPES.filter((type) => type !== "scatter"))
    expect((await check(changed("chart", { chartType }))).findings).toEqual([]);
});

test("boxes that overlap are no collision while what is drawn does not", async () => {
  expect((await check(changed("title", { height: 400 }))).findings).toEqual([]);
});

test.each([
  ["collision", "idea", { top: 40 }],
  ["collision", "arrow", { left: 70, top: 66, end: [400, 0] }],
  ["text-overflow", "idea", words("Many words that do not fit. ".repeat(12))],
  ["table-overflow", "table", { height: 60 }],
  ["occlusion", "video", { left: 50, top: 30 }],
  ["off-canvas", "chart", { left: 800 }],
  ["chart-data", "chart", { data: { labels: ["a", "b"], legends: ["s"], series: [[1]] } }],
  ["chart-geometry", "chart", { height: 70 }],
  ["fake-chart", "idea", words("A ████<br>B ████████")],
  ["raw-latex", "idea", words("T = \\frac{1}{f}")],
  ["raw-latex", "law", { latex: "\\frac{" }],
  ["small-text", "idea", words("Small print", 7)],
  ["small-text", "law", { width: 30 }],
  ["low-contrast", "idea", { defaultColor: "#dde8f4" }],
  ["blank-element", "idea", { content: "<p> </p>" }],
])("%s is found on %s", async (rule, id, change) => {
  const { findings, ruleScore } = await check(changed(id, change));
  expect(findings).toContainEqual(expect.objectContaining({ rule, elements: expect.arrayContaining([id]) }));
  expect(ruleScore).toBeLessThan(5);
});

test("blank and invisible elements earn nothing", async () => {
  const whole = { left: 0, top: 0, width: 1000, height: 560 };
  const filler = [
    { id: "s", type: "shape", ...whole, fill: "#ffffff" },
    { id: "t", type: "text", ...whole, ...words("word ".repeat(300)), opacity: 0 },
  ];
  expect((await check({ elements: filler })).ruleScore).toBe(0);
  expect((await check({ elements: [...filler, SOUND.elements[0]] })).ruleScore).toBeLessThan(2);
});

test.each([
  [changed("title", { left: "50" }), /element "title": field "left"/],
  [changed("card", { type: "rect" }), /element "card": field "type"/],
  [changed("chart", { chartType: "donut" }), /element "chart": field "chartType"/],
  [changed("card", { fill: 'red"><script>' }), /element "card": field "fill"/],
  [JSON.stringify(SOUND).slice(0, -20), /no whole JSON/],
])("a broken contract scores 0, and says where (%#)", async (slide, detail) => {
  expect(await check(slide)).toMatchObject({
    valid: false,
    ruleScore: 0,
    findings: [{ detail: expect.stringMatching(detail) }],
  });
});

test("repairs are listed", async () => {
  const { ruleScore, repairs } = await check(changed("law", { latex: "T=\frac{1}{f}", id: "title", color: null }));
  expect(ruleScore).toBe(5);
  expect(repairs).toHaveLength(3);
});

test("a slide's text stays text", async () => {
  const attack =
    '<img src=x onerror=alert(1)><script>alert(1)</script><p onclick="alert(1)" style="background:url(x)">Hello</p>';
  const slide = changed("idea", { content: attack });
  slide.elements.push({
    ...SOUND.elements.find(({ id }) => id === "chart"),
    id: "c",
    data: { labels: ["<script>", "b"], legends: ["s"], series: [[1, 2]] },
  });
  const html = String(await renderSlide({ file: fileOf(slide), format: "html" })).split("<body>")[1];
  expect(html).toContain("Hello");
  expect(html).not.toMatch(/<script|<img|alert|url\(x/);
});

test("the commands check every file, and render a picture and a PDF", async () => {
  const { cli, write, path } = workspace();
  write("good.json", JSON.stringify(SOUND));
  write("bad.json", "{");
  const { status, stdout } = await cli("slide check bad.json good.json --json");
  expect([status, ...parseLines(stdout).map(({ ruleScore }) => ruleScore)]).toEqual([1, 0, 5]);
  await cli("slide render good.json --out a.pdf");
  expect(readFileSync(path("a.pdf"), "latin1")).toMatch(/^%PDF/);
  expect((await renderSlide({ file: path("good.json") })).readUInt32BE(16)).toBe(1000);
});
