import { strToU8, zipSync } from "fflate";
import katex from "katex";
import { range, sum } from "../../core/lists.ts";
import { VERSION } from "../../core/version.ts";
import type { PageKind } from "../../envs/courseware/briefs/prompts.ts";
import { paletteOf } from "../../envs/courseware/slide/chart.ts";
import { CANVAS, type ElementOf, type Slide, type SlideElement } from "../../envs/courseware/slide/schema.ts";
import { WIDGET_TYPES, widgetConfigOf } from "../kind.ts";
import type { Lesson, Theme } from "../make/brief.ts";

/** The archive that OpenMAIC imports as a classroom. */

export type Scene = { title: string } & ({ slide: Slide } | { slide?: undefined; kind: PageKind; html: string });

type Cells = ElementOf<"table">["data"];

const EMPTY_CELL = { text: "", colspan: 1, rowspan: 1, style: {} };

/** The app hides cells by their place in a row, so it needs one in every place that a merged cell covers. */
function withCoveredCells(data: Cells): Cells {
  const grid: Cells = data.map(() => []);
  for (const [y, row] of data.entries()) {
    let x = 0;
    for (const cell of row) {
      while (grid[y][x]) x++;
      for (const covered of grid.slice(y, y + cell.rowspan))
        for (const step of range(cell.colspan)) covered[x + step] = EMPTY_CELL;
      grid[y][x] = cell;
    }
  }
  return grid.map((row) => Array.from(row, (cell) => cell ?? EMPTY_CELL));
}

/** The app fills these in when it generates a slide, and not when it imports one. */
function stored(element: SlideElement, index: number): object {
  const id = `${element.type}_${index + 1}`;
  if (element.type === "latex") {
    const html = katex.renderToString(element.latex, { throwOnError: false, displayMode: true, output: "html" });
    return { ...element, id, html, fixedRatio: true };
  }
  if (element.type === "shape") {
    const viewBox = element.viewBox ?? [element.width || 1, element.height || 1];
    const path = element.path || `M0 0 H${viewBox[0]} V${viewBox[1]} H0 Z`;
    return { fixedRatio: false, ...element, id, viewBox, path };
  }
  if (element.type === "table") {
    const data = withCoveredCells(element.data).map((row, y) =>
      row.map((cell, x) => ({ ...cell, id: `${id}_${y}_${x}` })),
    );
    const colWidths = element.colWidths.map((width) => width / sum(element.colWidths));
    return { ...element, id, data, colWidths, outline: element.outline ?? { width: 0 } };
  }
  return element.type === "chart"
    ? { ...element, id, themeColors: paletteOf(element.themeColors) }
    : { ...element, id };
}

function contentOf(scene: Scene, order: number, theme?: Theme): { type: string } & Record<string, unknown> {
  if (!scene.slide) {
    const widgetType = WIDGET_TYPES[scene.kind];
    const widgetConfig = { ...widgetConfigOf(scene.html), type: widgetType };
    return { type: "interactive", url: "", html: scene.html, widgetType, widgetConfig };
  }
  const canvas = {
    id: `canvas_${order}`,
    viewportSize: CANVAS.width,
    viewportRatio: CANVAS.height / CANVAS.width,
    theme: {
      backgroundColor: theme?.background ?? "#ffffff",
      fontColor: theme?.text ?? "#333333",
      fontName: "Microsoft YaHei",
      themeColors: paletteOf(theme ? [theme.accent] : []),
    },
    elements: scene.slide.elements.map(stored),
    background: scene.slide.background,
  };
  return { type: "slide", canvas };
}

export function classroomOf({ title, language, theme }: Lesson, scenes: Scene[]): Uint8Array {
  const now = new Date();
  const manifest = {
    formatVersion: 1,
    exportedAt: now.toISOString(),
    appVersion: `gymsmith ${VERSION}`,
    stage: { name: title, language, createdAt: now.getTime(), updatedAt: now.getTime() },
    agents: [],
    scenes: scenes.map((scene, index) => {
      const content = contentOf(scene, index + 1, theme);
      return { type: content.type, title: scene.title, order: index + 1, content, actions: [] };
    }),
    mediaIndex: {},
  };
  return zipSync({ "manifest.json": strToU8(JSON.stringify(manifest)) });
}
