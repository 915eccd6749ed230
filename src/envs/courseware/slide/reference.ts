import { escapeHtml } from "../../../core/text.ts";
import { type Brief, withUnit } from "../briefs/brief.ts";
import type { FactsBrief, SlideBrief } from "../briefs/slide-brief.ts";
import { sayIn } from "../briefs/words.ts";

/** A sound slide, from the brief's data. */

const [INK, ACCENT, TINT] = ["#12304f", "#2468a8", "#e6f0fa"];

type Box = [left: number, top: number, width: number, height: number];
export type Element = { id: string; type: string; left: number; top: number } & Record<string, unknown>;

const placed = (id: string, type: string, [left, top, width, height]: Box): Element => ({
  id,
  type,
  left,
  top,
  width,
  height,
  rotate: 0,
});

export const paragraph = (words: string, size: number, style = ""): string =>
  `<p style="font-size:${size}px;${style}">${escapeHtml(words)}</p>`;
const CENTRED = "text-align:center";
const HEADING = `${CENTRED};font-weight:bold;color:${ACCENT}`;

export const text = (id: string, box: Box, content: string, defaultColor = INK): Element => ({
  ...placed(id, "text", box),
  content,
  defaultColor,
});

const card = (id: string, box: Box): Element => ({
  ...placed(id, "shape", box),
  path: "M0 0H1V1H0Z",
  viewBox: [1, 1],
  fill: TINT,
});

const line = (id: string, left: number, top: number, end: number[], tip = ""): Element => ({
  ...{ id, type: "line", left, top, width: 3 },
  ...{ start: [0, 0], end, style: "solid", color: ACCENT, points: ["", tip] },
});

function table(box: Box, rows: string[][], colWidths: number[], size: number): Element {
  const cell = (words: string, x: number, y: number) => ({
    ...{ id: `cell-${y}-${x}`, colspan: 1, rowspan: 1, text: escapeHtml(words) },
    style: { bold: y === 0, fontsize: `${size}px`, align: "center" },
  });
  return {
    ...placed("table", "table", box),
    data: rows.map((row, y) => row.map((words, x) => cell(words, x, y))),
    colWidths,
    cellMinHeight: 36,
    theme: { color: ACCENT, rowHeader: true },
    outline: { width: 1, style: "solid", color: "#b9cde3" },
  };
}

function law({ lang, latex, variables: [first, second], quantities, figures }: Brief): Element[] {
  const [result] = quantities;
  const rows = [[first, result].map(withUnit), ...figures.map(({ at, value }) => [`${at}`, `${value}`])];
  const data = {
    labels: figures.map(({ at }) => `${at}`),
    legends: [result.label],
    series: [figures.map(({ value }) => value)],
  };
  const others =
    quantities.length > 1
      ? [`${quantities.map(({ label }) => label).join(" + ")} = ${sayIn(lang)("constant", "定值")}`]
      : [];
  return [
    card("card", [50, 176, 420, 76]),
    { ...placed("law", "latex", [80, 190, 360, 48]), latex, color: INK },
    text("held", [40, 252, 440, 44], paragraph(`${withUnit(second)} = ${second.value}`, 16)),
    table([50, 296, 420, 24 + 36 * rows.length], rows, [0.5, 0.5], 15),
    {
      ...placed("chart", "chart", [490, 166, 480, 380]),
      chartType: "bar",
      data,
      themeColors: ["#7fb2e5"],
      textColor: INK,
    },
    text("upright", [500, 168, 450, 44], paragraph(withUnit(result), 16, HEADING)),
    text(
      "across",
      [500, 486, 450, 66],
      [withUnit(first), ...others].map((words) => paragraph(words, 14, CENTRED)).join(""),
    ),
  ];
}

function timeline({ facts }: FactsBrief): Element[] {
  const width = 900 / facts.length;
  const events = facts.flatMap(({ key, value }, index) => {
    const left = 50 + index * width;
    return [
      text(`year-${index}`, [left, 200, width, 62], paragraph(key, 26, HEADING)),
      line(`tick-${index}`, left + width / 2, 320, [0, -40], "dot"),
      card(`card-${index}`, [left + 8, 320, width - 16, 170]),
      text(`event-${index}`, [left + 12, 334, width - 24, 146], paragraph(value, 20, CENTRED)),
    ];
  });
  return [line("axis", 50, 280, [900, 0], "arrow"), ...events];
}

function process({ facts }: FactsBrief): Element[] {
  const gap = 34;
  const width = (900 + gap) / facts.length - gap;
  return facts.flatMap(({ key, value }, index) => {
    const left = 50 + index * (width + gap);
    const words = paragraph(`${index + 1}`, 30, HEADING) + paragraph(key, 20, HEADING) + paragraph(value, 18, CENTRED);
    const arrows = index > 0 ? [line(`arrow-${index}`, left - gap + 4, 345, [gap - 12, 0], "arrow")] : [];
    return [
      card(`card-${index}`, [left, 230, width, 230]),
      text(`stage-${index}`, [left, 240, width, 220], words),
      ...arrows,
    ];
  });
}

function glossary({ lang, facts }: FactsBrief): Element[] {
  const say = sayIn(lang);
  const rows = [[say("Term", "术语"), say("Meaning", "含义")], ...facts.map(({ key, value }) => [key, value])];
  return [table([50, 186, 900, 330], rows, [0.32, 0.68], 20)];
}

export function referenceSlide(brief: SlideBrief): { background: object; elements: Element[] } {
  const elements = [
    text("title", [40, 20, 920, 70], paragraph(brief.title, 32, "font-weight:bold")),
    text("idea", [40, 88, 920, 80], paragraph(brief.idea, 20)),
    ...(brief.genre === "law" ? law(brief) : { timeline, process, glossary }[brief.genre](brief)),
  ];
  return { background: { type: "solid", color: "#ffffff" }, elements };
}
