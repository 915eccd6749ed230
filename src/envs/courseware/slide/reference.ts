import { type Brief, withUnit } from "../briefs/brief.ts";
import { escapeHtml } from "../markup.ts";

const INK = "#12304f";

const place = (left: number, top: number, width: number, height: number) => ({ left, top, width, height });

export const textElement = (
  id: string,
  words: string,
  size: number,
  box: ReturnType<typeof place>,
  defaultColor = INK,
) => ({
  id,
  type: "text",
  ...box,
  content: `<p style="font-size:${size}px">${escapeHtml(words)}</p>`,
  defaultColor,
});

/** A sound slide, from the brief's data. */
export function referenceSlide({ title, idea, latex, variables: [first, second], quantities, figures }: Brief) {
  const [result] = quantities;
  const rows = [[withUnit(first), withUnit(result)], ...figures.map(({ at, value }) => [`${at}`, `${value}`])];
  const data = rows.map((row, y) =>
    row.map((text, x) => ({ id: `c${y}-${x}`, colspan: 1, rowspan: 1, text, style: { bold: y === 0 } })),
  );
  const series = {
    labels: figures.map(({ at }) => `${at}`),
    legends: [result.label],
    series: [figures.map(({ value }) => value)],
  };
  const note = `${withUnit(second)} = ${second.value} · ${quantities.map(({ label }) => label).join(" + ")}`;
  const elements = [
    textElement("title", title, 32, place(50, 24, 900, 70)),
    {
      id: "card",
      type: "shape",
      ...place(50, 100, 900, 100),
      path: "M0 0H900V100H0Z",
      viewBox: [900, 100],
      fill: "#e6f0fa",
    },
    textElement("idea", idea, 19, place(60, 108, 580, 84)),
    { id: "law", type: "latex", ...place(670, 120, 260, 60), latex, color: INK },
    textElement("note", note, 16, place(50, 206, 900, 46)),
    {
      id: "table",
      type: "table",
      ...place(50, 262, 400, 40 * rows.length),
      data,
      colWidths: [0.5, 0.5],
      cellMinHeight: 40,
    },
    {
      id: "chart",
      type: "chart",
      ...place(490, 262, 460, 270),
      chartType: "bar",
      data: series,
      themeColors: ["#2b7bba"],
    },
  ];
  return { background: { type: "solid", color: "#ffffff" }, elements };
}
